package dev.sidekey.events;

import static dev.sidekey.events.Shop.COLOR;
import static dev.sidekey.events.Shop.D;
import static dev.sidekey.events.Shop.P;
import static dev.sidekey.events.Shop.PRICE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import dev.sidekey.harness.Turn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Bad specs, bad values and bugs abort no server and lose no entry, and status names them. */
@OnEmbeddedCluster
@Order(Turn.FIRST)
class ContainedFailuresIT {

  @AfterEach
  void noServerHasAborted(EmbeddedCluster cluster) {
    assertThat(cluster.utility().getMiniHBaseCluster().getRegionServerThreads())
        .noneMatch(thread -> thread.getRegionServer().isAborted());
  }

  @Test
  void aMissingOrBrokenSpecLeavesTheLastGoodOneInForce(EmbeddedCluster cluster, Tables tables)
      throws Exception {
    TableName name = Shop.create(tables, Tables.uniqueName("specs"));
    try (Shop shop = new Shop(cluster, tables, name)) {
      tables.installUri(name, cluster.fileSystem().getUri() + "/nowhere.yaml");
      awaitStatus(shop, "nowhere.yaml", "FileNotFoundException");
      shop.fill(1);

      tables.install(name, Shop.spec(TableName.valueOf("another")));
      awaitStatus(shop, "it is for table another");

      String good = tables.install(name, Shop.spec(name));
      List<Integer> instances = shop.instances();
      cluster.fileSystem().delete(new org.apache.hadoop.fs.Path(good), false);
      tables.move(name, Shop.row(0));
      shop.assertRight();

      tables.install(name, Shop.spec(name).replace("include", "inclde"));
      awaitStatus(shop, "unknown key \"inclde\"");
      shop.fill(2);
      shop.assertRight();

      tables.installUri(name, good);
      assertThat(shop.instances()).isEqualTo(instances);
    }
  }

  @Test
  void oddWritesAreStoredOrRefusedClearly(EmbeddedCluster cluster, Tables tables) throws Exception {
    TableName name = Shop.create(tables, Tables.uniqueName("odd"));
    tables.install(name, Shop.spec(name) + "  by_price: {key: [price]}\n");
    tables.awaitReady(name);
    try (Shop shop = new Shop(cluster, tables, name)) {
      shop.fill(1);
      shop.table.put(new Put(Shop.row(7)).addColumn(P, PRICE, Bytes.toBytes("cheap")));
      assertThat(shop.scan()).anyMatch(row -> row.endsWith(" cheap"));
      shop.assertRight();
      awaitStatus(shop, "row r00007, field price: cheap");

      Put hidden = new Put(Shop.row(7)).addColumn(Bytes.toBytes("_sidekey"), COLOR, COLOR);
      assertThatThrownBy(() -> shop.table.put(hidden))
          .isInstanceOf(NoSuchColumnFamilyException.class)
          .hasMessageContaining("belongs to Sidekey");
    }
  }

  @Test
  void anExceptionInAnyHookIsContained(
      EmbeddedCluster cluster, Tables tables, @TempDir Path directory) throws Throwable {
    TableName name = Shop.create(tables, Tables.uniqueName("hooks"));
    tables
        .admin()
        .modifyTable(
            TableDescriptorBuilder.newBuilder(tables.admin().getDescriptor(name))
                .setCoprocessor(
                    CoprocessorDescriptorBuilder.newBuilder(Tables.OBSERVER)
                        .setJarPath(cluster.upload(FaultyJar.writeTo(directory)))
                        .setProperty("spec", cluster.upload("spec.yaml", Shop.spec(name)))
                        .build())
                .build());
    tables.awaitReady(name);
    try (Shop shop = new Shop(cluster, tables, name)) {
      // With every region on one server, a reopen does not end the server's record of the error.
      tables.move(name, Shop.row(0), tables.locate(name, Shop.row(40)).getServerName());
      List<Integer> instances = shop.instances();
      int edition = 0;
      for (Map.Entry<String, Executable> trigger : triggers(shop).entrySet()) {
        String hook = trigger.getKey();
        shop.fill(++edition);
        tables.awaitDrained(name);
        FaultyJar.plant(hook);
        trigger.getValue().execute();
        Await.until(hook + " to fail", () -> FaultyJar.hasFired(hook));
        // Sidekey's own writes pass the hooks too. A job that meets the fault quotes it in its own
        // words, after the hook has.
        awaitStatus(shop, " " + hook + ": NullPointerException");
        shop.assertRight();
      }
      assertThat(shop.instances()).isEqualTo(instances);
    }
  }

  private static Map<String, Executable> triggers(Shop shop) {
    byte[] row = Shop.row(1);
    Executable put = () -> shop.table.put(new Put(row).addColumn(D, COLOR, Bytes.toBytes("put")));
    Executable flush = () -> shop.tables.flush(shop.name);
    Executable compact =
        () -> {
          flush.execute();
          try {
            shop.tables.admin().majorCompact(shop.name);
          } catch (IOException refused) {
            assertThat(refused).hasMessageContaining("Sidekey failed in");
          }
        };
    Executable closeAndOpen =
        () -> {
          byte[] region = shop.tables.locate(shop.name, row).getRegion().getRegionName();
          shop.tables.admin().unassign(region);
          shop.tables.admin().assign(region);
        };
    Executable load = () -> shop.bulkLoad(List.of(Shop.cell(1, D, COLOR, "loaded")));

    Map<String, Executable> triggers = new LinkedHashMap<>();
    for (String hook :
        List.of("prePut", "preBatchMutate", "preWALAppend", "postBatchMutateIndispensably")) {
      triggers.put(hook, put);
    }
    triggers.put("preDelete", () -> shop.table.delete(new Delete(row)));
    for (String hook : List.of("preAppend", "postAppendBeforeWAL")) {
      triggers.put(hook, () -> shop.table.append(new Append(row).addColumn(D, COLOR, COLOR)));
    }
    for (String hook : List.of("preIncrement", "postIncrementBeforeWAL")) {
      triggers.put(hook, () -> shop.table.incrementColumnValue(row, D, Bytes.toBytes("n"), 1));
    }
    for (String hook : List.of("preGetOp", "postGetOp")) {
      triggers.put(hook, () -> shop.table.get(new Get(row)));
    }
    for (String hook : List.of("preScannerOpen", "postScannerOpen", "postScannerClose")) {
      triggers.put(hook, shop::scan);
    }
    for (String hook : List.of("preFlushScannerOpen", "preFlush", "postFlush")) {
      triggers.put(hook, flush);
    }
    for (String hook :
        List.of("preCompactSelection", "preCompactScannerOpen", "preCompact", "postCompact")) {
      triggers.put(hook, compact);
    }
    for (String hook : List.of("preClose", "postClose", "stop", "postOpen")) {
      triggers.put(hook, closeAndOpen);
    }
    for (String hook : List.of("preBulkLoadHFile", "preCommitStoreFile", "postBulkLoadHFile")) {
      triggers.put(hook, load);
    }
    return triggers;
  }

  private static void awaitStatus(Shop shop, String... causes) {
    Await.await("status to name the cause")
        .untilAsserted(
            () ->
                assertThat(shop.cluster.sidekey("status", shop.name.toString()).toString())
                    .contains(causes));
  }
}
