/**
 * The benchmark behind {@code integration-tests/bin/bench}. Start at {@link
 * dev.sidekey.bench.Bench}.
 *
 * <p>To add a contestant, implement {@code Contestant} and list it in {@code Entrant}. To add a
 * measure, list it in {@code Measure} and give it a round in {@code Workload}.
 */
@NullMarked
package dev.sidekey.bench;

import org.jspecify.annotations.NullMarked;
