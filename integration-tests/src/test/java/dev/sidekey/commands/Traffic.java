package dev.sidekey.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.harness.Await;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.util.Bytes;

/** An application that goes on using a table. Closing it reports any of its failures. */
final class Traffic implements AutoCloseable {
  /** The writer leaves this merchant's rows alone, so their answer never changes. */
  private static final String STEADY = "m0";

  private static final Duration PACE = Duration.ofMillis(25);

  private final Connection connection;
  private final Orders orders;
  private final IndexedTable indexed;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> loops = new ArrayList<>();
  private final Lock writing = new ReentrantLock(true);
  private final Random random = new Random(1);
  private final AtomicLong writes = new AtomicLong();
  private volatile boolean stopped;

  Traffic(Connection connection, Orders orders) throws IOException {
    indexed = IndexedTable.open(connection, orders.name);
    this.connection = connection;
    this.orders = orders;
    repeat(this::write);
  }

  /** From now on, by_merchant must answer every query, and in full. */
  void alsoQuery() throws IOException {
    long expected = orders.scan("merchant", STEADY).size();
    repeat(
        () -> {
          assertThat(indexed.count(Query.where("merchant = ?", STEADY))).isEqualTo(expected);
          return null;
        });
  }

  /** Lets some more writes through, then holds them while indexes are compared with a scan. */
  void check(String... columns) throws IOException {
    long before = writes.get();
    Await.until(
        "more writes", () -> writes.get() > before + 5 || loops.stream().anyMatch(Future::isDone));
    writing.lock();
    try {
      for (String column : columns) {
        orders.assertAnswersAsAScan(column, column.charAt(0) + "1");
      }
    } finally {
      writing.unlock();
    }
  }

  private Void write() throws IOException {
    String key = Orders.key(10 * random.nextInt(Orders.ROWS / 10) + 1 + random.nextInt(3));
    writing.lock();
    try (var table = connection.getTable(orders.name)) {
      if (random.nextInt(5) == 0) {
        table.delete(new Delete(Bytes.toBytes(key)));
      } else {
        table.put(Orders.row(key, "m" + (1 + random.nextInt(2)), "s" + random.nextInt(2), 1));
      }
      writes.incrementAndGet();
    } finally {
      writing.unlock();
    }
    return null;
  }

  private void repeat(Callable<Void> step) {
    loops.add(
        threads.submit(
            () -> {
              while (!stopped) {
                step.call();
                Thread.sleep(PACE.toMillis());
              }
              return null;
            }));
  }

  @Override
  public void close() {
    stopped = true;
    threads.shutdown();
    try (indexed) {
      loops.forEach(loop -> assertThat(loop).succeedsWithin(Await.PATIENCE));
    }
  }
}
