package dev.sidekey.coprocessor.live;

import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.format.Stamps;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;

/** Issues a region's stamps, and knows which work that took one has not finished. */
public final class StampClock {
  private static final long WAIT_MILLIS = 30_000;

  /** In the order taken, and so rising. */
  private final Set<Long> unfinished = new LinkedHashSet<>();

  private long next;
  private int waiters;

  public synchronized void advanceTo(long epoch) {
    next = Math.max(next, Stamps.first(epoch));
  }

  /** Takes a stamp, and holds the {@link #watermark} at it until {@link #finish}. */
  public synchronized long begin() {
    unfinished.add(next);
    return next++;
  }

  /** A further stamp, for work that has begun. */
  public synchronized long stamp() {
    return next++;
  }

  public synchronized void finish(long begun) {
    unfinished.remove(begun);
    if (waiters > 0) {
      notifyAll();
    }
  }

  /** All work with a lower stamp has finished. */
  public synchronized long watermark() {
    return unfinished.isEmpty() ? next : unfinished.iterator().next();
  }

  /** Waits until all work with a lower stamp has finished. */
  public synchronized void awaitBefore(long stamp) throws IOException {
    long start = System.nanoTime();
    waiters++;
    try {
      while (watermark() < stamp) {
        long left = WAIT_MILLIS - Futures.millisSince(start);
        if (left <= 0) {
          throw new IOException("an earlier write has not finished in " + WAIT_MILLIS + " ms");
        }
        wait(left);
      }
    } catch (InterruptedException e) {
      throw Futures.interrupted();
    } finally {
      waiters--;
    }
  }
}
