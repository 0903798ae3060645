package dev.sidekey.faults;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Rows;
import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.client.admin.TableStatus;
import dev.sidekey.client.admin.Verification;
import dev.sidekey.client.admin.Verifier;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.SideBySide;
import dev.sidekey.harness.Tables;
import dev.sidekey.model.StoredEntries;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.util.Bytes;

/** A table with each kind of index on d:a, covering d:c. It compacts only when it is told to. */
final class FourIndexes {
  static final byte[] D = toBytes("d");
  static final byte[] A = toBytes("a");
  static final byte[] C = toBytes("c");
  static final String KEYS = "keys";
  static final String COVERING = "covering";
  static final String LOCAL = "local";
  static final String DEFERRED = "deferred";
  static final List<String> ALL = List.of(KEYS, COVERING, LOCAL, DEFERRED);
  static final List<String> GLOBAL = List.of(KEYS, COVERING, DEFERRED);

  /** Those that answer while outboxes stand still. */
  static final List<String> SYNCHRONOUS = List.of(KEYS, COVERING, LOCAL);

  private static final String SPEC =
      """
      table: %s
      fields: {a: "d:a", c: "d:c"}
      indexes:
        keys: {key: [a]}
        covering: {key: [a], include: [c]}
        local: {key: [a], include: [c], scope: local}
        deferred: {key: [a], include: [c], writes: deferred}
      """;

  final TableName name;
  final Table table;
  final Tables tables;
  private final EmbeddedCluster cluster;
  private final IndexedTable indexed;

  FourIndexes(EmbeddedCluster cluster, String stem, String... splits) throws IOException {
    this.cluster = cluster;
    tables = new Tables(cluster);
    name = Tables.uniqueName(stem);
    TableDescriptor descriptor =
        TableDescriptorBuilder.newBuilder(name)
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of(D))
            .setCompactionEnabled(false)
            .build();
    tables.admin().createTable(descriptor, splits.length == 0 ? null : Bytes.toByteArrays(splits));
    tables.install(name, SPEC.formatted(name));
    tables.awaitReady(name);
    table = cluster.connection().getTable(name);
    indexed = IndexedTable.open(cluster.connection(), name);
  }

  static Put put(String row, String a, String c) {
    return new Put(toBytes(row)).addColumn(D, A, toBytes(a)).addColumn(D, C, toBytes(c));
  }

  static Put put(String row, long timestamp, String a) {
    return new Put(toBytes(row)).addColumn(D, A, timestamp, toBytes(a));
  }

  /** A write that no index looks at. */
  static Put note(String row) {
    return new Put(toBytes(row)).addColumn(D, toBytes("note"), D);
  }

  void write(String row, String a, String c) throws IOException {
    table.put(put(row, a, c));
  }

  /** What a Get shows in d:a. */
  String value(String row) throws IOException {
    return Bytes.toString(table.get(new Get(toBytes(row))).getValue(D, A));
  }

  List<HRegion> regions() {
    return regions(name);
  }

  /** The row's region. A write to it runs on the caller's thread, and nothing retries it. */
  HRegion region(String row) {
    return regions().stream()
        .filter(region -> region.getRegionInfo().containsRow(toBytes(row)))
        .findFirst()
        .orElseThrow();
  }

  List<HRegion> regionsOf(List<String> indexes) throws IOException {
    TableStatus status = tables.status(name);
    return indexes.stream().flatMap(it -> regions(status.index(it).indexTable()).stream()).toList();
  }

  void awaitDrained() throws IOException {
    tables.awaitDrained(name);
  }

  /** Waits until no range is left for queries to scan. */
  void awaitCovered() {
    Await.until(
        "every index to cover the table",
        () -> tables.awaitReady(name).indexes().stream().allMatch(it -> it.coverage() == 1));
  }

  /** The values under which an index holds a row. Unlike a query, this has nothing mended. */
  List<String> entries(String index, String row) throws IOException {
    IndexStatus status = tables.status(name).index(index);
    return StoredEntries.keys(cluster, name, status).stream()
        .filter(key -> row.equals(Bytes.toString(key.row())))
        .map(key -> Bytes.toString(key.value(0)))
        .toList();
  }

  void assertEntries(List<String> indexes, String row, String... values) throws IOException {
    for (String index : indexes) {
      assertThat(entries(index, row))
          .as("entries of %s in %s", row, index)
          .containsExactlyInAnyOrder(values);
    }
  }

  /** Flushes, and rewrites every store as one file, which purges its tombstones. */
  static void compact(List<HRegion> regions) throws IOException {
    for (HRegion region : regions) {
      // Either is skipped while another runs, and a region that has just opened does not compact.
      Await.until("a flush", () -> flush(region));
      for (HStore store : region.getStores()) {
        List<?> before = List.copyOf(store.getStorefiles());
        Await.until(
            "a major compaction of " + store,
            () -> {
              region.compact(true);
              return store.getStorefiles().stream().noneMatch(before::contains);
            });
        store.closeAndArchiveCompactedFiles();
      }
    }
  }

  static boolean flush(HRegion region) throws IOException {
    return region.flush(true).getResult() != HRegion.FlushResult.Result.CANNOT_FLUSH;
  }

  /** Every cell and tombstone of one family, or of all. */
  static List<Cell> rawCells(List<HRegion> regions, byte[]... families) throws IOException {
    List<Cell> cells = new ArrayList<>();
    for (HRegion region : regions) {
      Scan scan = new Scan().setRaw(true).readAllVersions();
      List.of(families).forEach(scan::addFamily);
      cells.addAll(StoredEntries.cells(region, scan));
    }
    return cells;
  }

  static boolean hasTombstones(List<HRegion> regions, byte[]... families) throws IOException {
    return rawCells(regions, families).stream().anyMatch(CellUtil::isDelete);
  }

  /** Asks for every entry, so a missing one shows, and so does one that is wrongly believed. */
  void assertAnswersAsAScan(List<String> indexes) throws IOException {
    List<String> expected = new ArrayList<>();
    try (ResultScanner scanner = table.getScanner(new Scan())) {
      for (Result row : scanner) {
        if (row.containsColumn(D, A)) {
          expected.add(describe(row));
        }
      }
    }
    assertThat(expected).isNotEmpty();
    for (String index : indexes) {
      assertThat(ask(index))
          .as("the answer of %s", index)
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  List<String> ask(String index) throws IOException {
    List<String> found = new ArrayList<>();
    try (Rows rows = indexed.query(Query.where("a >= ''").select("a", "c").useIndex(index))) {
      rows.forEach(row -> found.add(describe(row.result())));
    }
    return found;
  }

  /** Every index answers as a scan does and has no damage, and readers clear its leftovers. */
  void assertHealthy() throws Exception {
    assertAnswersAsAScan(ALL);
    awaitCovered();
    awaitDrained();
    Await.await("verify to find nothing")
        .pollInterval(Duration.ofMillis(300))
        .until(
            () -> {
              assertAnswersAsAScan(ALL);
              boolean clean = true;
              for (String index : ALL) {
                Verification result = new Verifier(cluster.connection(), name).verify(index);
                assertThat(result.foundDamage()).as("damage in %s", result).isFalse();
                clean &= result.findings().isEmpty() && !result.skippedUncovered();
              }
              return clean;
            });
  }

  void drop() throws Exception {
    indexed.close();
    table.close();
    // First, or its steward would make the index tables again.
    tables.admin().disableTable(name);
    SideBySide.forEach(tables.indexTables(name), tables::drop);
    tables.drop(name);
  }

  private List<HRegion> regions(TableName of) {
    return cluster.utility().getMiniHBaseCluster().getRegions(of);
  }

  private static String describe(Result row) {
    return "%s a=%s c=%s"
        .formatted(
            Bytes.toString(row.getRow()),
            Bytes.toString(row.getValue(D, A)),
            Bytes.toString(row.getValue(D, C)));
  }
}
