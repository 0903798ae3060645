package dev.sidekey.coprocessor.scan;

import dev.sidekey.coprocessor.adapter.CellSieve;
import dev.sidekey.format.proto.Tenure;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Stands in front of the client's filter, and shows it only the rows that are candidates. Until it
 * has candidates it only passes calls on, which costs less than a FilterList of the two would.
 */
final class SeekFilter extends CellSieve {
  /**
   * Where a scan goes after the last candidate. It must not end by filterAllRemaining, which can
   * stop the client from going on to the next region.
   */
  private static final byte[] HIGH_ROW = new byte[64];

  private static final byte[] LOW_ROW = new byte[1];

  static {
    Arrays.fill(HIGH_ROW, (byte) 0xFF);
  }

  final Filter clients;

  /** The region's record in the ledger, from before the scanner took its read point. */
  final Tenure coverage;

  /** Keeps replies from being cut inside a row, since seeks move the cuts. */
  private final boolean wholeRows;

  private @Nullable Search search;
  private @Nullable Candidates candidates;

  // The verdict on the row that was seen last.
  private byte[] row = new byte[0];
  private boolean skipped;
  private @Nullable Cell hint;

  SeekFilter(Scan scan, Tenure coverage) {
    clients = scan.getFilter();
    wholeRows = Filters.mayLoseRowAtCut(scan);
    this.coverage = coverage;
    super.setReversed(clients.isReversed());
  }

  void follow(Search started) {
    search = started;
    candidates = started.attempt();
  }

  @Override
  public boolean filterRowKey(Cell first) throws IOException {
    if (candidates == null && search != null) {
      candidates = search.afterRow();
    }
    // A row that is turned down here is stepped over, where a seek should start.
    return !skips(first) && clients.filterRowKey(first);
  }

  @Override
  public ReturnCode filterCell(Cell cell) throws IOException {
    if (!skips(cell)) {
      return clients.filterCell(cell);
    }
    return hint == null ? ReturnCode.NEXT_ROW : ReturnCode.SEEK_NEXT_USING_HINT;
  }

  @Override
  public @Nullable Cell getNextCellHint(Cell cell) throws IOException {
    return skips(cell) ? hint : clients.getNextCellHint(cell);
  }

  private boolean skips(Cell cell) {
    if (candidates != null && !CellUtil.matchingRows(cell, row)) {
      row = CellUtil.cloneRow(cell);
      skipped = !candidates.contains(row);
      hint = skipped ? hint(candidates.next(row, isReversed())) : null;
    }
    return skipped;
  }

  private @Nullable Cell hint(byte @Nullable [] next) {
    byte[] target = next != null ? next : isReversed() ? LOW_ROW : HIGH_ROW;
    int order = Bytes.compareTo(target, row);
    return (isReversed() ? order < 0 : order > 0) ? startOfRow(target) : null;
  }

  @Override
  public void reset() throws IOException {
    clients.reset();
  }

  @Override
  public boolean filterAllRemaining() throws IOException {
    return clients.filterAllRemaining();
  }

  @Override
  public Cell transformCell(Cell cell) throws IOException {
    return clients.transformCell(cell);
  }

  @Override
  public boolean hasFilterRow() {
    return wholeRows || clients.hasFilterRow();
  }

  @Override
  public void filterRowCells(List<Cell> cells) throws IOException {
    clients.filterRowCells(cells);
  }

  @Override
  public boolean filterRow() throws IOException {
    return clients.filterRow();
  }

  @Override
  public boolean isFamilyEssential(byte[] family) throws IOException {
    return clients.isFamilyEssential(family);
  }

  @Override
  public void setReversed(boolean backwards) {
    super.setReversed(backwards);
    clients.setReversed(backwards);
  }

  @Override
  public String toString() {
    return clients.toString();
  }
}
