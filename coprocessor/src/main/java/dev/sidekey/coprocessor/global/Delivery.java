package dev.sidekey.coprocessor.global;

import dev.sidekey.coprocessor.work.Futures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableFuture;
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
  private final long began = System.nanoTime();

  /** What the last round left undone. */
  private final Map<IndexTable, List<Mutation>> undone = new LinkedHashMap<>();

  private final Map<IndexTable, IOException> failures = new HashMap<>();

  Delivery(Carrier carrier, long deadlineMillis) {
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
    calls.forEach(this::collect);
  }

  private void collect(Future<Receipt> call, List<Lot> lots) {
    try {
      Receipt receipt = Futures.await(call, millisLeft());
      for (Lot lot : lots) {
        IOException failure = receipt.failureOf(lot.region());
        if (failure != null) {
          leaveUndone(lot.table, lot.changes, failure);
        }
      }
    } catch (IOException e) {
      call.cancel(false);
      // The call may have gone by way of another writer's table, whose failure need not be ours.
      IOException passing = e instanceof DoNotRetryIOException ? new IOException(e) : e;
      lots.forEach(lot -> leaveUndone(lot.table, lot.changes, passing));
    }
  }

  private void leaveUndone(IndexTable table, List<Mutation> changes, IOException failure) {
    undone.computeIfAbsent(table, it -> new ArrayList<>()).addAll(changes);
    failures.put(table, failure);
  }

  private long millisLeft() {
    return deadlineMillis - Futures.millisSince(began);
  }
}
