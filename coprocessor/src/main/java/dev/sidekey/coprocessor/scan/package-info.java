/**
 * Internal: speeds up stock clients' filtered scans with local indexes. Start at {@link
 * dev.sidekey.coprocessor.scan.TransparentScans}.
 *
 * <p>{@code Demands} works out what a filter asks of every row that it passes, a {@code Lookup}
 * finds the rows that may meet one demand, and {@code SeekFilter} takes the scan from one of them
 * to the next. The client's filter still decides on each, so only a missing entry could change a
 * result.
 */
@NullMarked
package dev.sidekey.coprocessor.scan;

import org.jspecify.annotations.NullMarked;
