package dev.sidekey.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.IndexNotReadyException;
import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Row;
import dev.sidekey.client.Rows;
import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.BulkLoad;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** A small table with one index of each kind on d:color, and the means to hold them to a scan. */
final class Shop implements AutoCloseable {
  static final byte[] D = Bytes.toBytes("d");
  static final byte[] P = Bytes.toBytes("p");
  static final byte[] COLOR = Bytes.toBytes("color");
  static final byte[] PRICE = Bytes.toBytes("price");
  static final List<String> INDEXES = List.of("keys", "covering", "local", "deferred");
  static final int ROWS = 60;

  /** Refusals come so quickly that asking without a pause takes a whole core from the healing. */
  private static final long PACE_MILLIS = 20;

  private static final String SPEC =
      """
      table: %s
      fields:
        color: d:color
        price: {column: p:price, type: int, stored: text}
      indexes:
        keys: {key: [color]}
        covering: {key: [color], include: [price]}
        local: {key: [color], include: [price], scope: local}
        deferred: {key: [color], include: [price], writes: deferred}
      """;

  final Cluster cluster;
  final Tables tables;
  final TableName name;
  final Table table;

  /** Open throughout, so that it holds a lease from before each event. */
  final IndexedTable indexed;

  String specUri;

  Shop(Cluster cluster, Tables tables, TableName name) throws IOException {
    this.cluster = cluster;
    this.tables = tables;
    this.name = name;
    table = cluster.connection().getTable(name);
    indexed = IndexedTable.open(cluster.connection(), name);
  }

  /** Creates the table, with two regions, and waits for its indexes. */
  static Shop open(Cluster cluster, Tables tables, String stem) throws IOException {
    TableName name = create(tables, Tables.uniqueName(stem));
    String specUri = tables.install(name, spec(name));
    tables.awaitReady(name);
    Shop shop = new Shop(cluster, tables, name);
    shop.specUri = specUri;
    return shop;
  }

  static TableName create(Tables tables, TableName name) throws IOException {
    List<ColumnFamilyDescriptor> families =
        List.of(ColumnFamilyDescriptorBuilder.of(D), ColumnFamilyDescriptorBuilder.of(P));
    return tables.create(name, families, row(ROWS / 2));
  }

  static String spec(TableName name) {
    return SPEC.formatted(name);
  }

  static byte[] row(int number) {
    return Bytes.toBytes("r%05d".formatted(number));
  }

  /** Writes every row, with colors and prices that differ from one edition to the next. */
  void fill(int edition) throws IOException {
    fill(edition, Long.MAX_VALUE);
  }

  void fill(int edition, long timestamp) throws IOException {
    List<Put> puts = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      puts.add(
          new Put(row(i), timestamp)
              .addColumn(D, COLOR, Bytes.toBytes("c" + (i + edition * (i % 2)) % 5))
              .addColumn(P, PRICE, Bytes.toBytes(Integer.toString(100 * edition + i))));
    }
    table.put(puts);
  }

  void bulkLoad(List<Cell> cells) throws IOException {
    BulkLoad.run(cluster, cluster.configuration(), name, cells);
  }

  static Cell cell(int row, byte[] family, byte[] qualifier, String value) {
    return new KeyValue(
        row(row), family, qualifier, System.currentTimeMillis(), Bytes.toBytes(value));
  }

  void alterFamily(byte[] family, UnaryOperator<ColumnFamilyDescriptorBuilder> change)
      throws IOException {
    ColumnFamilyDescriptor before = tables.admin().getDescriptor(name).getColumnFamily(family);
    tables
        .admin()
        .modifyColumnFamily(
            name, change.apply(ColumnFamilyDescriptorBuilder.newBuilder(before)).build());
  }

  List<Integer> instances() throws IOException {
    return tables.awaitReady(name).indexes().stream().map(IndexStatus::instance).toList();
  }

  /** Every row with a color, as "row color price", in row order. */
  List<String> scan() throws IOException {
    List<String> rows = new ArrayList<>();
    try (ResultScanner scanner = table.getScanner(new Scan())) {
      for (Result row : scanner) {
        if (row.containsColumn(D, COLOR)) {
          rows.add(describe(row));
        }
      }
    }
    return rows;
  }

  List<String> query(String index) throws IOException {
    List<String> found = new ArrayList<>();
    Query query = Query.where("color >= ''").select("color", "price").useIndex(index);
    try (Rows rows = indexed.query(query)) {
      for (Row row = rows.next(); row != null; row = rows.next()) {
        found.add(describe(row.result()));
      }
    }
    found.sort(null);
    return found;
  }

  int indexRows(String index) throws IOException {
    int rows = 0;
    try (Table entries = cluster.connection().getTable(tables.indexTable(name, index));
        ResultScanner scanner = entries.getScanner(new Scan())) {
      while (scanner.next() != null) {
        rows++;
      }
    }
    return rows;
  }

  /** Every index answers, and as a scan does. */
  void assertRight() throws IOException {
    List<String> expected = scan();
    for (String index : INDEXES) {
      assertThat(query(index)).as("index %s of %s", index, name).isEqualTo(expected);
    }
  }

  /**
   * From the moment the table can be read until every index is ready again, with no command given,
   * asks each index over and over. Each answer must be right or a clear refusal.
   */
  void assertRightUntilHealed(List<Integer> mustGo) throws Exception {
    List<String> expected = scan();
    CompletableFuture<Void> healed =
        CompletableFuture.runAsync(
            () ->
                Await.until(
                    "new instances", () -> instances().stream().noneMatch(mustGo::contains)),
            task -> new Thread(task).start());
    do {
      for (String index : INDEXES) {
        try {
          assertThat(query(index)).as("index %s of %s", index, name).isEqualTo(expected);
        } catch (IndexNotReadyException refused) {
          // A table that is new to the ledger, such as a clone, has no index to name at first.
          assertThat(refused.getMessage())
              .containsAnyOf(index, name + " has no spec in force: Sidekey is still starting");
        }
      }
      Thread.sleep(PACE_MILLIS);
    } while (!healed.isDone());
    healed.get();
    Await.await("a lease on the new instances")
        .ignoreException(IndexNotReadyException.class)
        .until(
            () -> {
              assertRight(); // A refusal is waited out, but not a wrong answer.
              return true;
            });
  }

  private static String describe(Result row) {
    return String.join(
        " ",
        Bytes.toString(row.getRow()),
        Bytes.toString(row.getValue(D, COLOR)),
        Bytes.toString(row.getValue(P, PRICE)));
  }

  @Override
  public void close() throws IOException {
    indexed.close();
    table.close();
    tables.drop(name);
  }
}
