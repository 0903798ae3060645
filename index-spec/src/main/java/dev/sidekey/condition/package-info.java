/**
 * The condition language. Only {@link dev.sidekey.condition.ConditionException} is API; the rest is
 * internal.
 *
 * <p>Start at {@link dev.sidekey.condition.Conditions}, which parses text into a tree of {@link
 * dev.sidekey.condition.Condition}s whose leaves are ranges of canonical values, so that one form
 * both tests a row and tells a planner what to scan.
 */
@NullMarked
package dev.sidekey.condition;

import org.jspecify.annotations.NullMarked;
