package dev.sidekey.coprocessor.build;

import java.util.concurrent.TimeUnit;

/** Paces the builds of one table's regions on one server. */
public final class Throttle {
  private long paidUntil = System.nanoTime();

  synchronized long millisToWait() {
    return Math.max(0, TimeUnit.NANOSECONDS.toMillis(paidUntil - System.nanoTime()));
  }

  /** A rate of 0 is no limit. */
  synchronized void spend(int rows, long rowsPerSecond) {
    if (rowsPerSecond > 0) {
      // The time spent on the rows counts, but a long idle spell buys no burst.
      long earliest = System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(250);
      paidUntil =
          (paidUntil - earliest > 0 ? paidUntil : earliest)
              + TimeUnit.SECONDS.toNanos(rows) / rowsPerSecond;
    }
  }
}
