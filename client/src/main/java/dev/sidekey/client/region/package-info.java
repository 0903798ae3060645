/**
 * Internal: calls to Sidekey in a table's regions. Start at {@link
 * dev.sidekey.client.region.RegionCalls}.
 */
@NullMarked
package dev.sidekey.client.region;

import org.jspecify.annotations.NullMarked;
