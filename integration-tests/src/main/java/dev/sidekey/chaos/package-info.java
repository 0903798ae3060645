/**
 * The fault run behind {@code integration-tests/bin/chaos}. Start at {@link
 * dev.sidekey.chaos.ChaosRun}.
 *
 * <p>{@code Writer}s and {@code Reader}s record what they do in a {@code History}, while {@code
 * ServerFaults} and {@code RegionFaults} disturb the cluster. The {@code Judge} holds every answer
 * against that history, and uses no code of Sidekey's.
 */
@NullMarked
package dev.sidekey.chaos;

import org.jspecify.annotations.NullMarked;
