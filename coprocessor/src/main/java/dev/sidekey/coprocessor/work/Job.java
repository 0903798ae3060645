package dev.sidekey.coprocessor.work;

import java.io.IOException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Work that runs when woken, never beside itself, and again with backoff for as long as it fails.
 * Any number of wakes before a run make one run.
 */
public final class Job {
  /** Returned by work that need not run again until it is woken. */
  public static final long IDLE = Long.MAX_VALUE;

  private static final long FIRST_BACKOFF_MILLIS = 50;
  private static final long MAX_BACKOFF_MILLIS = 2_000;

  /** One run of a job. */
  public interface Work {
    /** Returns the milliseconds until the next run, or {@link #IDLE}. */
    long run() throws IOException;
  }

  private final ScheduledExecutorService threads;
  private final Work work;
  private final Consumer<Throwable> onFailure;

  private @Nullable ScheduledFuture<?> next;
  private long generation;
  private boolean running;
  private boolean stopped;
  private long wokenWhileRunning = IDLE;
  private long backoff;

  public Job(ScheduledExecutorService threads, Work work, Consumer<Throwable> onFailure) {
    this.threads = threads;
    this.work = work;
    this.onFailure = onFailure;
  }

  public void wake() {
    wakeWithin(0);
  }

  /** Has no effect during a backoff, so that busy writers cannot make a failing job spin. */
  public synchronized void wakeWithin(long millis) {
    if (running) {
      wokenWhileRunning = Math.min(wokenWhileRunning, millis);
    } else if (next == null || (backoff == 0 && next.getDelay(TimeUnit.MILLISECONDS) > millis)) {
      schedule(millis);
    }
  }

  /** Starts no further run. One under way is not interrupted. */
  public synchronized void stop() {
    stopped = true;
    schedule(IDLE);
  }

  private void schedule(long millis) {
    if (next != null) {
      next.cancel(false);
      next = null;
    }
    long mine = ++generation;
    if (!stopped && millis != IDLE) {
      try {
        next = threads.schedule(() -> run(mine), millis, TimeUnit.MILLISECONDS);
      } catch (RejectedExecutionException serverIsDone) {
        stopped = true;
      }
    }
  }

  private void run(long scheduled) {
    synchronized (this) {
      if (scheduled != generation) {
        return;
      }
      next = null;
      running = true;
    }
    long delay = IDLE;
    Throwable failure = null;
    try {
      delay = work.run();
    } catch (Throwable e) {
      failure = e;
    }
    synchronized (this) {
      running = false;
      backoff =
          failure == null
              ? 0
              : Math.min(MAX_BACKOFF_MILLIS, Math.max(FIRST_BACKOFF_MILLIS, 2 * backoff));
      schedule(failure == null ? Math.min(delay, wokenWhileRunning) : backoff);
      wokenWhileRunning = IDLE;
      if (failure == null || stopped) {
        return;
      }
    }
    onFailure.accept(failure);
  }
}
