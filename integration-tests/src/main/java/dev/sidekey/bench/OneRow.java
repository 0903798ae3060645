package dev.sidekey.bench;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Rows;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** A table of one row, with a keys-only, a covering and a local index on a column each. */
final class OneRow implements AutoCloseable {
  private static final String SPEC =
      """
      table: %s
      fields: {keys_only: "d:keys_only", covering: "d:covering", local: "d:local", note: "d:note"}
      indexes:
        by_keys_only: {key: [keys_only]}
        by_covering: {key: [covering], include: [note]}
        by_local: {key: [local], scope: local}
      """;
  private static final List<String> FIELDS = List.of("keys_only", "covering", "local");
  private static final byte[] ROW = toBytes("row");
  private static final String LAST_VALUE = "v";
  private static final int UPDATES_PER_CALL = 100;
  private static final Duration READ_TIME = Duration.ofMillis(150);

  /** A query for the row's present value, or for a range that has all the values it ever had. */
  record Question(String field, boolean everyValue) {
    Query query() {
      return Query.where(field + (everyValue ? " >= ?" : " = ?"), LAST_VALUE).select("note");
    }

    @Override
    public String toString() {
      return field.replace('_', '-') + (everyValue ? ", every value" : ", present value");
    }
  }

  static final List<Question> QUESTIONS =
      FIELDS.stream()
          .flatMap(field -> Stream.of(new Question(field, false), new Question(field, true)))
          .toList();

  private final OrderTable data;
  private final Tables tables;
  private final IndexedTable indexed;

  OneRow(Servers servers, String name) throws IOException {
    tables = servers.tables();
    data = OrderTable.create(servers.cluster(), TableName.valueOf(name), List.of());
    tables.install(data.name(), SPEC.formatted(name));
    tables.awaitReady(data.name());
    for (TableName table : tables()) {
      tables.move(table, ROW, servers.cluster().serverName(0));
    }
    indexed = IndexedTable.open(data.connection(), data.name());
  }

  List<TableName> tables() throws IOException {
    return Stream.concat(Stream.of(data.name()), tables.indexTables(data.name()).stream()).toList();
  }

  /**
   * Each update removes an entry from every index and adds another. They alternate between a new
   * value and the last one, which piles up both dead keys and versions of one key.
   */
  void update(int times, Progress progress) throws IOException, InterruptedException {
    // Puts of a row in one batch would be one change. HBase commits each RowMutations on its own.
    List<RowMutations> call = new ArrayList<>();
    try (Table table = data.open()) {
      for (int left = times - 1; left >= 0; left--) {
        byte[] value = toBytes(left % 2 == 0 ? LAST_VALUE : LAST_VALUE + left);
        Put put = new Put(ROW).addColumn(Order.FAMILY, Order.NOTE, toBytes(Integer.toString(left)));
        FIELDS.forEach(field -> put.addColumn(Order.FAMILY, toBytes(field), value));
        call.add(RowMutations.of(List.of(put)));
        if (left % UPDATES_PER_CALL == 0) {
          table.batch(call, new Object[call.size()]);
          call.clear();
        }
        if (left % 5_000 == 0) {
          progress.say("%,d updates of %s".formatted(times - left, data.name()));
        }
      }
    }
    tables.awaitDrained(data.name());
  }

  /** The median time of a query. Every answer is checked. */
  double micros(Question question) throws IOException {
    List<Double> times = new ArrayList<>();
    long start = System.nanoTime();
    do {
      long before = System.nanoTime();
      List<String> notes = new ArrayList<>();
      try (Rows rows = indexed.query(question.query())) {
        rows.forEach(
            row -> notes.add(Bytes.toString(row.result().getValue(Order.FAMILY, Order.NOTE))));
        times.add((System.nanoTime() - before) / 1e3);
        if (!rows.explanation().plan().contains("by_" + question.field())) {
          throw new IllegalStateException("Not through its index: " + rows.explanation());
        }
      }
      Workload.check(List.of("0"), notes);
    } while (System.nanoTime() - start < READ_TIME.toNanos());
    return Figures.median(times.stream().mapToDouble(Double::doubleValue).sorted().toArray());
  }

  /** The keys that the global indexes' tables hold, with those that are only marked as deleted. */
  long storedKeys() throws IOException {
    long keys = 0;
    for (TableName table : tables.indexTables(data.name())) {
      keys += new OrderTable(data.connection(), table).scan(new Scan().setRaw(true)).size();
    }
    return keys;
  }

  @Override
  public void close() {
    indexed.close();
  }
}
