package dev.sidekey.coprocessor.serve;

import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.work.ClusterAccess;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.IndexTableLayout;
import dev.sidekey.format.KeyFormat;
import dev.sidekey.format.ParsedKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.client.AdvancedScanResultConsumer;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.jspecify.annotations.Nullable;

/** Reads index tables as the server's user, for clients that they are closed to. One a server. */
public final class GlobalEntries {
  private static final long DEADLINE_MILLIS = 3_000;

  /** Enough to ride out a burst. A handler that has no turn by then is needed elsewhere. */
  private static final long QUEUE_MILLIS = 50;

  private static final int MAX_ROWS = 8_192;
  private static final long MAX_BYTES = 1 << 20;

  /** Is handed keys in order, and returns false to stop. */
  interface Visitor {
    /**
     * @param entry null for the key of a row that was not asked for
     * @param confirmed the stamp at which it was confirmed, or 0
     */
    boolean visit(byte[] key, @Nullable ParsedKey entry, byte[] value, long confirmed)
        throws IOException;
  }

  private final ClusterAccess cluster;
  private final Semaphore turns;

  public GlobalEntries(ClusterAccess cluster) {
    this.cluster = cluster;
    int handlers =
        cluster
            .configuration()
            .getInt(
                HConstants.REGION_SERVER_HANDLER_COUNT,
                HConstants.DEFAULT_REGION_SERVER_HANDLER_COUNT);
    turns = new Semaphore(Math.max(1, handlers / 3));
  }

  /**
   * Visits the entries in some ascending and disjoint key ranges.
   *
   * @param wanted how many the visitor is likely to take
   */
  void read(LiveIndex index, List<ByteRange> keys, ByteRange rows, int wanted, Visitor visitor)
      throws IOException {
    KeyFormat format = index.entries.keys();
    List<ByteRange> ranges = new ArrayList<>(keys.size());
    keys.forEach(range -> ranges.add(format.narrow(range, rows)));
    ranges.removeIf(ByteRange::isEmpty);
    byte[] from = {};
    int at = 0;
    for (int size = Math.min(wanted, MAX_ROWS) + 1; ; size = Math.min(4 * size, MAX_ROWS)) {
      Chunk chunk = fetch(index, ranges.subList(at, ranges.size()), from, size);
      for (Result row : chunk.rows) {
        Cell[] cells = row.rawCells();
        for (int i = 0; i < cells.length; i++) {
          byte[] key = IndexTableLayout.key(cells[i]);
          while (at < ranges.size() && ranges.get(at).endsBy(key)) {
            at++;
          }
          if (at == ranges.size()) {
            return;
          }
          if (!IndexTableLayout.isConfirmation(cells[i]) && ranges.get(at).contains(key)) {
            ParsedKey parsed = format.parse(key);
            if (!visitor.visit(
                key,
                rows.contains(parsed.row()) ? parsed : null,
                CellUtil.cloneValue(cells[i]),
                IndexTableLayout.confirmedAt(cells, i, key))) {
              return;
            }
          }
        }
        from = ByteRange.after(row.getRow());
      }
      if (chunk.rows.size() < size && chunk.bytes < MAX_BYTES) {
        return;
      }
    }
  }

  private Chunk fetch(LiveIndex index, List<ByteRange> keys, byte[] from, int size)
      throws IOException {
    Chunk chunk = new Chunk();
    Scan scan = scan(keys, new ByteRange(from, new byte[0]));
    if (scan == null) {
      return chunk;
    }
    String doing = "reading index " + index.index.name();
    try {
      if (!turns.tryAcquire(QUEUE_MILLIS, TimeUnit.MILLISECONDS)) {
        throw new RegionTooBusyException("Sidekey has no handler to spare for " + doing);
      }
    } catch (InterruptedException e) {
      throw Futures.interrupted();
    }
    try {
      cluster
          .table(index.shared.table().name(), DEADLINE_MILLIS - 500)
          .scan(scan.setLimit(size).setCaching(size), chunk);
      return Futures.await(chunk.done, DEADLINE_MILLIS);
    } catch (IOException e) {
      chunk.done.cancel(false);
      index.shared.trouble.record(doing, e);
      // The cause can quote keys.
      throw new RegionTooBusyException(
          "Sidekey failed in " + doing + "; \"sidekey status\" shows the cause");
    } finally {
      turns.release();
    }
  }

  private static @Nullable Scan scan(List<ByteRange> keys, ByteRange unread) {
    List<MultiRowRangeFilter.RowRange> rows = new ArrayList<>(keys.size());
    for (ByteRange range : keys) {
      ByteRange left = IndexTableLayout.rows(range).intersect(unread);
      if (!left.isEmpty()) {
        rows.add(new MultiRowRangeFilter.RowRange(left.start(), true, left.end(), false));
      }
    }
    if (rows.isEmpty()) {
      return null;
    }
    return new Scan()
        .withStartRow(rows.get(0).getStartRow())
        .withStopRow(rows.get(rows.size() - 1).getStopRow())
        .setFilter(rows.size() == 1 ? null : new MultiRowRangeFilter(rows))
        .setReadType(Scan.ReadType.PREAD)
        .setMaxResultSize(MAX_BYTES)
        .setPriority(ClusterAccess.URGENT);
  }

  /** The first rows of a scan, up to a size. */
  private static final class Chunk implements AdvancedScanResultConsumer {
    final CompletableFuture<Chunk> done = new CompletableFuture<>();
    final List<Result> rows = new ArrayList<>();
    long bytes;

    @Override
    public void onNext(Result[] results, ScanController scan) {
      for (Result row : results) {
        rows.add(row);
        bytes += Result.getTotalSizeOfCells(row);
      }
      if (bytes >= MAX_BYTES || done.isCancelled()) {
        scan.terminate();
      }
    }

    @Override
    public void onError(Throwable failure) {
      done.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
      done.complete(this);
    }
  }
}
