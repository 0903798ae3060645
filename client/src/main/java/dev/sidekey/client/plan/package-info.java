/**
 * Internal: chooses how to reach the rows that match. It makes no calls. Start at {@link
 * dev.sidekey.client.plan.Planner}.
 */
@NullMarked
package dev.sidekey.client.plan;

import org.jspecify.annotations.NullMarked;
