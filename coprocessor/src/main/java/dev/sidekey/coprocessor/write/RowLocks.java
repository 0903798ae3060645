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
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hbase.RegionTooBusyException;

/** Exclusive row locks. HBase's own are shared between puts, and cannot be upgraded. */
final class RowLocks {
  private static final long WAIT_MILLIS = 5_000;
  private static final long LOOK_MILLIS = 100;

  private final ConcurrentMap<ByteBuffer, CountDownLatch> holders = new ConcurrentHashMap<>();

  /** The locks of one batch. */
  final class Held {
    private final CountDownLatch released = new CountDownLatch(1);
    private final List<ByteBuffer> rows = new ArrayList<>();
    private final long startedAt = System.nanoTime();

    /**
     * Rows must be locked in ascending order.
     *
     * @param hopeless whether the holder may be waiting for an index that does not answer. Then the
     *     writers of a hot row must not queue behind it, each with a handler
     */
    void lock(byte[] row, BooleanSupplier hopeless) throws IOException {
      ByteBuffer key = ByteBuffer.wrap(row);
      try {
        for (CountDownLatch holder; (holder = holders.putIfAbsent(key, released)) != null; ) {
          if (hopeless.getAsBoolean() || Futures.millisSince(startedAt) > WAIT_MILLIS) {
            throw new RegionTooBusyException(
                "Sidekey stored nothing, because an earlier write to the row is waiting for an index");
          }
          holder.await(LOOK_MILLIS, TimeUnit.MILLISECONDS);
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
