/**
 * Internal: the write path. Start at {@link dev.sidekey.coprocessor.write.WritePath}, which follows
 * the numbered steps of the design.
 */
@NullMarked
package dev.sidekey.coprocessor.write;

import org.jspecify.annotations.NullMarked;
