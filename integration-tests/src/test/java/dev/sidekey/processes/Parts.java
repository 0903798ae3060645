package dev.sidekey.processes;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Row;
import dev.sidekey.client.Rows;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** A table of four regions that is indexed by bin, and a record of the writes it acknowledged. */
final class Parts implements AutoCloseable {
  static final byte[] FAMILY = toBytes("d");
  static final String KEYS_ONLY = "by_bin";
  static final String COVERING = "by_shelf";

  private static final int BINS = 20;

  final TableName name;
  private final Connection connection;
  private final Tables tables;
  private final boolean covering;
  private final Map<String, Integer> acknowledged = new ConcurrentHashMap<>();

  /** With {@code covering}, it has a second index that includes a column. */
  Parts(Cluster cluster, Tables tables, boolean covering) throws IOException {
    this.connection = cluster.connection();
    this.tables = tables;
    this.covering = covering;
    name = tables.create("parts", List.of("d"), "2", "5", "7");
    tables.install(
        name,
        """
        table: %s
        fields: {bin: "d:bin", shelf: "d:shelf", count: "d:count"}
        indexes:
          by_bin: {key: [bin]}
          %s
        """
            .formatted(name, covering ? "by_shelf: {key: [shelf], include: [count]}" : ""));
    tables.awaitReady(name);
  }

  /** Neighbouring parts are in different regions. */
  static String key(int part) {
    return new StringBuilder(Integer.toString(part)).reverse().toString();
  }

  /** Every column follows from the count, so one number says what a row should hold. */
  static Put put(int part, int count) {
    return new Put(toBytes(key(part)))
        .addColumn(FAMILY, toBytes("bin"), toBytes(place(count)))
        .addColumn(FAMILY, toBytes("shelf"), toBytes(place(count)))
        .addColumn(FAMILY, toBytes("count"), toBytes(Integer.toString(count)));
  }

  private static String place(int count) {
    return "place " + count % BINS;
  }

  /** Writes one part with a single put. */
  void write(int part, int count) throws IOException {
    try (Table table = connection.getTable(name)) {
      table.put(put(part, count));
    }
    acknowledged.put(key(part), count);
  }

  /** Writes the parts of a range in one batch. */
  void write(int from, int to, int firstCount) throws IOException {
    List<Put> puts = new ArrayList<>();
    for (int part = from; part < to; part++) {
      puts.add(put(part, firstCount + part));
    }
    try (Table table = connection.getTable(name)) {
      table.put(puts);
    }
    for (int part = from; part < to; part++) {
      acknowledged.put(key(part), firstCount + part);
    }
  }

  void delete(int from, int to) throws IOException {
    List<Delete> deletes = new ArrayList<>();
    for (int part = from; part < to; part++) {
      deletes.add(new Delete(toBytes(key(part))));
      acknowledged.remove(key(part));
    }
    try (Table table = connection.getTable(name)) {
      table.delete(deletes);
    }
  }

  long outboxDepth() throws IOException {
    return tables.status(name).index(KEYS_ONLY).outboxDepth();
  }

  /** The table, and each index's answers, hold exactly what was acknowledged. */
  void assertAnswersAreRight() throws IOException {
    Map<String, Integer> stored = new TreeMap<>();
    for (Result row : scan(name)) {
      stored.put(Bytes.toString(row.getRow()), count(row));
    }
    assertThat(stored).as("the table").isEqualTo(acknowledged);
    try (IndexedTable indexed = IndexedTable.open(connection, name)) {
      for (String field : covering ? List.of("bin", "shelf") : List.of("bin")) {
        assertThat(askEveryPlace(indexed, field)).as("by " + field).isEqualTo(acknowledged);
      }
    }
  }

  private static Map<String, Integer> askEveryPlace(IndexedTable indexed, String field)
      throws IOException {
    Map<String, Integer> found = new TreeMap<>();
    for (int bin = 0; bin < BINS; bin++) {
      try (Rows rows = indexed.query(Query.where(field + " = ?", place(bin)).select("count"))) {
        for (Row row : rows) {
          int count = count(row.result());
          assertThat(place(count)).isEqualTo(place(bin));
          assertThat(found.put(Bytes.toString(row.key()), count)).as("a repeated row").isNull();
        }
      }
    }
    return found;
  }

  /** Once the outbox is empty, the keys-only index has one entry for each row. */
  void assertNoSurplusEntries() throws IOException {
    tables.awaitDrained(name);
    assertThat(scan(tables.indexTable(name, KEYS_ONLY)).size()).isEqualTo(acknowledged.size());
  }

  private static int count(Result row) {
    return Integer.parseInt(Bytes.toString(row.getValue(FAMILY, toBytes("count"))));
  }

  private List<Result> scan(TableName scanned) throws IOException {
    List<Result> results = new ArrayList<>();
    try (Table table = connection.getTable(scanned);
        ResultScanner rows = table.getScanner(new Scan())) {
      rows.forEach(results::add);
    }
    return results;
  }

  @Override
  public void close() throws IOException {
    tables.drop(name);
  }
}
