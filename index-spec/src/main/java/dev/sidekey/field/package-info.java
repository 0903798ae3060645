/**
 * Internal: turns the bytes of a row into typed values. Start at {@link dev.sidekey.field.Field}.
 * Of the fields that a spec shows, applications may rely on the name and the type.
 *
 * <p>Values travel as <em>canonical bytes</em>: arrays whose unsigned lexicographic order is the
 * order of the values, and which are equal exactly when the values are. Arrays are shared rather
 * than copied, so nobody may change one that was passed in or handed out.
 */
@NullMarked
package dev.sidekey.field;

import org.jspecify.annotations.NullMarked;
