package dev.sidekey.coprocessor.global;

import dev.sidekey.coprocessor.work.Futures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableFuture;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.Mutation;

/**
 * Gets changes stored in index tables, one call to each server. What a region does not take is
 * located again and sent again, until a deadline; a change that arrives twice does no harm.
 */
final class Delivery {
  private static final long FIRST_PAUSE_MILLIS = 10;
  private static final long LONGEST_PAUSE_MILLIS = 250;

  interface Carrier {
    /** Starts to take lots to their server, or returns a task that does when it is run. */
    Future<Receipt> carry(ServerName server, List<Lot> lots);
  }

  private final Carrier carrier;
  private final long deadlineMillis;
  private final Consumer<IndexTable> stored;
  private final long began = System.nanoTime();

  /** What the last round left undone. */
  private final Map<IndexTable, List<Mutation>> undone = new LinkedHashMap<>();

  private final Map<IndexTable, IOException> failures = new HashMap<>();

  /** The listener is told of each table as soon as it has all its changes. */
  Delivery(Carrier carrier, long deadlineMillis, Consumer<IndexTable> stored) {
    this.stored = stored;
    this.carrier = carrier;
    this.deadlineMillis = deadlineMillis;
  }

  /**
   * Takes each table's changes in key order.
   *
   * @return why tables did not take their changes; empty if all did
   */
  Map<IndexTable, IOException> run(Map<IndexTable, List<Mutation>> changes) {
    round(changes, false);
    for (long pause = FIRST_PAUSE_MILLIS; isWorthAnotherRound() && rest(pause); pause *= 2) {
      Map<IndexTable, List<Mutation>> again = new LinkedHashMap<>(undone);
      again.values().forEach(it -> it.sort(IndexTable.KEY_ORDER));
      round(again, true);
    }
    return failures;
  }

  /** A round that had no time would only replace the cause of the failure with a timeout. */
  private boolean isWorthAnotherRound() {
    return !failures.isEmpty()
        && millisLeft() > 2 * LONGEST_PAUSE_MILLIS
        && failures.values().stream().noneMatch(DoNotRetryIOException.class::isInstance);
  }

  private static boolean rest(long millis) {
    try {
      Thread.sleep(Math.min(millis, LONGEST_PAUSE_MILLIS));
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void round(Map<IndexTable, List<Mutation>> changes, boolean afresh) {
    undone.clear();
    failures.clear();
    Map<ServerName, List<Lot>> byServer = new HashMap<>();
    changes.forEach(
        (table, ofTable) -> {
          try {
            for (Lot lot : table.divide(ofTable, afresh, millisLeft())) {
              byServer
                  .computeIfAbsent(lot.location.getServerName(), it -> new ArrayList<>())
                  .add(lot);
            }
          } catch (IOException e) {
            leaveUndone(table, ofTable, e);
          }
        });
    Map<Future<Receipt>, List<Lot>> calls = new HashMap<>();
    byServer.forEach((server, lots) -> calls.put(carrier.carry(server, lots), lots));
    for (Future<Receipt> call : calls.keySet()) {
      // Only now, so that it overlaps with the others.
      if (call instanceof RunnableFuture) {
        ((Runnable) call).run();
      }
    }
    Set<IndexTable> open = new HashSet<>(changes.keySet());
    collect(calls, open, Math.min(millisLeft(), GroupCommit.STALL_MILLIS / 2));
    collect(calls, open, millisLeft());
    calls.forEach(
        (call, lots) -> {
          call.cancel(false);
          IOException late = new IOException("no answer in " + deadlineMillis + " ms");
          lots.forEach(lot -> leaveUndone(lot.table, lot.changes, late));
        });
  }

  /** Takes out the calls that are answered in some time, and the tables that need no more. */
  private void collect(Map<Future<Receipt>, List<Lot>> calls, Set<IndexTable> open, long millis) {
    long start = System.nanoTime();
    calls
        .entrySet()
        .removeIf(it -> collect(it.getKey(), it.getValue(), millis - Futures.millisSince(start)));
    Set<IndexTable> done = new HashSet<>(open);
    done.removeAll(undone.keySet());
    calls.values().forEach(lots -> lots.forEach(lot -> done.remove(lot.table)));
    open.removeAll(done);
    done.forEach(stored);
  }

  /** False if the call is still under way. */
  private boolean collect(Future<Receipt> call, List<Lot> lots, long millis) {
    if (!Futures.isDoneWithin(call, millis)) {
      return false;
    }
    Receipt receipt;
    try {
      receipt = Futures.await(call, 0);
    } catch (IOException e) {
      receipt = Receipt.ofLost(lots, lots.get(0).table, e);
    }
    for (Lot lot : lots) {
      IOException failure = receipt.failureOf(lot.region());
      if (failure != null) {
        leaveUndone(lot.table, lot.changes, failure);
      }
    }
    return true;
  }

  private void leaveUndone(IndexTable table, List<Mutation> changes, IOException failure) {
    undone.computeIfAbsent(table, it -> new ArrayList<>()).addAll(changes);
    failures.put(table, failure);
  }

  private long millisLeft() {
    return deadlineMillis - Futures.millisSince(began);
  }
}
