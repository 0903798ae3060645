/**
 * Internal: the indexes that a region maintains at one moment, and the logical clock that orders
 * their changes. Start at {@link dev.sidekey.coprocessor.live.LiveIndexes}.
 */
@NullMarked
package dev.sidekey.coprocessor.live;

import org.jspecify.annotations.NullMarked;
