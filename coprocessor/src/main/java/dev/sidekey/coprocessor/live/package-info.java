/**
 * The indexes that a region maintains at one moment, and the logical clock that orders their
 * changes.
 */
@NullMarked
package dev.sidekey.coprocessor.live;

import org.jspecify.annotations.NullMarked;
