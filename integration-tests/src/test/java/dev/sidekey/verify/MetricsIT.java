package dev.sidekey.verify;

import static dev.sidekey.verify.Shop.put;
import static dev.sidekey.verify.Shop.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.metrics.MetricRegistries;
import org.apache.hadoop.hbase.metrics.MetricRegistry;
import org.apache.hadoop.hbase.regionserver.Region.RowLock;
import org.junit.jupiter.api.Test;

@OnEmbeddedCluster
class MetricsIT {
  private static final int RATE = 400;
  private static final int ROWS = 2_000;

  @Test
  void aThrottledBuildAndItsWritesShowInJmx(EmbeddedCluster cluster, Tables tables)
      throws Exception {
    try (Shop shop = new Shop(cluster, tables, ROWS)) {
      long beforeInstall = System.nanoTime();
      installThrottled(cluster, tables, shop, shop.spec("plain", "deferred"));
      long notBefore = awaitFirstRows(shop, beforeInstall);
      assertThat(shop.gauge("plain", "regionsBuilding")).hasValue(1L);

      // Some of these rows are built already, and most are not.
      List<Delete> deletes = new ArrayList<>();
      IntStream.range(0, 100).forEach(i -> deletes.add(new Delete(row(20 * i + 1))));
      shop.table.delete(deletes);
      assertThat(shop.gauge("plain", "rowsBuilt").orElseThrow()).isLessThan(ROWS);
      Await.until(
          "the build",
          () -> {
            long built = shop.gauge("plain", "rowsBuilt").orElseThrow();
            double seconds = (System.nanoTime() - notBefore) / 1e9;
            // The throttle allows a burst, and counts a chunk once it is read.
            assertThat(built).isLessThanOrEqualTo((long) (RATE * (seconds + 1)));
            return shop.gauge("plain", "regionsBuilding").orElseThrow() == 0;
          });
      tables.awaitReady(shop.name);
      tables.awaitDrained(shop.name);
      for (String index : List.of("plain", "deferred")) {
        assertThat(shop.verifier.verify(index)).hasToString(index + ": 1900 rows, 1900 entries");
      }

      RowLock lock = shop.block("deferred", shop.key("deferred", "c0", 0));
      try {
        shop.table.put(List.of(put(0, "city", "x"), put(2, "city", "x")));
        // An export can fall between the write and the delivery of its removals.
        Await.await("a backlog in JMX")
            .pollInterval(Duration.ofMillis(500))
            .untilAsserted(() -> assertBacklogInJmx(shop));
      } finally {
        lock.release();
      }

      lock = shop.block("plain", shop.key("plain", "y", 3));
      try (Table once =
          cluster.connection().getTableBuilder(shop.name, null).setOperationTimeout(200).build()) {
        assertThatThrownBy(() -> once.put(put(3, "city", "y"))).isInstanceOf(IOException.class);
        Await.until("a retry", () -> shop.gauge("plain", "retries").orElseThrow() > 0);
      } finally {
        lock.release();
      }

      new IndexAdmin(cluster.connection()).disable(shop.name, "deferred");
      Await.until("its gauges to go", () -> shop.gauge("deferred", "retries").isEmpty());
      assertThat(shop.gauge("plain", "retries")).isPresent();
      MetricRegistry registry =
          MetricRegistries.global().getMetricRegistries().stream()
              .filter(it -> it.get(shop.name + ".plain.retries").isPresent())
              .findFirst()
              .orElseThrow();
      tables.unset(shop.name);
      assertThat(registry.getMetrics().keySet())
          .noneMatch(name -> name.startsWith(shop.name + "."));
    }
  }

  private static void assertBacklogInJmx(Shop shop) throws JMException {
    assertThat(jmx(shop, "deferred.outboxAgeMillis")).isPositive();
    assertThat(jmx(shop, "plain.entriesAdded")).isEqualTo(2);
    // Each row has an entry to add, to confirm and to remove.
    assertThat(jmx(shop, "deferred.outboxDepth")).isEqualTo(6);
    assertThat(jmx(shop, "plain.writeBatches")).isEqualTo(2);
    assertThat(jmx(shop, "plain.writeMicros")).isPositive();
    assertThat(jmx(shop, "plain.entriesRemoved")).isEqualTo(102);
    assertThat(jmx(shop, "deferred.rowsBuilt")).isBetween(1_900L, (long) ROWS);
    for (String metric : List.of("retries", "surplusEntriesMet", "regionsBuilding")) {
      assertThat(jmx(shop, "plain." + metric)).as(metric).isZero();
    }
  }

  private static void installThrottled(Cluster cluster, Tables tables, Shop shop, String spec)
      throws IOException {
    tables
        .admin()
        .modifyTable(
            TableDescriptorBuilder.newBuilder(tables.admin().getDescriptor(shop.name))
                .setCoprocessor(
                    CoprocessorDescriptorBuilder.newBuilder(Tables.OBSERVER)
                        .setJarPath(cluster.coprocessorJar())
                        .setProperty("spec", cluster.upload("spec.yaml", spec))
                        .setProperty("build_rate", "" + RATE)
                        .build())
                .build());
  }

  /** Returns the last time at which no row was built yet. */
  private static long awaitFirstRows(Shop shop, long beforeInstall) {
    AtomicLong none = new AtomicLong(beforeInstall);
    Await.until(
        "the build to start",
        () -> {
          long now = System.nanoTime();
          if (shop.gauge("plain", "rowsBuilt").orElse(0L) == 0) {
            none.set(now);
            return false;
          }
          return shop.gauge("deferred", "rowsBuilt").isPresent();
        });
    return none.get();
  }

  /** -1 until HBase has exported it, which it does every ten seconds. */
  private static long jmx(Shop shop, String metric) throws JMException {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    String bean =
        "Hadoop:service=*,name=RegionServer,sub=Coprocessor.Region.CP_" + Tables.OBSERVER + "*";
    for (ObjectName name : server.queryNames(new ObjectName(bean), null)) {
      for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
        if (attribute.getName().equals(shop.name + "." + metric)) {
          return (Long) server.getAttribute(name, attribute.getName());
        }
      }
    }
    return -1;
  }
}
