package dev.sidekey.coprocessor.work;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.regionserver.Region;

/** A server's threads, in separate pools so that slow work of one kind never holds up another. */
public final class Workers {
  private final List<ScheduledExecutorService> pools = new ArrayList<>();

  /** Polls the ledger and admits regions, both of which clients wait for. */
  public final ScheduledExecutorService ledger = pool("ledger", 3);

  /** Waits on the master, so with one thread every table would wait for the slowest. */
  public final ScheduledExecutorService steward = pool("steward", 3);

  public final ScheduledExecutorService outbox = pool("outbox", 3);

  /** Mends what readers report, and indexes bulk loads. */
  public final ScheduledExecutorService refresh = pool("refresh", 1);

  public final ScheduledExecutorService build = pool("build", quarterOfProcessors());

  public final ScheduledExecutorService verify = pool("verify", quarterOfProcessors());

  public void stop() {
    pools.forEach(ScheduledExecutorService::shutdownNow);
  }

  private static int quarterOfProcessors() {
    return Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 4));
  }

  private ScheduledExecutorService pool(String name, int size) {
    AtomicInteger count = new AtomicInteger();
    ScheduledThreadPoolExecutor pool =
        new ScheduledThreadPoolExecutor(
            size,
            task -> {
              Thread thread = new Thread(task, "sidekey-" + name + "-" + count.incrementAndGet());
              thread.setDaemon(true);
              // The WAL remembers the threads that wrote to it, and even a dead one holds on to its
              // context class loader, which would be this jar's.
              thread.setContextClassLoader(Region.class.getClassLoader());
              return thread;
            });
    pool.setRemoveOnCancelPolicy(true);
    // A thread inherits its creator's identity, so none may be started later from a user's call.
    pool.prestartAllCoreThreads();
    pools.add(pool);
    return pool;
  }
}
