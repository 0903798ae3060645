package dev.sidekey.bench;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Calls that every contestant makes in turn.
 *
 * @param limit when to stop short of the last call; only reads may, because writes must leave every
 *     contestant with the same rows
 */
record Round(List<Call> calls, int rowsPerCall, int threads, Duration limit) {
  static final Duration NO_LIMIT = Duration.ofDays(1);

  /** One request, which fails if it gets a wrong answer. */
  interface Call {
    void make(Contestant contestant) throws Exception;
  }

  /** How one contestant did. */
  record Lap(long rows, double seconds, double medianMillis, double p99Millis) {}

  Round lasting(Duration other) {
    return new Round(calls, rowsPerCall, threads, other);
  }

  Lap run(Contestant contestant) throws Exception {
    long[] nanos = new long[calls.size()];
    AtomicInteger next = new AtomicInteger();
    long start = System.nanoTime();
    Callable<Integer> worker =
        () -> {
          for (int call; (call = next.getAndIncrement()) < nanos.length; ) {
            long before = System.nanoTime();
            calls.get(call).make(contestant);
            long after = System.nanoTime();
            nanos[call] = after - before;
            if (after - start > limit.toNanos()) {
              break;
            }
          }
          return next.get();
        };
    Together.map(Collections.nCopies(threads, worker), Callable::call);
    contestant.drain();
    double seconds = (System.nanoTime() - start) / 1e9;
    int made = Math.min(next.get(), nanos.length);
    Arrays.sort(nanos, 0, made);
    return new Lap(
        (long) made * rowsPerCall, seconds, nanos[made / 2] / 1e6, nanos[made * 99 / 100] / 1e6);
  }
}
