package dev.sidekey.client.lease;

import dev.sidekey.client.IndexNotReadyException;
import dev.sidekey.client.region.Deadline;
import dev.sidekey.client.region.Store;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Definitions;
import dev.sidekey.format.proto.Lease;
import dev.sidekey.format.proto.LeaseRequest;
import dev.sidekey.format.proto.Reply;
import dev.sidekey.format.proto.Request;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a lease on one table. While queries come, a daemon thread renews it ahead of time and sends
 * their reports, so that a query makes no call of its own for either. Thread-safe.
 */
public final class Leases implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Leases.class);
  private static final Request REQUEST =
      Request.newBuilder().setLease(LeaseRequest.getDefaultInstance()).build();

  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(60);
  private static final long TICK_MILLIS = 200;

  /** How long one region gets to answer before another is asked. */
  private static final long PATIENCE_MILLIS = 1_000;

  private static final int IMPATIENT_TRIES = 3;
  private static final int MAX_TRIES = 20;

  private static final class Held {
    final View view;
    final long sent;
    final long nanos;

    Held(View view, long sent, long nanos) {
      this.view = view;
      this.sent = sent;
      this.nanos = nanos;
    }

    long age() {
      return System.nanoTime() - sent;
    }
  }

  private final TableName table;
  private final Function<Deadline, Store> stores;
  private final Reports reports = new Reports();
  private volatile @Nullable Held held;
  private volatile byte[] askAt = {0};
  private volatile long lastUse;
  private volatile boolean renewing;
  private volatile boolean closed;

  public Leases(TableName table, Function<Deadline, Store> stores) {
    this.table = table;
    this.stores = stores;
  }

  public Reports reports() {
    return reports;
  }

  /** What a query that starts now may rely on. */
  public View current(Deadline deadline) throws IOException {
    Held lease = held;
    if (closed || lease == null || lease.age() >= lease.nanos) {
      return fresh(deadline);
    }
    noteUse();
    return lease.view;
  }

  /** As {@link #current}, but asked for now. */
  public View fresh(Deadline deadline) throws IOException {
    if (closed) {
      throw new IllegalStateException("The IndexedTable of " + table + " is closed");
    }
    for (int tries = 0; tries < MAX_TRIES; tries++) {
      boolean patient = tries >= IMPATIENT_TRIES || deadline.remainingMillis() <= PATIENCE_MILLIS;
      try {
        Held lease = renew(patient ? deadline : Deadline.after(PATIENCE_MILLIS));
        if (lease.age() < lease.nanos) {
          noteUse();
          return lease.view;
        }
      } catch (DoNotRetryIOException | IndexNotReadyException e) {
        throw e;
      } catch (IOException e) {
        if (patient || Thread.currentThread().isInterrupted()) {
          throw e;
        }
        askElsewhere();
      }
    }
    throw new IOException(
        "Every lease on the indexes of " + table + " ran out before it arrived; try again later");
  }

  @Override
  public synchronized void close() {
    closed = true;
    notifyAll();
  }

  private Held renew(Deadline deadline) throws IOException {
    Store store = stores.apply(deadline);
    long sent = System.nanoTime();
    Lease lease;
    try {
      lease = ask(store, Collections.singletonList(askAt)).get(0).getLease();
      List<byte[]> closedRows = new ArrayList<>();
      for (int i = 0; i < lease.getClosedRowsCount(); i++) {
        byte[] row = lease.getClosedRows(i).toByteArray();
        closedRows.add(row.length == 0 ? new byte[] {0} : row);
      }
      if (!closedRows.isEmpty()) {
        ask(store, closedRows);
      }
    } catch (IndexNotReadyException e) {
      held = null;
      throw e;
    }
    Held last = held;
    View view = new View(table, last == null ? Definitions.NONE : last.view.definitions(), lease);
    Held next = new Held(view, sent, TimeUnit.MILLISECONDS.toNanos(lease.getRemainingMillis()));
    // If two threads race, either lease will do: each is judged by its own age.
    held = next;
    return next;
  }

  private static List<Reply> ask(Store store, List<byte[]> rows) throws IOException {
    return store.call(rows, Collections.nCopies(rows.size(), REQUEST));
  }

  /** Turns to another region, which may well be on another server. */
  private void askElsewhere() throws IOException {
    List<ByteRange> regions = stores.apply(Deadline.NONE).regions(ByteRange.ALL);
    byte[] failed = askAt;
    regions.removeIf(region -> region.contains(failed));
    if (!regions.isEmpty()) {
      askAt = regions.get(ThreadLocalRandom.current().nextInt(regions.size())).start();
    }
  }

  private void noteUse() {
    lastUse = System.nanoTime();
    if (!renewing) {
      startRenewing();
    }
  }

  private synchronized void startRenewing() {
    if (!renewing && !closed) {
      Thread thread = new Thread(this::keepFresh, "sidekey-lease-" + table);
      thread.setDaemon(true);
      thread.start();
      renewing = true;
    }
  }

  private void keepFresh() {
    try {
      boolean wanted;
      do {
        wanted = awaitTick();
        tick(wanted);
      } while (wanted);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      renewing = false;
    }
  }

  @SuppressWarnings("WaitNotInLoop") // An early tick does no harm.
  private synchronized boolean awaitTick() throws InterruptedException {
    if (!closed) {
      wait(TICK_MILLIS);
    }
    return !closed && System.nanoTime() - lastUse < IDLE_NANOS;
  }

  /** A failure here harms nobody: a query that finds no valid lease asks, and hears the cause. */
  private void tick(boolean wanted) {
    try {
      Held lease = held;
      if (wanted && lease != null && lease.age() > lease.nanos / 2) {
        renewAhead();
      }
      reports.send(stores.apply(Deadline.after(PATIENCE_MILLIS)));
    } catch (IOException | RuntimeException e) {
      LOG.debug("Background call to {} failed", table, e);
    }
  }

  private void renewAhead() throws IOException {
    try {
      renew(Deadline.after(PATIENCE_MILLIS));
    } catch (IOException e) {
      askElsewhere();
      throw e;
    }
  }
}
