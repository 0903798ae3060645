package dev.sidekey.coprocessor.global;

import dev.sidekey.coprocessor.work.Futures;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.ServerName;
import org.jspecify.annotations.Nullable;

/**
 * Sends the changes that a server's writers are waiting for. One call to each other server is in
 * flight, and writers that arrive meanwhile share the next. The receiving handlers are few and also
 * serve hbase:meta, and fewer calls are fuller.
 */
final class GroupCommit {
  /** A call this old is taken to be stuck, and no longer holds others back. */
  static final long STALL_MILLIS = 1_000;

  private static final class Waiter {
    final List<Lot> lots;
    final CompletableFuture<Receipt> done = new CompletableFuture<>();

    Waiter(List<Lot> lots) {
      this.lots = lots;
    }
  }

  /** The way to one server, while it has work. */
  private static final class Lane {
    final Deque<Waiter> queue = new ArrayDeque<>();
    @Nullable List<Waiter> inFlight;
    long sentAt;
  }

  private final Map<ServerName, Lane> lanes = new HashMap<>();

  /** Completes when a server has answered for lots that are all its own. Cancel it to give up. */
  CompletableFuture<Receipt> submit(ServerName server, List<Lot> lots) {
    Waiter waiter = new Waiter(lots);
    synchronized (this) {
      lanes.computeIfAbsent(server, name -> new Lane()).queue.add(waiter);
    }
    dispatch(server, null);
    return waiter.done;
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void dispatch(ServerName server, @Nullable List<Waiter> answered) {
    List<Waiter> call = nextCall(server, answered);
    if (call.isEmpty()) {
      return;
    }
    List<Lot> lots = new ArrayList<>();
    call.forEach(waiter -> lots.addAll(waiter.lots));
    IndexTable.shipUrgently(lots)
        .thenAccept(
            receipt -> {
              call.forEach(waiter -> waiter.done.complete(receipt));
              dispatch(server, call);
            });
  }

  @SuppressWarnings("ReferenceEquality")
  private synchronized List<Waiter> nextCall(ServerName server, @Nullable List<Waiter> answered) {
    List<Waiter> call = new ArrayList<>();
    Lane lane = lanes.get(server);
    if (lane == null
        || (lane.inFlight != null
            && lane.inFlight != answered
            && Futures.millisSince(lane.sentAt) <= STALL_MILLIS)) {
      return call;
    }
    long weight = 0;
    while (!lane.queue.isEmpty() && weight < Shipment.FULL_WEIGHT) {
      Waiter waiter = lane.queue.remove();
      if (!waiter.done.isCancelled()) {
        call.add(waiter);
        weight += waiter.lots.stream().mapToLong(lot -> lot.weight).sum();
      }
    }
    lane.inFlight = call;
    lane.sentAt = System.nanoTime();
    if (call.isEmpty()) {
      lanes.remove(server);
    }
    return call;
  }
}
