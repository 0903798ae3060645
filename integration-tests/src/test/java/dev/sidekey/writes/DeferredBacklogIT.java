package dev.sidekey.writes;

import static dev.sidekey.writes.BothScopes.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A deferred index whose table is offline for {@code -Dbacklog.rows} rows. */
@OnEmbeddedCluster
@Isolated("it measures the heap of the whole JVM")
final class DeferredBacklogIT {
  private static final int ROUNDS = 10;
  private static final int BATCH = 1_000;
  private static final int BATCHES_PER_ROUND =
      Integer.getInteger("backlog.rows", 30_000) / ROUNDS / BATCH;

  private int rows;

  @Test
  void writesGoOnAndTheIndexCatchesUp(EmbeddedCluster cluster, Tables tables) throws Exception {
    TableName name = tables.create("backlog", "d");
    tables.install(
        name,
        "{table: %s, fields: {a: d:a}, indexes: {by_a: {key: [a], writes: deferred}}}"
            .formatted(name));
    TableName index = tables.awaitReady(name).index("by_a").indexTable();
    try (Table table = cluster.connection().getTable(name);
        IndexedTable indexed = IndexedTable.open(cluster.connection(), name)) {
      for (int round = 0; round < 3; round++) {
        writeRound("online", table, tables);
      }
      tables.awaitDrained(name);
      int online = rows;
      tables.admin().disableTable(index);

      long firstHeap = writeRound("offline", table, tables);
      long lastHeap = firstHeap;
      for (int round = 1; round < ROUNDS; round++) {
        if (round == ROUNDS / 2) {
          tables.split(name, "8");
        }
        lastHeap = writeRound("offline", table, tables);
      }
      // A second region has a memstore of its own.
      assertThat(lastHeap - firstHeap).as("megabytes of growth").isLessThan(100);
      assertThat(tables.status(name).index("by_a").outboxDepth())
          .isGreaterThanOrEqualTo(rows - online);

      Query query = Query.where("a = '0'");
      assertThatIOException()
          .isThrownBy(() -> indexed.count(query.timeout(Duration.ofSeconds(1))))
          .withMessageContaining("by_a");
      Duration patience = Await.PATIENCE.multipliedBy(5);
      FutureTask<Long> waiting = new FutureTask<>(() -> indexed.count(query.timeout(patience)));
      new Thread(waiting).start();
      long start = System.nanoTime();
      tables.admin().enableTable(index);

      assertThat(waiting.get()).isEqualTo(rows / BATCH);
      System.out.printf("Caught up in %.1f s%n", (System.nanoTime() - start) / 1e9);
      assertThat(tables.awaitDrained(name).index("by_a").indexTable()).isEqualTo(index);
      assertThat(cluster.utility().countRows(index)).isEqualTo(rows);
    } finally {
      tables.drop(name);
    }
  }

  /** Writes, flushes, and returns the megabytes of heap that the whole cluster then holds. */
  private long writeRound(String state, Table table, Tables tables) throws IOException {
    long start = System.nanoTime();
    for (int batch = 0; batch < BATCHES_PER_ROUND; batch++) {
      table.put(
          IntStream.range(rows, rows + BATCH)
              .mapToObj(i -> put("%08x".formatted(Integer.reverse(i)), "d:a=" + i % BATCH))
              .toList());
      rows += BATCH;
    }
    double rate = BATCHES_PER_ROUND * BATCH * 1e9 / (System.nanoTime() - start);
    tables.flush(table.getName());
    ManagementFactory.getMemoryMXBean().gc();
    long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20;
    System.out.printf(
        "Index %s, %d rows: %.0f rows/s, %d MB of heap after GC%n", state, rows, rate, heap);
    return heap;
  }
}
