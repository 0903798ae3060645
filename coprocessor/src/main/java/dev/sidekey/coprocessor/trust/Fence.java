package dev.sidekey.coprocessor.trust;

import dev.sidekey.coprocessor.adapter.Wals;
import dev.sidekey.coprocessor.work.Futures;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.regionserver.Region;

/**
 * Keeps a server that HBase has given up on from answering out of an old index. HBase itself lets
 * such a server go on reading until it notices, but shuts it out of its WAL before any of its
 * regions opens elsewhere. So a read needs a recent WAL write, and after a crash the region's next
 * holder takes no change until that write has ceased to be recent.
 */
public final class Fence {
  public static final long RECENT_MILLIS = 1_000;

  private static final long RECENT_NANOS = TimeUnit.MILLISECONDS.toNanos(RECENT_MILLIS);

  private final Lock writing = new ReentrantLock();

  /** When the last WAL write began that succeeded. */
  private volatile long provedAt = System.nanoTime() - RECENT_NANOS;

  /** Returns only if no other server can yet have changed any region of this one. */
  public void requireAlive(Region region) throws IOException {
    long now = System.nanoTime();
    if (now - provedAt < RECENT_NANOS) {
      return;
    }
    try {
      // A WAL that hangs must not take every handler with it.
      if (!writing.tryLock(RECENT_MILLIS, TimeUnit.MILLISECONDS)) {
        throw new RegionTooBusyException("Sidekey is waiting for this server's WAL");
      }
    } catch (InterruptedException e) {
      throw Futures.interrupted();
    }
    try {
      if (now - provedAt >= RECENT_NANOS) {
        prove(region);
      }
    } finally {
      writing.unlock();
    }
  }

  private void prove(Region region) throws IOException {
    long began = System.nanoTime();
    region.startRegionOperation();
    try {
      Wals.touch(region);
    } catch (IOException e) {
      throw new IOException("Sidekey cannot tell that this server still has the index", e);
    } finally {
      region.closeRegionOperation();
    }
    provedAt = began;
  }
}
