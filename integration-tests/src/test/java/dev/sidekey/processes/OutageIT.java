package dev.sidekey.processes;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.harness.Await;
import dev.sidekey.harness.OnProcessCluster;
import dev.sidekey.harness.ProcessCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A server that dies, and an index table that is out of service. */
@OnProcessCluster
class OutageIT {
  private final ProcessCluster cluster;
  private final Tables tables;

  OutageIT(ProcessCluster cluster, Tables tables) {
    this.cluster = cluster;
    this.tables = tables;
  }

  @AfterEach
  void noServerAborted() {
    cluster.checkNoneCrashed();
  }

  @Test
  void aFullOutboxSurvivesAKill() throws Exception {
    try (Parts parts = new Parts(cluster, tables, false)) {
      parts.write(0, 6000, 0);
      tables.awaitDrained(parts.name);
      // Deletes add no entry, so they go through while their removals pile up.
      TableName index = tables.indexTable(parts.name, Parts.KEYS_ONLY);
      tables.admin().disableTable(index);
      for (int from = 0; from < 4000; from += 100) {
        parts.delete(from, from + 100);
      }
      assertThat(parts.outboxDepth()).isEqualTo(4000);

      killAndRestartAServerOf(parts);
      Await.await("the outbox to be replayed")
          .untilAsserted(() -> assertThat(parts.outboxDepth()).isEqualTo(4000));

      tables.admin().enableTable(index);
      parts.assertAnswersAreRight();
      parts.assertNoSurplusEntries();
    }
  }

  @Test
  void noAcknowledgedWriteIsMissingAfterAKillAmongWriters() throws Exception {
    ExecutorService pool = Executors.newCachedThreadPool();
    AtomicBoolean stop = new AtomicBoolean();
    try (Parts parts = new Parts(cluster, tables, true)) {
      AtomicInteger batches = new AtomicInteger();
      List<Future<?>> writers = new ArrayList<>();
      for (int writer = 0; writer < 4; writer++) {
        int first = writer * 10_000;
        writers.add(
            pool.submit(
                () -> {
                  // Each batch moves half of the last one's rows and leaves the rest for good, so
                  // that no later write repairs an entry that the kill lost.
                  for (int batch = 0; batch < 999 && !stop.get(); batch++) {
                    parts.write(first + batch * 10, first + batch * 10 + 20, batch);
                    batches.incrementAndGet();
                  }
                  return null;
                }));
      }
      Await.until("writes to pile up", () -> batches.get() >= 100 && parts.outboxDepth() > 0);
      killAndRestartAServerOf(parts);
      stop.set(true);
      for (Future<?> writer : writers) {
        writer.get();
      }

      parts.assertAnswersAreRight();
      tables.awaitDrained(parts.name);
      parts.assertAnswersAreRight();
    } finally {
      pool.shutdownNow();
    }
  }

  @Test
  void writesThatNeedADisabledIndexFailAndStoreNothing() throws Exception {
    Configuration impatient = new Configuration(cluster.configuration());
    impatient.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 1);
    try (Parts parts = new Parts(cluster, tables, false);
        Connection connection = ConnectionFactory.createConnection(impatient);
        Table table = connection.getTable(parts.name)) {
      parts.write(0, 100, 0);
      TableName index = tables.indexTable(parts.name, Parts.KEYS_ONLY);
      tables.admin().disableTable(index);

      assertThatThrownBy(() -> table.put(Parts.put(100, 1)))
          .isInstanceOf(IOException.class)
          .hasMessageContaining(Parts.KEYS_ONLY);
      assertThatThrownBy(() -> table.put(List.of(Parts.put(1, 2), Parts.put(102, 2))))
          .isInstanceOf(IOException.class)
          .hasMessageContaining(Parts.KEYS_ONLY);
      table.put(
          new Put(toBytes(Parts.key(3)))
              .addColumn(Parts.FAMILY, toBytes("note"), toBytes("not indexed")));

      tables.admin().enableTable(index);
      parts.assertAnswersAreRight();
      parts.write(50, 150, 7);
      parts.assertAnswersAreRight();
    }
  }

  private void killAndRestartAServerOf(Parts parts) throws IOException {
    int server = cluster.serverNumber(tables.locate(parts.name, toBytes("3")).getServerName());
    cluster.kill(server);
    cluster.start(server);
    tables.awaitOnline(parts.name);
  }
}
