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
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Consistency;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.StoreFile;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** HBase's optional table features: each works with indexes, or is refused with the reason. */
@OnEmbeddedCluster
@Execution(ExecutionMode.CONCURRENT)
class TableFeaturesIT {

  @Test
  void mobFamiliesAreIndexedByTheirValues(Cluster cluster, Tables tables) throws Exception {
    TableName name = Shop.create(tables, Tables.uniqueName("mob"));
    try (Shop shop = new Shop(cluster, tables, name)) {
      shop.alterFamily(D, family -> family.setMobEnabled(true).setMobThreshold(0));
      shop.alterFamily(P, family -> family.setMobEnabled(true).setMobThreshold(0));
      shop.fill(1);
      tables.flush(name);
      tables.install(name, Shop.spec(name));
      tables.awaitReady(name);
      shop.assertRight();

      shop.fill(2);
      tables.flush(name);
      shop.table.delete(new Delete(Shop.row(3)));
      shop.table.delete(new Delete(Shop.row(4)).addFamily(P));
      tables.awaitDrained(name);
      assertThat(shop.indexRows("covering")).isEqualTo(Shop.ROWS - 1);
      shop.assertRight();
    }
  }

  @Test
  void secondaryReplicasServeReadsAndHideTheHiddenFamily(Cluster cluster, Tables tables)
      throws Exception {
    TableName name = Shop.create(tables, Tables.uniqueName("replicas"));
    tables
        .admin()
        .modifyTable(
            TableDescriptorBuilder.newBuilder(tables.admin().getDescriptor(name))
                .setRegionReplication(2)
                .build());
    tables.install(name, Shop.spec(name));
    try (Shop shop = new Shop(cluster, tables, name)) {
      List<Integer> instances = shop.instances();
      shop.fill(1);
      shop.assertRight();
      // Secondaries find the primaries' files as they open.
      tables.admin().disableTable(name);
      tables.admin().enableTable(name);

      Scan raw = new Scan().setRaw(true).setConsistency(Consistency.TIMELINE).setReplicaId(1);
      int rows = 0;
      try (ResultScanner scanner = shop.table.getScanner(raw)) {
        for (Result row : scanner) {
          rows++;
          assertThat(row.isStale()).isTrue();
          for (Cell cell : row.rawCells()) {
            assertThat(Bytes.toString(CellUtil.cloneFamily(cell))).isIn("d", "p");
          }
        }
      }
      assertThat(rows).isEqualTo(Shop.ROWS);
      shop.fill(2);
      shop.assertRight();
      assertThat(shop.instances()).isEqualTo(instances);
    }
  }

  @Test
  void anIndexTableIsPreSplitLikeItsData(Cluster cluster, Tables tables) throws Exception {
    TableName name = Shop.create(tables, Tables.uniqueName("presplit"));
    try (Shop shop = new Shop(cluster, tables, name)) {
      List<Put> puts = new ArrayList<>();
      for (int row = 0; row < 200; row++) {
        puts.add(new Put(Shop.row(row)).addColumn(D, Shop.COLOR, Bytes.toBytes("c" + row % 7)));
      }
      shop.table.put(puts);
      tables.install(name, Shop.spec(name));
      tables.awaitReady(name);
      assertThat(tables.regions(tables.indexTable(name, "keys"))).hasSize(2);
      shop.assertRight();
    }
  }

  @Test
  void aRemovedLocalEntryStaysRemovedThroughACompactionUnderAnOpenScanner(
      Cluster cluster, Tables tables) throws Exception {
    try (Shop shop = UnseenChangesIT.settled(cluster, tables, "scanner");
        ResultScanner open = shop.table.getScanner(new Scan().setCaching(1))) {
      assertThat(open.next()).isNotNull();
      shop.fill(2);
      tables.flush(shop.name);
      HStore hidden =
          ((EmbeddedCluster) cluster)
              .utility().getMiniHBaseCluster().getRegions(shop.name).stream()
                  .filter(region -> region.getRegionInfo().isFirst())
                  .findFirst()
                  .orElseThrow()
                  .getStore(Bytes.toBytes("_sidekey"));
      tables.admin().majorCompact(shop.name);
      Await.until(
          "the compaction",
          () -> hidden.getStorefiles().stream().allMatch(StoreFile::isMajorCompactionResult));
      shop.assertRight();
    }
  }

  @Test
  void newVersionBehaviorIsRefusedAtInstallAndLater(Cluster cluster, Tables tables)
      throws Exception {
    TableName name = Shop.create(tables, Tables.uniqueName("versions"));
    try (Shop shop = new Shop(cluster, tables, name)) {
      shop.alterFamily(D, family -> family.setNewVersionBehavior(true));
      tables.install(name, Shop.spec(name));
      assertThatThrownBy(() -> tables.awaitReady(name))
          .hasMessageContaining("NEW_VERSION_BEHAVIOR");
      shop.fill(1);

      shop.alterFamily(D, family -> family.setNewVersionBehavior(false));
      Await.until("the spec to be accepted", () -> tables.status(name).isReady());
      shop.assertRight();

      shop.alterFamily(D, family -> family.setNewVersionBehavior(true));
      shop.fill(2);
      assertThatThrownBy(() -> shop.query("covering")).isInstanceOf(IndexNotReadyException.class);
      Await.await("the steward to give the reason")
          .untilAsserted(
              () -> assertThat(tables.status(name).specError()).contains("NEW_VERSION_BEHAVIOR"));
    }
  }
}
