package dev.sidekey.chaos;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.util.StringUtils;

/** Threads that each repeat a step until the time is up or there is a violation. */
final class Actors {
  /** A step that takes this long is stuck. */
  private static final Duration PATIENCE = Duration.ofMinutes(8);

  private final Journal journal;
  private final Random seeds;
  private final List<Thread> threads = new ArrayList<>();
  private final CountDownLatch over = new CountDownLatch(1);

  interface Step {
    void run() throws Exception;
  }

  Actors(Journal journal, Random seeds) {
    this.journal = journal;
    this.seeds = seeds;
  }

  /** Rests for a random time before each step, of the given length on average. */
  void start(String name, Duration rest, Step step) {
    Random random = new Random(seeds.nextLong());
    Thread thread = new Thread(() -> repeat(name, rest, random, step), name);
    thread.setDaemon(true);
    thread.start();
    threads.add(thread);
  }

  private void repeat(String name, Duration rest, Random random, Step step) {
    try {
      while (!over.await(random.nextLong(2 * rest.toMillis()), TimeUnit.MILLISECONDS)) {
        step.run();
        if (!journal.violations().isEmpty()) {
          over.countDown();
        }
      }
    } catch (Throwable e) {
      journal.violation(name + " threw " + StringUtils.stringifyException(e));
      over.countDown();
    }
  }

  /** Lets them run, then waits for each to finish its step. */
  void runFor(Duration time) throws InterruptedException {
    over.await(time.toMillis(), TimeUnit.MILLISECONDS);
    over.countDown();
    for (Thread thread : threads) {
      thread.join(PATIENCE.toMillis());
      if (thread.isAlive()) {
        journal.violation(thread.getName() + " is stuck:\n" + StringUtils.getStackTrace(thread));
        return;
      }
    }
  }
}
