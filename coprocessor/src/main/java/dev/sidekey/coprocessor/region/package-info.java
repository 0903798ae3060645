/**
 * Internal: puts the parts together for one region, and shares what a server's regions have in
 * common. Start at {@link dev.sidekey.coprocessor.region.IndexedRegion}.
 */
@NullMarked
package dev.sidekey.coprocessor.region;

import org.jspecify.annotations.NullMarked;
