package dev.sidekey.coprocessor.ledger;

import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.coprocessor.work.Job;
import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.format.proto.Instance;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** A server's latest view of one table's ledger row, polled once for all that table's regions. */
public final class LedgerWatch {
  private static final long POLL_MILLIS = 500;
  private static final long EAGER_POLL_MILLIS = 100;

  /** A view, and a time at which it was still true. */
  public static final class Reading {
    public final LedgerView view;
    final long startedAt;

    Reading(LedgerView view, long startedAt) {
      this.view = view;
      this.startedAt = startedAt;
    }

    public long ageMillis() {
      return Futures.millisSince(startedAt);
    }
  }

  private final Ledger ledger;
  private final Job poll;
  private final Set<Job> listeners = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Reading latest;

  public LedgerWatch(Ledger ledger, ScheduledExecutorService threads, Trouble trouble) {
    this.ledger = ledger;
    poll = new Job(threads, this::poll, failure -> trouble.record("reading the ledger", failure));
  }

  public Ledger ledger() {
    return ledger;
  }

  public @Nullable Reading latest() {
    return latest;
  }

  /** Wakes the job whenever the view changes. */
  public void listen(Job job) {
    listeners.add(job);
    poll.wakeWithin(EAGER_POLL_MILLIS);
  }

  public void unlisten(Job job) {
    listeners.remove(job);
  }

  /** Looks again soon, after a change of our own. */
  public void hurry() {
    poll.wake();
  }

  public void stop() {
    poll.stop();
  }

  /** A view that has every change made before this call. */
  public LedgerView now() throws IOException {
    return since(System.nanoTime());
  }

  /** A view that has every change made before a {@link System#nanoTime}. */
  public LedgerView since(long time) throws IOException {
    Reading known = latest;
    if (known != null && known.startedAt - time > 0) {
      return known.view;
    }
    long startedAt = System.nanoTime();
    LedgerView view = ledger.read(known == null ? null : known.view);
    publish(new Reading(view, startedAt));
    return view;
  }

  private synchronized void publish(Reading reading) {
    Reading before = latest;
    if (before == null || reading.startedAt - before.startedAt > 0) {
      latest = reading;
      if (before == null || !before.view.equals(reading.view)) {
        listeners.forEach(Job::wake);
      }
    }
  }

  private long poll() throws IOException {
    if (listeners.isEmpty()) {
      return Job.IDLE;
    }
    boolean starting =
        now().catalog().getInstancesList().stream()
            .anyMatch(instance -> instance.getPhase() == Instance.Phase.CREATING);
    return starting ? EAGER_POLL_MILLIS : POLL_MILLIS;
  }
}
