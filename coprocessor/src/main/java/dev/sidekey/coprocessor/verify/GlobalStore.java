package dev.sidekey.coprocessor.verify;

import static dev.sidekey.format.IndexTableLayout.FAMILY;

import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.IndexTableLayout;
import dev.sidekey.format.Stamps;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/** An index table. */
final class GlobalStore implements EntryStore {
  static final long DEADLINE_MILLIS = 30_000;

  /** Few enough that the handler which serves them is soon free again. */
  private static final int GETS_PER_CALL = 250;

  private final Subject subject;

  GlobalStore(Subject subject) {
    this.subject = subject;
  }

  @Override
  public Map<byte[], StoredEntry> get(NavigableSet<byte[]> keys) throws IOException {
    List<Get> gets = new ArrayList<>(keys.size());
    for (byte[] key : keys) {
      Get get = new Get(IndexTableLayout.row(key));
      get.addColumn(FAMILY, IndexTableLayout.entryQualifier(key));
      if (subject.index.index.isCovering()) {
        get.addColumn(FAMILY, IndexTableLayout.confirmationQualifier(key));
      }
      gets.add(get);
    }
    Map<byte[], StoredEntry> found = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (Result result : getAll(table(), gets)) {
      Cell[] cells = result.rawCells();
      if (!result.isEmpty() && !IndexTableLayout.isConfirmation(cells[0])) {
        boolean confirmed =
            IndexTableLayout.confirmedAt(cells, 0, IndexTableLayout.key(cells[0])) != 0;
        StoredEntry entry = entry(cells[0], confirmed);
        found.put(entry.key, entry);
      }
    }
    return found;
  }

  static List<Result> getAll(AsyncTable<?> table, List<Get> gets) throws IOException {
    List<Result> results = new ArrayList<>(gets.size());
    for (int start = 0; start < gets.size(); start += GETS_PER_CALL) {
      List<Get> some = gets.subList(start, Math.min(gets.size(), start + GETS_PER_CALL));
      results.addAll(Futures.await(table.getAll(some), 2 * DEADLINE_MILLIS));
    }
    return results;
  }

  @Override
  public void scan(ByteRange keys, Visitor visitor) throws IOException {
    ByteRange rows = IndexTableLayout.rows(keys);
    Scan scan =
        new Scan()
            .withStartRow(rows.start())
            .withStopRow(rows.end())
            .addFamily(FAMILY)
            .setAllowPartialResults(true)
            .setMaxResultSize(Subject.MAX_BYTES / 8)
            .setCacheBlocks(false);
    byte[] lastRow = {};
    try (ResultScanner scanner = table().getScanner(scan)) {
      for (Result result = scanner.next(); result != null; result = scanner.next()) {
        for (Cell cell : result.rawCells()) {
          if (!visit(cell, !CellUtil.matchingRows(cell, lastRow), keys, visitor)) {
            return;
          }
          lastRow = result.getRow();
        }
      }
    }
  }

  private boolean visit(Cell cell, boolean startsRow, ByteRange keys, Visitor visitor)
      throws IOException {
    byte[] key = IndexTableLayout.key(cell);
    boolean confirmation = IndexTableLayout.isConfirmation(cell);
    byte[] qualifier =
        confirmation
            ? IndexTableLayout.confirmationQualifier(key)
            : IndexTableLayout.entryQualifier(key);
    boolean inPlace =
        CellUtil.matchingRows(cell, IndexTableLayout.row(key))
            && CellUtil.matchingQualifier(cell, qualifier)
            && subject.rowOf(key) != null;
    if (inPlace && !keys.contains(key)) {
      return true;
    }
    if ((startsRow || (inPlace && !confirmation))
        && !visitor.proceed(startsRow ? CellUtil.cloneRow(cell) : key)) {
      return false;
    }
    if (!inPlace) {
      visitor.garbled(cell);
    } else if (!confirmation) {
      visitor.entry(entry(cell, false));
    }
    return true;
  }

  @Override
  public long latestTimestamp() {
    return subject.live.clock.stamp();
  }

  @Override
  public boolean erase(List<Cell> garbled) throws IOException {
    List<Mutation> deletes = new ArrayList<>();
    for (Cell cell : garbled) {
      deletes.add(
          new Delete(CellUtil.cloneRow(cell))
              .addColumns(FAMILY, CellUtil.cloneQualifier(cell), cell.getTimestamp()));
    }
    subject.index.shared.table().write(deletes);
    return true;
  }

  @Override
  public void makeWay(Set<byte[]> keys) throws IOException {
    new Intruders(subject, table()).remove(keys);
  }

  private AsyncTable<?> table() throws IOException {
    return subject.cluster.table(subject.index.shared.table().name(), DEADLINE_MILLIS);
  }

  private static StoredEntry entry(Cell cell, boolean confirmed) {
    long stamp = cell.getTimestamp();
    return new StoredEntry(
        IndexTableLayout.key(cell),
        CellUtil.cloneValue(cell),
        stamp,
        Stamps.epochOf(stamp),
        confirmed);
  }
}
