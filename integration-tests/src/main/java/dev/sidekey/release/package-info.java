/**
 * Checks of what is shipped, as users meet it.
 *
 * <p>{@link dev.sidekey.release.Matrix} runs the coprocessor jar on each HBase and Java, and {@link
 * dev.sidekey.release.ReleaseCheck} runs the archive and two applications. Each has a script in
 * {@code integration-tests/bin}.
 */
@NullMarked
package dev.sidekey.release;

import org.jspecify.annotations.NullMarked;
