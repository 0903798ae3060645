package dev.sidekey.verify;

import static dev.sidekey.verify.Shop.put;
import static dev.sidekey.verify.Shop.row;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.FutureUtils;

/** Threads that keep changing the same few rows, back and forth between the same few values. */
final class Writers implements AutoCloseable {
  private static final int THREADS = 2;
  private static final int BATCH = 20;

  final AtomicLong writes = new AtomicLong();
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final List<Future<?>> running = new ArrayList<>();
  private volatile boolean stopped;

  /**
   * Writes the even rows below 400.
   *
   * @param uncertain whether to add cell TTLs and version deletes, which can leave leftovers
   */
  Writers(Connection connection, TableName name, boolean uncertain) {
    for (int seed = 0; seed < THREADS; seed++) {
      Random random = new Random(seed);
      running.add(
          threads.submit(
              () -> {
                try (Table table = connection.getTable(name)) {
                  while (!stopped) {
                    List<Mutation> batch = new ArrayList<>();
                    while (batch.size() < BATCH) {
                      batch.add(next(random, 2 * random.nextInt(200), uncertain));
                    }
                    table.batch(batch, new Object[BATCH]);
                    writes.addAndGet(BATCH);
                  }
                }
                return null;
              }));
    }
  }

  private static Mutation next(Random random, int row, boolean uncertain) {
    String value = "c" + random.nextInt(3);
    return switch (random.nextInt(uncertain ? 9 : 7)) {
      case 0 -> new Delete(row(row));
      case 1 -> put(row, "amount", value);
      case 2 -> Shop.tag(row, value);
      case 3 ->
          new Put(row(row)).addColumn(Shop.BRIEF, Bytes.toBytes("session"), Bytes.toBytes(value));
      case 7 -> put(row, "city", value).setTTL(random.nextInt(1, 500));
      case 8 -> new Delete(row(row)).addColumn(Shop.DATA, Bytes.toBytes("city"));
      default -> put(row, "city", value, "amount", "" + random.nextInt(3));
    };
  }

  @Override
  public void close() throws IOException {
    stopped = true;
    threads.shutdown();
    for (Future<?> writer : running) {
      FutureUtils.get(writer);
    }
  }
}
