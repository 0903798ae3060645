package dev.sidekey.coprocessor.build;

import dev.sidekey.coprocessor.hidden.HiddenFamily;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.coprocessor.work.Job;
import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.coprocessor.write.Refresh;
import dev.sidekey.coprocessor.write.WritePath;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.Format;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;
import org.jspecify.annotations.Nullable;

/**
 * Indexes a region's bulk loads, at a cost in proportion to their rows.
 *
 * <p>The region is recorded as loading, and so uncovered, a lease before the files commit. The
 * loaded rows are then refreshed in the background, and the record is cleared. If that is cut
 * short, whoever takes over the rows finds the record and builds them afresh.
 */
public final class BulkLoads {
  /** How long the region stays uncovered for a load that has neither committed nor come back. */
  private static final long PATIENCE_MILLIS = 60_000;

  private static final long POLL_MILLIS = 1_000;

  /** So many of a server's handlers may sit out a lease. Other loaders are asked to try again. */
  private static final Semaphore WAITERS = new Semaphore(8);

  /** One call of a loader, on its handler thread. */
  private static final class Attempt {
    final long startedAt = System.nanoTime();
    final List<byte[]> families;
    volatile long stamp = -1;
    @Nullable Load load;

    Attempt(List<byte[]> families) {
      this.families = families;
    }
  }

  private final LiveIndexes live;
  private final WritePath writes;
  private final Runnable takeOverAgain;
  private final Job job;
  private final Map<Thread, Attempt> attempts = new ConcurrentHashMap<>();
  private final Queue<Load> committed = new ConcurrentLinkedQueue<>();
  private List<Refresh> unapplied = Collections.emptyList();

  /** When the region was recorded as loading; null unless that record is known to stand. */
  private @Nullable Long uncoveredAt;

  private @Nullable Long turnedAwayAt;
  private volatile boolean lostTrack;

  public BulkLoads(
      LiveIndexes live,
      WritePath writes,
      Runnable takeOverAgain,
      ScheduledExecutorService threads,
      Trouble trouble) {
    this.live = live;
    this.writes = writes;
    this.takeOverAgain = takeOverAgain;
    job = live.job(threads, this::run, trouble, "indexing a bulk load");
  }

  /** A loader has come with files for these families. HBase holds no lock yet. */
  public void begin(List<byte[]> families) throws IOException {
    if (families.stream().anyMatch(family -> Bytes.equals(family, AnchorLayout.FAMILY))) {
      throw HiddenFamily.refusal();
    }
    attempts.put(Thread.currentThread(), new Attempt(families));
    job.wakeWithin(POLL_MILLIS);
    try {
      List<LiveIndex> indexes = affected(families);
      if (!indexes.isEmpty()) {
        uncover();
        awaitLeases(millisUntilSafe(indexes));
      }
    } catch (IOException e) {
      attempts.remove(Thread.currentThread());
      throw e;
    }
  }

  /** The files are about to commit. From here HBase is sure to call {@link #end}. */
  public void beforeCommit(List<Pair<Path, Path>> files) throws IOException {
    Load load = prepareCommit().load;
    live.rewrites.loadStarts();
    if (load != null) {
      files.forEach(sourceAndTarget -> load.committing(sourceAndTarget.getSecond().getName()));
    }
  }

  /**
   * Does its work for the first of a load's families. HBase has moved the loader's files by now and
   * may not give them back, so only a ledger that cannot be written fails the load.
   */
  private Attempt prepareCommit() throws IOException {
    Attempt attempt;
    synchronized (this) {
      attempt =
          attempts.computeIfAbsent(
              Thread.currentThread(),
              forgotten -> new Attempt(new ArrayList<>(live.families.names())));
      if (attempt.stamp >= 0) {
        return attempt;
      }
      // Like a write, so that the build of an index that starts now waits for the files.
      attempt.stamp = live.clock.begin();
    }
    List<LiveIndex> indexes = affected(attempt.families);
    if (indexes.isEmpty()) {
      return attempt;
    }
    // Already done, unless the load was slow to get here or an index has just started.
    uncover();
    Futures.sleep(millisUntilSafe(indexes));
    try {
      // A write between this reading and the commit would leave entries that nothing lists.
      writes.pause();
      attempt.load = new Load(live, indexes);
    } catch (IOException e) {
      lostTrack = true;
    }
    return attempt;
  }

  /** The load is over, whether it committed all, some or none of its files. */
  public void end() {
    Attempt attempt = attempts.get(Thread.currentThread());
    if (attempt == null) {
      return;
    }
    boolean tracked = attempt.load == null;
    try {
      if (attempt.load != null) {
        tracked = attempt.load.findFiles(live.region.getStores());
        committed.add(attempt.load);
      }
    } finally {
      if (!tracked) {
        lostTrack = true;
      }
      writes.resume();
      live.clock.finish(attempt.stamp);
      attempts.remove(Thread.currentThread());
      job.wake();
    }
  }

  /** Lets go of the scanners and files of loads that are not yet indexed. */
  public void stop() throws IOException {
    job.stop();
    for (Load load = committed.poll(); load != null; load = committed.poll()) {
      load.close();
    }
  }

  private List<LiveIndex> affected(List<byte[]> families) {
    List<LiveIndex> affected = new ArrayList<>(live.all());
    affected.removeIf(
        index ->
            !index.followsWrites()
                || families.stream().noneMatch(live.families.readBy(index.index)::contains));
    return affected;
  }

  private synchronized void uncover() throws IOException {
    turnedAwayAt = null;
    if (uncoveredAt == null || !live.isLoading()) {
      uncoveredAt = null;
      live.tenure.update(tenure -> tenure.setLoading(true));
      uncoveredAt = System.nanoTime();
    }
  }

  /** A local index needs no wait, because each reply says what it covers. */
  private synchronized long millisUntilSafe(List<LiveIndex> indexes) {
    if (uncoveredAt == null || !live.isLoading()) {
      return Format.LEASE_MILLIS;
    }
    return indexes.stream().allMatch(LiveIndex::isLocal)
        ? 0
        : Format.LEASE_MILLIS + 1 - Futures.millisSince(uncoveredAt);
  }

  private void awaitLeases(long millis) throws IOException {
    if (millis <= 0) {
      return;
    }
    if (!WAITERS.tryAcquire()) {
      synchronized (this) {
        turnedAwayAt = System.nanoTime();
      }
      throw new RegionTooBusyException(
          "Sidekey is preparing for this bulk load; try again shortly");
    }
    try {
      Futures.sleep(millis);
    } finally {
      WAITERS.release();
    }
  }

  private long run() throws IOException {
    // Kept until it succeeds, since the load cannot be read twice.
    Mender.apply(live.region, unapplied);
    unapplied = Collections.emptyList();
    Load load = committed.peek();
    if (load == null) {
      return coverIfIdle() ? Job.IDLE : POLL_MILLIS;
    }
    boolean wasLost = lostTrack;
    try {
      unapplied = wasLost ? unapplied : load.next();
    } catch (IOException | RuntimeException e) {
      lostTrack = true;
      throw e;
    }
    if (unapplied.isEmpty() && committed.remove(load)) {
      load.close();
    }
    return 0;
  }

  private synchronized boolean coverIfIdle() throws IOException {
    // HBase does not say when another coprocessor refuses a load.
    attempts
        .values()
        .removeIf(it -> it.stamp < 0 && Futures.millisSince(it.startedAt) > PATIENCE_MILLIS);
    if (!attempts.isEmpty()
        || !committed.isEmpty()
        || (turnedAwayAt != null && Futures.millisSince(turnedAwayAt) < PATIENCE_MILLIS)) {
      return false;
    }
    uncoveredAt = null;
    if (lostTrack) {
      lostTrack = false;
      live.tenure.abandon();
      takeOverAgain.run();
    } else if (live.tenure.recorded() != null) {
      live.tenure.update(tenure -> live.addCounts(tenure.setLoading(false)));
    }
    return true;
  }
}
