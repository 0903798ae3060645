package dev.sidekey.coprocessor.build;

import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.work.Job;
import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.coprocessor.write.Refresh;
import dev.sidekey.format.ParsedKey;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.hadoop.hbase.HConstants.OperationStatusCode;
import org.apache.hadoop.hbase.regionserver.OperationStatus;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.util.Bytes;

/** Mends the entries that readers report. A report that is dropped will be made again. */
public final class Mender {
  /** Most reports are of writes in flight, which settle by themselves in this time. */
  private static final long GATHER_MILLIS = 250;

  private static final int MAX_WAITING_BYTES = 256 * 1024;

  /** A batch holds its rows' locks, so writers should not wait long for one. */
  private static final int ROWS_PER_BATCH = 500;

  private final LiveIndexes live;
  private final Job job;
  private final Map<byte[], Refresh> waiting = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private int waitingBytes;

  public Mender(LiveIndexes live, ScheduledExecutorService threads, Trouble trouble) {
    this.live = live;
    job = live.job(threads, this::run, trouble, "mending entries");
  }

  /**
   * Takes a client's word for nothing but where to look.
   *
   * @throws IllegalArgumentException if the key is not one of the index's
   */
  public synchronized void report(LiveIndex index, byte[] key) {
    ParsedKey parsed = index.entries.keys().parse(key);
    // Refused here, a key with an unreadable end cannot fail a batch of other readers' reports.
    index.entries.qualifierOf(parsed);
    if (index.followsWrites()
        && !parsed.isRecheck()
        && parsed.row().length > 0
        && parsed.row().length <= Short.MAX_VALUE
        && live.rows.contains(parsed.row())
        && waitingBytes + key.length <= MAX_WAITING_BYTES) {
      waitingBytes += key.length;
      waiting.computeIfAbsent(parsed.row(), row -> new Refresh(row, false)).in(index.id).add(key);
      job.wakeWithin(GATHER_MILLIS);
    }
  }

  public void stop() {
    job.stop();
  }

  /** Sends refreshes of distinct rows through the region's write path. */
  public static void apply(Region region, Collection<Refresh> refreshes) throws IOException {
    Deque<Refresh> left = new ArrayDeque<>(refreshes);
    while (!left.isEmpty()) {
      Refresh[] batch = new Refresh[Math.min(left.size(), ROWS_PER_BATCH)];
      Arrays.setAll(batch, i -> left.remove());
      OperationStatus[] statuses = region.batchMutate(batch);
      for (int i = 0; i < batch.length; i++) {
        // A batch that was too heavy is sure to have done at least one row.
        if (statuses[i].getOperationStatusCode() == OperationStatusCode.STORE_TOO_BUSY) {
          left.add(batch[i]);
        } else if (statuses[i].getOperationStatusCode() != OperationStatusCode.SUCCESS) {
          throw new IOException("a row could not be refreshed: " + statuses[i].getExceptionMsg());
        }
      }
    }
  }

  private long run() throws IOException {
    List<Refresh> taken;
    synchronized (this) {
      taken = new ArrayList<>(waiting.values());
      waiting.clear();
      waitingBytes = 0;
    }
    apply(live.region, taken);
    return Job.IDLE;
  }
}
