/**
 * Queries by value. Start at {@link dev.sidekey.client.IndexedTable}, which runs a {@link
 * dev.sidekey.client.Query} and returns {@link dev.sidekey.client.Rows}.
 */
@NullMarked
package dev.sidekey.client;

import org.jspecify.annotations.NullMarked;
