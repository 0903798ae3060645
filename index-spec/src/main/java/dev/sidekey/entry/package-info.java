/**
 * Which entries a row has. Internal.
 *
 * <p>Start at {@link dev.sidekey.entry.Entries}. Writes, builds, repairs and readers all ask it.
 * Its input is a {@link dev.sidekey.entry.RowHistory}: a row's raw cells, read by HBase's rules.
 */
@NullMarked
package dev.sidekey.entry;

import org.jspecify.annotations.NullMarked;
