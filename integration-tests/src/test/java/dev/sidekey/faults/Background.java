package dev.sidekey.faults;

import dev.sidekey.harness.Await;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.awaitility.core.ThrowingRunnable;

/** Work on a thread of its own, since a trap may hold it. */
final class Background {
  private final FutureTask<Void> task;
  private final Thread thread;

  Background(ThrowingRunnable work) {
    task =
        new FutureTask<>(
            () -> {
              try {
                work.run();
              } catch (Throwable e) {
                throw new AssertionError(e);
              }
            },
            null);
    thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
  }

  boolean isDone() {
    return task.isDone();
  }

  void awaitBlocked() {
    Await.until(
        "a thread to wait",
        () ->
            thread.getState() == Thread.State.WAITING
                || thread.getState() == Thread.State.TIMED_WAITING);
  }

  /** Waits for the end, and throws what the work threw. */
  void finish() throws Exception {
    task.get(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }

  void interrupt() {
    thread.interrupt();
  }
}
