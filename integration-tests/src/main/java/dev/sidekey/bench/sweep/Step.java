package dev.sidekey.bench.sweep;

import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One line of the table, at one size.
 *
 * @param plain the same job on the twin without Sidekey, if there is such a job
 */
record Step(String title, Via via, int leastRounds, Task task, @Nullable Task plain) {
  /** The interfaces, in the order in which they are timed. */
  enum Via {
    JAVA("Java", 3),
    // Each run is a new JVM, so none is warmer than another.
    COMMAND("command", 1),
    SHELL("shell", 3);

    final String title;
    final int leastRounds;

    Via(String title, int leastRounds) {
      this.title = title;
      this.leastRounds = leastRounds;
    }
  }

  /** Does the job once, checks the outcome, and returns the time of the job alone. */
  interface Task {
    double millis(int round) throws Exception;
  }

  interface Action {
    void run() throws Exception;
  }

  Step(String title, Via via, Task task, @Nullable Task plain) {
    this(title, via, via.leastRounds, task, plain);
  }

  static double time(Action job) throws Exception {
    long start = System.nanoTime();
    job.run();
    return (System.nanoTime() - start) / 1e6;
  }

  static <T> double time(Callable<T> job, Consumer<T> check) throws Exception {
    long start = System.nanoTime();
    T outcome = job.call();
    double millis = (System.nanoTime() - start) / 1e6;
    check.accept(outcome);
    return millis;
  }
}
