/**
 * Queries by value. Start at {@link dev.sidekey.client.IndexedTable}, which runs a {@link
 * dev.sidekey.client.Query} and returns {@link dev.sidekey.client.Rows}.
 *
 * <p>This package and {@code admin} are the API. The others under it are internal, and may change
 * in any release. A query passes through them in this order:
 *
 * <ol>
 *   <li>{@code lease} gives the spec, and the indexes that may be relied on.
 *   <li>{@code plan} chooses a path to the rows that may match.
 *   <li>{@code run} opens that path, checks each row against the condition, sorts and pages.
 *   <li>{@code stream} reads the path's entries for it, a page at a time.
 *   <li>{@code region} makes the calls to HBase.
 * </ol>
 */
@NullMarked
package dev.sidekey.client;

import org.jspecify.annotations.NullMarked;
