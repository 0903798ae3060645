/**
 * Internal: builds a global index from a snapshot, with MapReduce and a bulk load. Start at {@link
 * dev.sidekey.mapreduce.OfflineBuild}.
 */
@NullMarked
package dev.sidekey.mapreduce;

import org.jspecify.annotations.NullMarked;
