package dev.sidekey.coprocessor;

import dev.sidekey.coprocessor.access.Guard;
import dev.sidekey.coprocessor.region.WatchedRegion;
import dev.sidekey.coprocessor.work.Trouble;
import java.io.IOException;
import java.util.function.Function;
import org.apache.hadoop.hbase.CoprocessorEnvironment;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * Stands between HBase and a region's indexing, and lets nothing through but a stock IOException.
 * On anything else HBase aborts the server, and reports a write that it never indexed as done.
 */
final class Containment<R extends WatchedRegion> {
  interface Step {
    void run() throws IOException;
  }

  interface Task<T> {
    T run() throws IOException;
  }

  private final Function<RegionCoprocessorEnvironment, R> open;
  private @Nullable RegionCoprocessorEnvironment env;
  private boolean primary;
  private boolean opened;
  private boolean closed;
  private volatile @Nullable R region;
  private volatile Trouble trouble = new Trouble("a region that is opening");

  Containment(Function<RegionCoprocessorEnvironment, R> open) {
    this.open = open;
  }

  synchronized void start(CoprocessorEnvironment<?> environment) {
    if (environment instanceof RegionCoprocessorEnvironment) {
      env = (RegionCoprocessorEnvironment) environment;
      primary = env.getRegionInfo().getReplicaId() == RegionInfo.DEFAULT_REPLICA_ID;
    }
  }

  /** A secondary replica only hides the hidden family. */
  boolean isPrimary() {
    return primary;
  }

  synchronized void open() {
    opened = true;
    if (primary) {
      tolerate("postOpen", this::region);
    }
  }

  /** The region's indexing. If starting it failed at open, every use tries again. */
  R region() throws IOException {
    R running = region;
    return running != null ? running : startRegion();
  }

  /** Null while the region replays its WAL, and on a secondary replica. */
  @Nullable R regionIfRunning() {
    return region;
  }

  /** For a hook whose failure must fail the operation. HBase or the client then retries it. */
  <T> T failing(String hook, Task<T> task) throws IOException {
    try {
      return task.run();
    } catch (IOException e) {
      if (e.getClass().getName().startsWith("dev.sidekey.")) {
        throw report(hook, e);
      }
      throw e;
    } catch (Throwable e) {
      throw report(hook, e);
    }
  }

  void fail(String hook, Step step) throws IOException {
    failing(
        hook,
        () -> {
          step.run();
          return hook;
        });
  }

  /** For a hook that comes too late to fail anything. HBase will not repeat it, so this does. */
  void tolerate(String hook, Step step) {
    if (!succeeds(hook, step)) {
      succeeds(hook, step);
    }
  }

  private boolean succeeds(String hook, Step step) {
    try {
      step.run();
      return true;
    } catch (Throwable e) {
      trouble.record("running " + hook, e);
      return false;
    }
  }

  void close(boolean clean) throws IOException {
    R running;
    synchronized (this) {
      running = closed ? null : region;
      closed = true;
    }
    if (running != null) {
      running.close(clean);
    }
  }

  private synchronized R startRegion() throws IOException {
    R running = region;
    if (running == null) {
      if (env == null || !primary || !opened || closed) {
        throw new IOException("Sidekey is not running on this replica of the region");
      }
      running = open.apply(env);
      running.trouble().inherit(trouble);
      trouble = running.trouble();
      region = running;
    }
    return running;
  }

  /** With no cause attached, because a client could not load a class from this jar. */
  private IOException report(String hook, Throwable failure) {
    trouble.record("running " + hook, failure);
    String cause =
        env == null ? Trouble.describe(failure) : Guard.describe(env.getConfiguration(), failure);
    return new IOException("Sidekey failed in " + hook + ": " + cause);
  }
}
