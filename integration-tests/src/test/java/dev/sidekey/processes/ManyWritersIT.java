package dev.sidekey.processes;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.harness.OnProcessCluster;
import dev.sidekey.harness.ProcessCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;
import org.junit.jupiter.api.Test;

/** Far more writers than handlers, where a coprocessor that waits on another server deadlocks. */
@OnProcessCluster
class ManyWritersIT {
  private static final int WRITERS = 256;
  private static final int PUTS = Integer.getInteger("sidekey.puts", 40);

  /** A Get that takes this long is not waiting its turn: the handlers are stuck. */
  private static final int STUCK_MILLIS = 5_000;

  @Test
  void everyWriteCompletesAndOtherTablesAreServed(ProcessCluster cluster, Tables tables)
      throws Exception {
    TableName other = tables.create("bystander", List.of("d"), "5");
    ExecutorService pool = Executors.newFixedThreadPool(WRITERS);
    try (Parts parts = new Parts(cluster, tables, true);
        Table bystander =
            cluster
                .connection()
                .getTableBuilder(other, null)
                .setOperationTimeout(STUCK_MILLIS)
                .build()) {
      // Each server's handlers then need the other's.
      tables.spread(parts.name);
      tables.spread(other);
      for (int server = 0; server < 2; server++) {
        TableName index = tables.indexTables(parts.name).get(server);
        for (var region : tables.regions(index)) {
          tables.move(index, region.getStartKey(), cluster.serverName(server));
        }
      }

      CyclicBarrier start = new CyclicBarrier(WRITERS);
      List<Future<?>> writers = new ArrayList<>();
      for (int writer = 0; writer < WRITERS; writer++) {
        int first = writer * PUTS;
        writers.add(
            pool.submit(
                () -> {
                  start.await();
                  for (int put = 0; put < PUTS; put++) {
                    parts.write(first + put / 2, first + put); // An insert, then an update.
                  }
                  return null;
                }));
      }
      pool.shutdown();
      List<Long> millis = new ArrayList<>();
      do {
        millis.add(timeGet(bystander, "0"));
        millis.add(timeGet(bystander, "9"));
      } while (!pool.awaitTermination(20, TimeUnit.MILLISECONDS));
      for (Future<?> writer : writers) {
        writer.get();
      }
      millis.sort(null);
      System.out.printf(
          "%d Gets beside the writers: median %d ms, slowest %d ms%n",
          millis.size(), millis.get(millis.size() / 2), millis.get(millis.size() - 1));

      assertThat(millis).allMatch(time -> time < STUCK_MILLIS);
      parts.assertAnswersAreRight();
      parts.assertNoSurplusEntries();
      cluster.checkNoneCrashed();
    } finally {
      pool.shutdownNow();
      tables.drop(other);
    }
  }

  private static long timeGet(Table table, String row) throws IOException {
    long start = System.nanoTime();
    table.get(new Get(toBytes(row)));
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
  }
}
