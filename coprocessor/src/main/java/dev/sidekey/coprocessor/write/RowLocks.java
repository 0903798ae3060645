package dev.sidekey.coprocessor.write;

import dev.sidekey.coprocessor.work.Futures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.RegionTooBusyException;

/** Exclusive row locks. HBase's own are shared between puts, and cannot be upgraded. */
final class RowLocks {
  private static final long WAIT_MILLIS = 5_000;

  private final ConcurrentMap<ByteBuffer, CountDownLatch> holders = new ConcurrentHashMap<>();

  /** The locks of one batch. */
  final class Held {
    private final CountDownLatch released = new CountDownLatch(1);
    private final List<ByteBuffer> rows = new ArrayList<>();
    private final long startedAt = System.nanoTime();

    /** Rows must be locked in ascending order. */
    void lock(byte[] row) throws IOException {
      ByteBuffer key = ByteBuffer.wrap(row);
      try {
        for (CountDownLatch holder; (holder = holders.putIfAbsent(key, released)) != null; ) {
          if (!holder.await(WAIT_MILLIS - Futures.millisSince(startedAt), TimeUnit.MILLISECONDS)) {
            throw new RegionTooBusyException("Sidekey timed out waiting for a row's other writers");
          }
        }
      } catch (InterruptedException e) {
        throw Futures.interrupted();
      }
      rows.add(key);
    }

    void release() {
      rows.forEach(holders::remove);
      released.countDown();
    }
  }

  Held begin() {
    return new Held();
  }
}
