package dev.sidekey.events;

import static dev.sidekey.events.Shop.D;
import static dev.sidekey.events.Shop.P;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.IndexNotReadyException;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import dev.sidekey.harness.Turn;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.regionserver.StoreFile;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an operator can do to a table that no write hook sees. The indexes heal by themselves. */
@OnEmbeddedCluster
@Execution(ExecutionMode.CONCURRENT)
@Order(Turn.FIRST)
class UnseenChangesIT {

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void truncate(boolean keepSplits, Cluster cluster, Tables tables) throws Exception {
    try (Shop shop = settled(cluster, tables, "truncate")) {
      List<Integer> before = shop.instances();
      tables.admin().disableTable(shop.name);
      tables.admin().truncateTable(shop.name, keepSplits);
      assertThat(shop.scan()).isEmpty();
      shop.assertRightUntilHealed(before);
      shop.fill(2);
      shop.assertRight();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void restoreSnapshot(boolean splitSince, Cluster cluster, Tables tables) throws Exception {
    try (Shop shop = settled(cluster, tables, "restore")) {
      Admin admin = tables.admin();
      List<String> then = shop.scan();
      List<Integer> before = shop.instances();
      admin.snapshot(shop.name + "_then", shop.name);
      shop.fill(2);
      if (splitSince) {
        tables.split(shop.name, Shop.row(10));
        tables.split(shop.name, Shop.row(40));
      }
      tables.awaitDrained(shop.name);
      shop.assertRight();

      admin.disableTable(shop.name);
      admin.restoreSnapshot(shop.name + "_then", false);
      admin.enableTable(shop.name);
      assertThat(shop.scan()).isEqualTo(then);
      shop.assertRightUntilHealed(before);
    }
  }

  @Test
  void aCloneGetsIndexesOfItsOwnEvenIfTheSpecFileIsGone(Cluster cluster, Tables tables)
      throws Exception {
    try (Shop original = settled(cluster, tables, "original")) {
      List<Integer> before = original.instances();
      cluster.fileSystem().delete(new Path(original.specUri), false);
      tables.admin().snapshot(original.name + "_copy", original.name);
      TableName name = Tables.uniqueName("clone");
      tables.admin().cloneSnapshot(original.name + "_copy", name);
      try (Shop clone = new Shop(cluster, tables, name)) {
        clone.assertRightUntilHealed(before);
        clone.fill(2);
        clone.assertRight();
        assertThat(clone.scan()).isNotEqualTo(original.scan());
      }
      original.assertRight();
      assertThat(original.instances()).isEqualTo(before);
    }
  }

  @Test
  void unsetAndSetAgain(Cluster cluster, Tables tables) throws Exception {
    try (Shop shop = settled(cluster, tables, "unset")) {
      List<Integer> before = shop.instances();
      tables.unset(shop.name);
      Await.await("the last lease to end")
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> shop.query("covering"))
                      .isInstanceOf(IndexNotReadyException.class));
      shop.fill(2);
      tables.installUri(shop.name, shop.specUri);
      shop.assertRightUntilHealed(before);
    }
  }

  @Test
  void ttlLoweredAndRaised(Cluster cluster, Tables tables) throws Exception {
    try (Shop shop = Shop.open(cluster, tables, "ttl")) {
      shop.fill(1, System.currentTimeMillis() - Duration.ofDays(29).toMillis());
      tables.awaitDrained(shop.name);
      shop.assertRight();

      List<Integer> before = shop.instances();
      shop.alterFamily(D, family -> family.setTimeToLive((int) Duration.ofDays(1).toSeconds()));
      // The reopen's flush keeps the cells: it is the closing region's, with the old TTL.
      assertThat(shop.scan()).isEmpty();
      shop.assertRightUntilHealed(before);

      before = shop.instances();
      shop.fill(2, System.currentTimeMillis() - Duration.ofHours(23).toMillis());
      shop.alterFamily(D, family -> family.setTimeToLive(HConstants.FOREVER));
      assertThat(shop.scan()).hasSize(Shop.ROWS);
      shop.assertRightUntilHealed(before);
    }
  }

  @Test
  void entriesBuiltOverOldCellsEndWithThem(Cluster cluster, Tables tables) throws Exception {
    Duration ttl = Duration.ofDays(30);
    for (int secondsLeft : List.of(20, 100)) {
      TableName name = Shop.create(tables, Tables.uniqueName("aging"));
      try (Shop shop = new Shop(cluster, tables, name)) {
        shop.alterFamily(D, family -> family.setTimeToLive((int) ttl.toSeconds()));
        shop.fill(1, System.currentTimeMillis() - ttl.minusSeconds(secondsLeft).toMillis());
        tables.install(name, Shop.spec(name));
        tables.awaitReady(name);
        List<String> built = shop.query("covering");
        // On a busy machine the cells may not outlast the build, which then shows nothing.
        if (shop.scan().size() == Shop.ROWS) {
          assertThat(built).hasSize(Shop.ROWS);
          Await.until("the cells to expire", () -> shop.scan().isEmpty());
          shop.assertRight();
          return;
        }
      }
    }
    throw new AssertionError("The cells always expired before the index was built");
  }

  @Test
  void versionsChangedAndAFamilyDropped(Cluster cluster, Tables tables) throws Exception {
    try (Shop shop = settled(cluster, tables, "families")) {
      List<Integer> before = shop.instances();
      shop.alterFamily(D, family -> family.setMaxVersions(3));
      shop.assertRightUntilHealed(before);

      before = List.of(tables.status(shop.name).index("covering").instance());
      tables.admin().deleteColumnFamily(shop.name, P);
      assertThat(shop.scan()).hasSize(Shop.ROWS).allMatch(row -> row.endsWith(" null"));
      shop.assertRightUntilHealed(before);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"drop", "truncate", "restore"})
  void anIndexTableIsChanged(String event, Cluster cluster, Tables tables) throws Exception {
    try (Shop shop = settled(cluster, tables, "index_" + event)) {
      Admin admin = tables.admin();
      TableName index = tables.indexTable(shop.name, "covering");
      int before = tables.status(shop.name).index("covering").instance();
      admin.snapshot(shop.name + "_index", index);
      shop.fill(2);
      tables.awaitDrained(shop.name);
      shop.assertRight();

      admin.disableTable(index);
      switch (event) {
        case "drop" -> admin.deleteTable(index);
        case "truncate" -> admin.truncateTable(index, true);
        default -> {
          admin.restoreSnapshot(shop.name + "_index", false);
          admin.enableTable(index);
        }
      }
      shop.assertRightUntilHealed(List.of(before));
      shop.fill(3);
      shop.assertRight();
    }
  }

  @Test
  void madeAgainFromItsOwnDescriptorWithMoreRegions(Cluster cluster, Tables tables)
      throws Exception {
    try (Shop shop = settled(cluster, tables, "refined")) {
      List<Integer> before = shop.instances();
      TableDescriptor descriptor = tables.admin().getDescriptor(shop.name);
      tables.admin().disableTable(shop.name);
      tables.admin().deleteTable(shop.name);
      tables
          .admin()
          .createTable(descriptor, new byte[][] {Shop.row(10), Shop.row(30), Shop.row(50)});
      shop.assertRightUntilHealed(before);
    }
  }

  @Test
  void droppedAndMadeAgain(Cluster cluster, Tables tables) throws Exception {
    try (Shop shop = settled(cluster, tables, "again")) {
      List<Integer> before = shop.instances();
      TableName oldIndex = tables.indexTable(shop.name, "covering");
      tables.admin().disableTable(shop.name);
      tables.admin().deleteTable(shop.name);
      Shop.create(tables, shop.name);
      shop.fill(2);
      tables.installUri(shop.name, shop.specUri);
      shop.assertRightUntilHealed(before);
      Await.until("the old index table to go", () -> !tables.admin().tableExists(oldIndex));
    }
  }

  @Test
  void whatChangesNothingCostsNoRebuild(Cluster cluster, Tables tables) throws Exception {
    try (Shop shop = settled(cluster, tables, "routine")) {
      List<Integer> before = shop.instances();
      TableName index = tables.indexTable(shop.name, "covering");
      for (TableName table : List.of(shop.name, index)) {
        tables.admin().disableTable(table);
        tables.admin().enableTable(table);
        tables.split(table, Shop.row(10));
        tables.merge(table, Shop.row(10));
        tables.move(table, Shop.row(0));
      }

      // A family that no index reads has the newest file, and is dropped.
      byte[] extra = Bytes.toBytes("x");
      tables.admin().addColumnFamily(shop.name, ColumnFamilyDescriptorBuilder.of(extra));
      shop.assertRight();
      tables.flush(shop.name);
      shop.table.put(new Put(Shop.row(1)).addColumn(extra, extra, extra));
      tables.admin().deleteColumnFamily(shop.name, extra);

      // A scanner keeps files that are compacted away, and the daughters refer to them.
      try (ResultScanner open = shop.table.getScanner(new Scan().setCaching(1))) {
        assertThat(open.next()).isNotNull();
        tables.admin().majorCompact(shop.name);
        Await.until(
            "the compaction",
            () ->
                ((EmbeddedCluster) cluster)
                    .utility().getMiniHBaseCluster().getRegions(shop.name).stream()
                        .filter(region -> region.getRegionInfo().isFirst())
                        .anyMatch(
                            region ->
                                region.getStore(D).getStorefiles().stream()
                                        .allMatch(StoreFile::isMajorCompactionResult)
                                    && region.getStore(D).getCompactedFilesCount() > 0));
        tables.split(shop.name, Shop.row(20));
      }
      shop.fill(2);
      shop.assertRight();
      assertThat(shop.instances()).isEqualTo(before);
    }
  }

  /** With confirmed entries, and a client that holds a lease on them. */
  static Shop settled(Cluster cluster, Tables tables, String stem) throws Exception {
    Shop shop = Shop.open(cluster, tables, stem);
    shop.fill(1);
    tables.awaitDrained(shop.name);
    shop.assertRight();
    return shop;
  }
}
