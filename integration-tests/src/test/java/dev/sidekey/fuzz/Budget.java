package dev.sidekey.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Holds each input to a second and a memory cap, and each refusal to being clear. It counts the
 * calling thread's processor time and allocations, which other work on the machine does not add to.
 * Closing it fails with all that went wrong.
 */
final class Budget implements AutoCloseable {
  private static final long MAX_MILLIS = 1_000;

  /** All that is allocated, garbage included, so far less is held at any one time. */
  private static final long MAX_MEGABYTES = 256;

  private static final int MAX_FAULTS = 12;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  interface Attempt {
    void run() throws Exception;
  }

  private final String subject;
  private final Predicate<Throwable> isClear;
  private final List<String> faults = new ArrayList<>();
  private int inputs;
  private int refused;
  private long worstMillis;
  private long worstMegabytes;

  Budget(String subject, Predicate<Throwable> isClear) {
    this.subject = subject;
    this.isClear = isClear;
  }

  /** Returns whether the input was accepted. */
  boolean offer(String input, Attempt attempt) {
    Cost cost = Cost.of(attempt);
    if (cost.millis > MAX_MILLIS / 2) {
      cost = Cost.of(attempt); // The first run of any code also pays for loading and compiling it.
    }
    inputs++;
    worstMillis = Math.max(worstMillis, cost.millis);
    worstMegabytes = Math.max(worstMegabytes, cost.megabytes);
    if (cost.millis > MAX_MILLIS || cost.megabytes > MAX_MEGABYTES) {
      fault(input, "took " + cost.millis + " ms and " + cost.megabytes + " MB");
    }
    if (cost.failure != null) {
      refused++;
      if (!isClear.test(cost.failure)) {
        fault(input, cost.failure + " at " + List.of(cost.failure.getStackTrace()));
      }
    }
    return cost.failure == null;
  }

  void expectRefusal(String input, Attempt attempt) {
    if (offer(input, attempt)) {
      fault(input, "was accepted");
    }
  }

  private void fault(String input, String what) {
    if (faults.size() < MAX_FAULTS) {
      faults.add("%n%.300s: %.1500s".formatted(input, what));
    }
  }

  @Override
  public void close() {
    System.out.printf(
        "FUZZ %s: %d inputs, %d refused; at worst %d ms and %d MB%n",
        subject, inputs, refused, worstMillis, worstMegabytes);
    assertThat(faults).as("%s, with seed %d", subject, Mangler.SEED).isEmpty();
    assertThat(inputs).isPositive();
  }

  private record Cost(long millis, long megabytes, Throwable failure) {
    static Cost of(Attempt attempt) {
      long nanos = THREADS.getCurrentThreadCpuTime();
      long bytes = THREADS.getCurrentThreadAllocatedBytes();
      Throwable failure = null;
      try {
        attempt.run();
      } catch (Exception | StackOverflowError | AssertionError e) {
        failure = e;
      }
      return new Cost(
          (THREADS.getCurrentThreadCpuTime() - nanos) / 1_000_000,
          (THREADS.getCurrentThreadAllocatedBytes() - bytes) >> 20,
          failure);
    }
  }
}
