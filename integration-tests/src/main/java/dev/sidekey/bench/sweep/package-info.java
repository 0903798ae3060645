/**
 * The {@code bench sweep} command, which times many kinds of input at two sizes. The cases are in
 * {@code Cases}, written with the verbs of {@code Stage}; {@link dev.sidekey.bench.sweep.Sweep}
 * runs them.
 */
@NullMarked
package dev.sidekey.bench.sweep;

import org.jspecify.annotations.NullMarked;
