package dev.sidekey.coprocessor.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class JobTest {
  private final ScheduledThreadPoolExecutor threads = new ScheduledThreadPoolExecutor(3);
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private final AtomicInteger runs = new AtomicInteger();

  @AfterEach
  void stopThreads() {
    threads.shutdownNow();
  }

  @Test
  void wakesDuringARunMakeOneMoreRun() {
    Semaphore mayFinish = new Semaphore(0);
    Job job =
        new Job(
            threads,
            () -> {
              runs.incrementAndGet();
              mayFinish.acquireUninterruptibly();
              return Job.IDLE;
            },
            failures::add);
    job.wake();
    await().until(() -> runs.get() == 1);
    for (int i = 0; i < 100; i++) {
      job.wake();
    }
    assertThat(threads.getQueue()).isEmpty();

    mayFinish.release(200);
    await().until(() -> threads.getCompletedTaskCount() == 2);
    assertThat(threads.getQueue()).isEmpty();
    assertThat(runs).hasValue(2);
  }

  @Test
  void failingWorkIsRepeatedUntilItSucceeds() {
    new Job(
            threads,
            () ->
                switch (runs.incrementAndGet()) {
                  case 1 -> throw new IOException("down");
                  case 2 -> throw new NoClassDefFoundError("bug");
                  default -> Job.IDLE;
                },
            failures::add)
        .wake();
    await().until(() -> threads.getCompletedTaskCount() == 3);
    assertThat(failures).extracting(Throwable::getMessage).containsExactly("down", "bug");
    assertThat(threads.getQueue()).isEmpty();
  }

  @Test
  void aStoppedJobLeavesNothingScheduled() {
    threads.setRemoveOnCancelPolicy(true);
    Job job = new Job(threads, runs::incrementAndGet, failures::add);
    job.wakeWithin(60_000);
    assertThat(threads.getQueue()).hasSize(1);
    job.stop();
    job.wake();
    assertThat(threads.getQueue()).isEmpty();
    assertThat(runs).hasValue(0);
  }
}
