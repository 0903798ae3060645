package dev.sidekey.events;

import static dev.sidekey.events.Shop.COLOR;
import static dev.sidekey.events.Shop.D;
import static dev.sidekey.events.Shop.P;
import static dev.sidekey.events.Shop.PRICE;
import static dev.sidekey.events.Shop.cell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@OnEmbeddedCluster
@Execution(ExecutionMode.CONCURRENT)
class BulkLoadIT {

  @Test
  void aLoadOverExistingRowsCostsOnlyThoseRows(EmbeddedCluster cluster, Tables tables)
      throws Exception {
    try (Shop shop = UnseenChangesIT.settled(cluster, tables, "load")) {
      List<Put> many = new ArrayList<>();
      for (int i = 1_000; i < 3_000; i++) {
        many.add(new Put(Shop.row(i)).addColumn(D, COLOR, Bytes.toBytes("plain")));
      }
      shop.table.put(many);
      tables.awaitDrained(shop.name);
      List<Integer> before = shop.instances();
      TableName index = tables.indexTable(shop.name, "keys");
      long written = writes(cluster, index);

      shop.bulkLoad(
          List.of(
              cell(1, D, COLOR, "loaded"),
              cell(2, P, PRICE, "7"),
              cell(40, D, COLOR, "loaded"),
              cell(40, P, PRICE, "8"),
              cell(900, D, COLOR, "loaded"),
              new KeyValue(
                  Shop.row(3), D, null, System.currentTimeMillis(), KeyValue.Type.DeleteFamily)));
      assertThat(shop.scan())
          .contains("r00001 loaded 101", "r00040 loaded 8", "r00900 loaded null");
      assertThat(loadedRows(shop.table)).containsExactly("r00001", "r00040", "r00900");
      shop.assertRightUntilHealed(List.of());
      tables.awaitDrained(shop.name);

      assertThat(shop.instances()).isEqualTo(before);
      assertThat(loadedRows(shop.table)).containsExactly("r00001", "r00040", "r00900");
      assertThat(writes(cluster, index) - written).isBetween(6L, 50L);
      assertThat(shop.indexRows("keys")).isEqualTo(shop.scan().size());
    }
  }

  /** Such a column is read a second time, from a store that by then holds the loaded file. */
  @Test
  void aLoadOverACellWithATtlRemovesItsEntries(EmbeddedCluster cluster, Tables tables)
      throws Exception {
    try (Shop shop = UnseenChangesIT.settled(cluster, tables, "ttl_load")) {
      byte[] added = Shop.row(900);
      shop.table.put(new Put(added).addColumn(D, COLOR, Bytes.toBytes("brief")).setTTL(86_400_000));
      long later = System.currentTimeMillis() + 1_000;

      shop.bulkLoad(List.of(new KeyValue(added, D, COLOR, later, Bytes.toBytes("loaded"))));

      tables.awaitReady(shop.name);
      Await.until("the old entry to go", () -> shop.indexRows("keys") == Shop.ROWS + 1);
      shop.assertRight();
    }
  }

  @Test
  void aLoadBesideWritesLeavesNothingStale(EmbeddedCluster cluster, Tables tables)
      throws Exception {
    ExecutorService writer = Executors.newSingleThreadExecutor();
    try (Shop shop = UnseenChangesIT.settled(cluster, tables, "busy_load")) {
      AtomicBoolean stop = new AtomicBoolean();
      Future<?> writing =
          writer.submit(
              () -> {
                try (Table table = cluster.connection().getTable(shop.name)) {
                  for (int i = 0; !stop.get(); i++) {
                    table.put(
                        new Put(Shop.row(i % Shop.ROWS))
                            .addColumn(P, PRICE, Bytes.toBytes(Integer.toString(i))));
                  }
                }
                return null;
              });
      shop.bulkLoad(everyRow("loaded"));
      stop.set(true);
      writing.get();
      shop.assertRightUntilHealed(List.of());
    } finally {
      writer.shutdown();
    }
  }

  @Test
  void aLoadThatIsCutShortIsFinishedByTheNextRegion(EmbeddedCluster cluster, Tables tables)
      throws Exception {
    try (Shop shop = UnseenChangesIT.settled(cluster, tables, "cut_load")) {
      List<Integer> before = shop.instances();
      TableName index = tables.indexTable(shop.name, "keys");
      // With an index offline the loaded rows cannot be refreshed before the split.
      tables.admin().disableTable(index);
      shop.bulkLoad(everyRow("loaded"));
      tables.split(shop.name, Shop.row(10));
      tables.move(shop.name, Shop.row(40));
      tables.admin().enableTable(index);
      shop.assertRightUntilHealed(List.of());
      assertThat(shop.instances()).isEqualTo(before);
    }
  }

  @Test
  void theHiddenFamilyCannotBeLoaded(EmbeddedCluster cluster, Tables tables) throws Exception {
    try (Shop shop = UnseenChangesIT.settled(cluster, tables, "hidden_load")) {
      List<Cell> cells = List.of(cell(1, Bytes.toBytes("_sidekey"), COLOR, "x"));
      assertThatThrownBy(() -> shop.bulkLoad(cells)).hasStackTraceContaining("belongs to Sidekey");
      shop.assertRight();
    }
  }

  private static List<Cell> everyRow(String color) {
    List<Cell> cells = new ArrayList<>();
    for (int i = 0; i < Shop.ROWS; i++) {
      cells.add(cell(i, D, COLOR, color));
    }
    return cells;
  }

  private static List<String> loadedRows(Table table) throws IOException {
    SingleColumnValueFilter filter =
        new SingleColumnValueFilter(D, COLOR, CompareOperator.EQUAL, Bytes.toBytes("loaded"));
    filter.setFilterIfMissing(true);
    List<String> rows = new ArrayList<>();
    try (ResultScanner scanner = table.getScanner(new Scan().setFilter(filter))) {
      for (Result row : scanner) {
        rows.add(Bytes.toString(row.getRow()));
      }
    }
    return rows;
  }

  private static long writes(EmbeddedCluster cluster, TableName table) {
    return cluster.utility().getMiniHBaseCluster().getRegions(table).stream()
        .mapToLong(HRegion::getWriteRequestsCount)
        .sum();
  }
}
