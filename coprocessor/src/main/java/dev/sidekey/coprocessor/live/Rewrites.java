package dev.sidekey.coprocessor.live;

import dev.sidekey.coprocessor.adapter.ServerClock;
import dev.sidekey.coprocessor.adapter.StoreCells;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.RawCell;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.StoreFile;

/**
 * A region's flushes and compactions of cells that may have TTLs of their own. Each judges expiry
 * by the time of its start, so a cell that reads no longer show can still push out an older one.
 */
public final class Rewrites {
  private static final long IDLE = Long.MAX_VALUE;

  private final Region region;
  private final AtomicLong loads = new AtomicLong();
  private volatile boolean tagsWritten;

  /** The first start since none was seen to be running. */
  private volatile long firstStart = IDLE;

  private volatile long lastStart = Long.MIN_VALUE;

  Rewrites(Region region) {
    this.region = region;
  }

  /** Must be shown every cell that enters the memstore. */
  public void writing(Collection<List<Cell>> families) {
    for (List<Cell> cells : families) {
      for (int i = 0; i < cells.size() && !tagsWritten; i++) {
        if (((RawCell) cells.get(i)).getTags().hasNext()) {
          tagsWritten = true;
        }
      }
    }
  }

  public void flushStarts() {
    if (tagsWritten) {
      start();
    }
  }

  public void compactionStarts(Collection<? extends StoreFile> files) {
    if (files.stream().anyMatch(StoreCells::hasTags)) {
      start();
    }
  }

  /** Must come before a bulk load's files are committed. */
  public void loadStarts() {
    loads.incrementAndGet();
  }

  /**
   * Changes when the stores may gain cells that an open scanner does not see, at any read point.
   */
  public long loads() {
    return loads.get();
  }

  /** Cells that expired before this time count for nothing any more. Ask before a read. */
  public long horizon() {
    long now = ServerClock.now();
    return firstStart == IDLE ? now : Math.min(now, firstStartIfRunning());
  }

  /** Whether a scanner that was opened since a horizon was taken may leave out cells that count. */
  public boolean ranSince(long horizon) {
    return firstStart != IDLE || lastStart >= horizon;
  }

  private synchronized void start() {
    lastStart = ServerClock.now();
    firstStart = Math.min(firstStart, lastStart);
  }

  /** No hook marks the end: some run before the new file is in use, and none after a failure. */
  private synchronized long firstStartIfRunning() {
    if (region.getCompactionState() == CompactionState.NONE
        && region.getStores().stream().allMatch(it -> it.getSnapshotSize().getDataSize() == 0)) {
      firstStart = IDLE;
    }
    return firstStart;
  }
}
