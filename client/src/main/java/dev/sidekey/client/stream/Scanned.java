package dev.sidekey.client.stream;

import dev.sidekey.client.region.Columns;
import dev.sidekey.client.region.Store;
import dev.sidekey.format.ByteRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Candidates from scans of one table. Each page is one call to one region. */
abstract class Scanned implements Candidates {
  private static final int MAX_RANGES = 1_000;

  private final Store store;
  private final TableName table;
  private final KeyRanges keys;
  private final Columns columns;
  private final PageSize sizes;
  private final Page page = new Page(new byte[0]);

  Scanned(Store store, TableName table, KeyRanges keys, Columns columns, PageSize sizes) {
    this.store = store;
    this.table = table;
    this.keys = keys;
    this.columns = columns;
    this.sizes = sizes;
  }

  /** A key below which nothing has this position or a later one. */
  abstract byte[] leastKey(byte[] position);

  /** The table's rows that hold a range of keys. */
  abstract ByteRange rowsOf(ByteRange keys);

  /** The least key that a later row can hold. */
  abstract byte[] keyAfter(byte[] row);

  /** Adds the candidates in some rows to the page. */
  abstract void read(List<Result> rows, Page page);

  @Override
  public final @Nullable Candidate seek(byte[] target) throws IOException {
    Candidate head = page.skipTo(target);
    while (head == null && page.hasMore()) {
      page.resumeAt(readFrom(page.from(leastKey(target))));
      head = page.skipTo(target);
    }
    return head;
  }

  /** Returns the key to go on from, or null at the end. */
  private byte @Nullable [] readFrom(byte[] from) throws IOException {
    List<ByteRange> next = keys.from(from, 1);
    if (next.isEmpty()) {
      return null;
    }
    byte[] regionEnd = store.regionEnd(table, rowsOf(next.get(0)).start());
    List<ByteRange> asked = keys.within(new ByteRange(from, regionEnd), MAX_RANGES);
    if (asked.isEmpty()) {
      // Only a region boundary longer than any row can lie between a key and its row.
      asked = next;
    }
    List<ByteRange> rows = new ArrayList<>(asked.size());
    asked.forEach(range -> rows.add(rowsOf(range)));
    Store.Batch batch =
        store.scan(table, KeyRanges.of(rows).list(), columns, page.nextSize(sizes), sizes.bytes());
    read(batch.rows, page);
    byte[] end = batch.complete ? asked.get(asked.size() - 1).end() : from;
    if (!batch.rows.isEmpty() && (end.length > 0 || !batch.complete)) {
      // The last row was read whole, even if the range ends inside it.
      byte[] after = keyAfter(batch.rows.get(batch.rows.size() - 1).getRow());
      end = Bytes.compareTo(after, end) > 0 ? after : end;
    }
    return end.length == 0 ? null : end;
  }
}
