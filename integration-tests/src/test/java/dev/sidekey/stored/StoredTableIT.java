package dev.sidekey.stored;

import static dev.sidekey.stored.Orders.AT_FIRST;
import static dev.sidekey.stored.Orders.AT_LAST;
import static dev.sidekey.stored.Orders.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Explanation;
import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Rows;
import dev.sidekey.client.admin.IndexState;
import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.client.admin.TableStatus;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.LedgerLayout;
import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.Build;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.SideBySide;
import dev.sidekey.harness.Tables;
import dev.sidekey.model.StoredEntries;
import dev.sidekey.stored.Orders.Order;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

/**
 * Opens a table that was written in format 1, and uses its indexes as they are. With {@code
 * -Dsidekey.stored.rewrite=true} it first writes that table anew, which a released format must
 * never need.
 */
@OnEmbeddedCluster
class StoredTableIT {
  private static final String FILE = "integration-tests/src/test/resources/format-1.zip";

  private final EmbeddedCluster cluster;
  private final Tables tables;

  StoredTableIT(EmbeddedCluster cluster, Tables tables) {
    this.cluster = cluster;
    this.tables = tables;
  }

  @Test
  void opensWithNoRebuildAndDeliversItsOutbox() throws Exception {
    try (OutputStream out = cluster.fileSystem().create(new Path(Orders.JAR))) {
      Files.copy(Build.coprocessorJar(), out);
    }
    // Only a steward creates the ledger.
    TableName other = tables.create("beside_stored", "d");
    tables.install(other, "{table: %s, fields: {}, indexes: {}}".formatted(other));
    tables.awaitReady(other);
    Archive archive = new Archive(cluster, Build.file(FILE));
    if (Boolean.getBoolean("sidekey.stored.rewrite")) {
      Orders.write(cluster, tables);
      List<TableName> written = new ArrayList<>(tables.indexTables(TABLE));
      written.add(TABLE);
      archive.pack(written);
    }

    List<TableName> stored = archive.unpack();
    List<Instance> instances = instances();
    SideBySide.forEach(stored.stream().filter(it -> !it.equals(TABLE)).toList(), this::restore);
    List<String> covering = cells(tableOf(instances, "covering"));
    // Two cells for each entry, and the deletes have yet to arrive.
    assertThat(cells(tableOf(instances, "deferred"))).hasSize(2 * AT_FIRST.size());
    restore(TABLE);

    TableStatus status = tables.awaitReady(TABLE);
    assertThat(status.index("disabled").state()).isEqualTo(IndexState.DISABLED);
    awaitOneEntryForEachRow(status.index("deferred"));
    answersFromItsIndexes();
    assertThat(cluster.sidekey("verify", TABLE.getNameAsString()).orFail().out().lines())
        .filteredOn(line -> line.endsWith("no damage in 24 rows and 24 entries"))
        .hasSize(3);

    // A build would have made new instances, or written entries of the new epoch.
    assertThat(instances()).isEqualTo(instances);
    assertThat(cells(tableOf(instances, "covering"))).isEqualTo(covering);
    for (HRegion region : cluster.utility().getMiniHBaseCluster().getRegions(TABLE)) {
      long epoch = StoredEntries.tenure(cluster, region).getEpoch();
      assertThat(
              StoredEntries.cells(region, new Scan().addFamily(AnchorLayout.FAMILY).setRaw(true)))
          .filteredOn(
              cell -> AnchorLayout.kind(CellUtil.cloneQualifier(cell)) == AnchorLayout.ENTRY)
          .isNotEmpty()
          .allMatch(cell -> AnchorLayout.epochOfEntry(cell.getTimestamp()) < epoch);
    }

    takesNewWrites(status);
    SideBySide.forEach(List.of(TABLE, other), tables::drop);
    for (TableName table : stored) {
      tables.admin().deleteSnapshot(table.getNameAsString());
    }
  }

  private void answersFromItsIndexes() throws IOException {
    Query ofZoe = Query.where("merchant = 'ZOË'").select("amount").useIndex("covering");
    assertThat(answer(ofZoe, Order::changed).rowsFetched()).isZero();
    answer(
        Query.where("merchant = 'm1' AND amount < 5").useIndex("covering"),
        it -> it.merchant().equals("M1") && it.amount() < 5);
    answer(Query.where("amount >= -3").useIndex("deferred"), it -> it.amount() >= -3);
    answer(Query.where("tag = 'late'").useIndex("local"), Order::changed);
    answer(Query.where("tag = 't1'").useIndex("local"), it -> it.tag().equals("t1"));
  }

  /** A new write must outrank, and find, the entries that were stored. */
  private void takesNewWrites(TableStatus status) throws IOException {
    try (Table data = cluster.connection().getTable(TABLE)) {
      data.put(AT_LAST.stream().map(it -> new Order(it.number(), true).put()).toList());
    }
    awaitOneEntryForEachRow(status.index("covering"));
    awaitOneEntryForEachRow(status.index("deferred"));
    answer(Query.where("merchant = 'Zoë'").useIndex("covering"), it -> true);
    answer(Query.where("amount >= 1000").useIndex("deferred"), it -> true);
    answer(Query.where("tag = 'late'").useIndex("local"), it -> true);
  }

  /** Asserts that these rows come, each by one entry and none by a scan. */
  private Explanation answer(Query query, Predicate<Order> matches) throws IOException {
    try (IndexedTable orders = IndexedTable.open(cluster.connection(), TABLE);
        Rows rows = orders.query(query)) {
      List<String> found = new ArrayList<>();
      rows.forEach(row -> found.add(Bytes.toString(row.key())));
      Explanation explanation = rows.explanation();
      assertThat(found).isNotEmpty().containsExactlyInAnyOrderElementsOf(keys(matches));
      assertThat(explanation.entriesRead()).as("%s", explanation).isEqualTo(found.size());
      return explanation;
    }
  }

  private void restore(TableName table) throws IOException {
    tables.admin().cloneSnapshot(table.getNameAsString(), table);
  }

  /** The ready ones, as the ledger has them. */
  private List<Instance> instances() throws IOException {
    Get get = new Get(TABLE.getName()).addColumn(LedgerLayout.FAMILY, LedgerLayout.CATALOG);
    try (Table ledger = cluster.connection().getTable(LedgerLayout.TABLE)) {
      return Catalog.parseFrom(ledger.get(get).value()).getInstancesList().stream()
          .filter(instance -> instance.getPhase() == Instance.Phase.READY)
          .toList();
    }
  }

  private static TableName tableOf(List<Instance> instances, String index) {
    return instances.stream()
        .filter(instance -> instance.getName().equals(index))
        .map(instance -> TableName.valueOf(instance.getTable()))
        .findFirst()
        .orElseThrow();
  }

  /** The key and timestamp of each. */
  private List<String> cells(TableName table) throws IOException {
    List<String> cells = new ArrayList<>();
    try (Table entries = cluster.connection().getTable(table);
        var scanner = entries.getScanner(new Scan())) {
      for (var row : scanner) {
        for (Cell cell : row.rawCells()) {
          cells.add(CellUtil.getCellKeyAsString(cell).replaceFirst("/seqid=.*", ""));
        }
      }
    }
    return cells;
  }

  /** Unlike a query, this has no server deliver or mend anything. */
  private void awaitOneEntryForEachRow(IndexStatus index) {
    Await.await("the outbox of " + index.name() + " to be delivered")
        .untilAsserted(
            () ->
                assertThat(StoredEntries.keys(cluster, TABLE, index))
                    .map(key -> Bytes.toString(key.row()))
                    .containsExactlyInAnyOrderElementsOf(keys(it -> true)));
  }

  private static List<String> keys(Predicate<Order> matches) {
    return AT_LAST.stream().filter(matches).map(Order::key).toList();
  }
}
