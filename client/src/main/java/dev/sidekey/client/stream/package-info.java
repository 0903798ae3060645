/**
 * Internal: sorted streams of rows that may match, read a page at a time. Start at {@link
 * dev.sidekey.client.stream.Candidates}.
 */
@NullMarked
package dev.sidekey.client.stream;

import org.jspecify.annotations.NullMarked;
