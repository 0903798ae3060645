package dev.sidekey.coprocessor.global;

import dev.sidekey.coprocessor.adapter.SharedSync;
import dev.sidekey.coprocessor.work.Futures;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.Put;
import org.jspecify.annotations.Nullable;

/**
 * Sends the entries that a server's writers are waiting for to one index table. Writers that arrive
 * while calls are in flight share the next one.
 */
public final class GroupCommit {
  /** A waiting writer holds a handler, and holds up its region's next flush. */
  public static final long DEADLINE_MILLIS = 3_000;

  /** The receiving handlers are few, and also serve hbase:meta. Fewer calls are fuller, too. */
  private static final int MAX_CALLS = 1;

  /** A call this old is taken to be waiting for a region, and no longer holds others back. */
  private static final long STALL_MILLIS = 1_000;

  /** While calls stall or fail, this many handlers keep trying and the rest stay free. */
  private static final int MAX_WAITERS_IN_TROUBLE = 4;

  private static final class Waiter {
    final List<Put> puts;
    final CompletableFuture<@Nullable Void> done = new CompletableFuture<>();

    Waiter(List<Put> puts) {
      this.puts = puts;
    }
  }

  private static final class Call {
    final long startedAt = System.nanoTime();
    final List<Waiter> waiters = new ArrayList<>();
    int unanswered;
  }

  private final AsyncTable<?> table;
  private final Deque<Waiter> queue = new ArrayDeque<>();
  private final List<Call> calls = new ArrayList<>();
  private int waiters;
  private @Nullable Throwable lastFailure;

  GroupCommit(AsyncTable<?> table) {
    this.table = table;
  }

  /** Completes when the puts are durable. Cancel it to give up. */
  public CompletableFuture<@Nullable Void> submit(List<Put> puts) {
    Waiter waiter = new Waiter(puts);
    synchronized (this) {
      if (waiters >= MAX_WAITERS_IN_TROUBLE && isInTrouble()) {
        waiter.done.completeExceptionally(new IOException("it is not answering", lastFailure));
        return waiter.done;
      }
      waiters++;
      queue.add(waiter);
    }
    dispatch();
    return waiter.done;
  }

  /** Whether there are writers waiting, and calls stall or fail. */
  public synchronized boolean isInTrouble() {
    return waiters > 0 && (lastFailure != null || stalledCalls() > 0);
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void dispatch() {
    Call call = nextCall();
    if (call == null) {
      return;
    }
    List<Put> puts = new ArrayList<>();
    call.waiters.forEach(waiter -> puts.addAll(waiter.puts));
    puts.forEach(put -> put.setPriority(SharedSync.PRIORITY));
    List<CompletableFuture<Void>> results;
    try {
      results = table.put(puts);
    } catch (RuntimeException e) {
      call.waiters.forEach(waiter -> answer(call, waiter, e));
      return;
    }
    int start = 0;
    for (Waiter waiter : call.waiters) {
      int end = start + waiter.puts.size();
      CompletableFuture.allOf(results.subList(start, end).toArray(new CompletableFuture<?>[0]))
          .whenComplete((none, failure) -> answer(call, waiter, failure));
      start = end;
    }
  }

  private synchronized @Nullable Call nextCall() {
    if (queue.isEmpty() || calls.size() - stalledCalls() >= MAX_CALLS) {
      return null;
    }
    Call call = new Call();
    for (Waiter waiter = queue.poll(); waiter != null; waiter = queue.poll()) {
      if (waiter.done.isCancelled()) {
        waiters--;
      } else {
        call.waiters.add(waiter);
      }
    }
    call.unanswered = call.waiters.size();
    return call.unanswered > 0 && calls.add(call) ? call : null;
  }

  private void answer(Call call, Waiter waiter, @Nullable Throwable failure) {
    boolean last;
    synchronized (this) {
      waiters--;
      lastFailure = failure;
      last = --call.unanswered == 0 && calls.remove(call);
    }
    if (failure == null) {
      waiter.done.complete(null);
    } else {
      waiter.done.completeExceptionally(failure);
    }
    if (last) {
      dispatch();
    }
  }

  private int stalledCalls() {
    int stalled = 0;
    for (Call call : calls) {
      stalled += Futures.millisSince(call.startedAt) > STALL_MILLIS ? 1 : 0;
    }
    return stalled;
  }
}
