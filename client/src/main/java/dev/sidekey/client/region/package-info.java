/**
 * Internal: every call that a query makes. Start at {@link dev.sidekey.client.region.Store}. {@link
 * dev.sidekey.client.region.RegionCalls} carries requests to Sidekey in a table's regions.
 */
@NullMarked
package dev.sidekey.client.region;

import org.jspecify.annotations.NullMarked;
