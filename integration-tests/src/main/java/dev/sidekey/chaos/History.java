package dev.sidekey.chaos;

import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What writers began and what was acknowledged. Times are microseconds on this process's own clock,
 * and no two are equal.
 */
final class History {
  private final long started = System.nanoTime();
  private final AtomicLong lastTime = new AtomicLong();
  private final Map<Integer, RowHistory> rows = new ConcurrentHashMap<>();

  /** When each query that is yet to be judged began. */
  private final NavigableSet<Long> queries = new TreeSet<>();

  static String format(long time) {
    return "%.6f".formatted(time / 1e6);
  }

  long now() {
    long micros = (System.nanoTime() - started) / 1_000;
    return lastTime.updateAndGet(last -> Math.max(last + 1, micros));
  }

  /** To be called before the write is sent. A growth is ranked at the value that it must pass. */
  Write begin(int row, long rank, Map<Column, Long> values) {
    Column first = values.keySet().iterator().next();
    RowHistory past = rows.getOrDefault(row, new RowHistory());
    long known = past.possible(first, Write.NEVER, 0).get(0).value(first);
    Write write = new Write(row, values.containsValue(Write.GROWN) ? known : rank, values, now());
    add(write);
    return write;
  }

  void acknowledge(Write write) {
    write.acknowledged = now();
  }

  /**
   * Acknowledges an increment or append, whose result is both its value and its rank. A result that
   * is no growth tells nothing: HBase answers so when it is sent one again after a crash.
   */
  void acknowledge(Write growth, Column column, long result) {
    if (result <= growth.rank) {
      return;
    }
    Write known = new Write(growth.row, result, Map.of(column, result), growth.begun);
    known.acknowledged = now();
    add(known);
    acknowledge(growth);
  }

  /** Returns the time, and keeps all that a query begun then might see. */
  synchronized long beginQuery() {
    long now = now();
    queries.add(now);
    return now;
  }

  synchronized void endQuery(long begun) {
    queries.remove(begun);
  }

  Map<Integer, RowHistory> rows() {
    return rows;
  }

  private void add(Write write) {
    rows.computeIfAbsent(write.row, row -> new RowHistory()).add(write, horizon());
  }

  private synchronized long horizon() {
    return queries.isEmpty() ? now() : queries.first();
  }
}
