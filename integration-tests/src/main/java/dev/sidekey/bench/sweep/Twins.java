package dev.sidekey.bench.sweep;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.sidekey.bench.Together;
import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.client.admin.Verification;
import dev.sidekey.client.admin.Verifier;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** A table with indexes and a plain one, which are given the same writes. */
record Twins(Rig rig, IndexedTable indexed, TableName plain) {
  static final byte[] DATA = toBytes("d");

  /** The qualifiers that start with this are tags. */
  static final String TAG = "t";

  private static final String SPEC =
      """
      table: %s
      fields: {v: "d:v", a: "d:a", b: "d:b", c: "d:c", tag: {family: d, prefix: t},
        n: {column: "d:n", type: long, stored: binary}}
      indexes: {%s}
      """;

  /** How a number of writes are sent. */
  record Pace(int batch, int threads) {
    static final Pace BATCHES = new Pace(100, 4);
    static final Pace ONE_BY_ONE = new Pace(1, 1);
    static final Pace RACING = new Pace(1, 8);
    private static final Pace LOAD = new Pace(1_000, 1);
  }

  /** The tables' rows are left in memstores. */
  static Twins create(Rig rig, int regions, String indexes, int rows, IntFunction<Put> row)
      throws Exception {
    String[] splits =
        IntStream.range(1, regions)
            .mapToObj(region -> hex((int) (((long) region << 32) / regions)))
            .toArray(String[]::new);
    TableName name = Tables.uniqueName("indexed");
    rig.createIndexed(name, spec(name, indexes), Bytes.toByteArrays(splits));
    TableName plain = rig.tables.create("plain", List.of("d"), splits);
    rig.tables.awaitReady(name);
    Twins twins = new Twins(rig, IndexedTable.open(rig.cluster.connection(), name), plain);
    twins.send(name, rows, Pace.LOAD, row);
    twins.send(plain, rows, Pace.LOAD, i -> row.apply(i).setDurability(Durability.SKIP_WAL));
    twins.drain(name);
    return twins;
  }

  static String spec(TableName table, String indexes) {
    return SPEC.formatted(table, indexes);
  }

  /** Moves the rows and their entries to files. */
  Twins flushed() throws IOException {
    List<TableName> all = new ArrayList<>(List.of(name(), plain));
    all.addAll(rig.tables.indexTables(name()));
    for (TableName table : all) {
      rig.tables.flush(table);
    }
    return this;
  }

  /** Consecutive numbers give keys that are spread evenly. */
  static String key(int number) {
    return hex(Integer.reverse(number));
  }

  private static String hex(int bits) {
    return HexFormat.of().toHexDigits(bits);
  }

  TableName name() {
    return indexed.name();
  }

  Connection connection() {
    return rig.cluster.connection();
  }

  void send(TableName name, int count, Pace pace, IntFunction<? extends Mutation> write)
      throws Exception {
    AtomicInteger next = new AtomicInteger();
    Together.map(
        Collections.nCopies(pace.threads, name),
        unused -> {
          try (Table table = connection().getTable(name)) {
            for (int from; (from = next.getAndAdd(pace.batch)) < count; ) {
              int to = Math.min(count, from + pace.batch);
              send(table, IntStream.range(from, to).mapToObj(write).toList());
            }
          }
          return name;
        });
  }

  private static void send(Table table, List<? extends Mutation> batch) throws Exception {
    if (batch.size() == 1 && batch.get(0) instanceof Put put) {
      table.put(put);
    } else if (batch.size() == 1 && batch.get(0) instanceof Increment increment) {
      table.increment(increment);
    } else {
      table.batch(batch, new Object[batch.size()]);
    }
  }

  /** A write counts only once its outbox work is done. */
  void drain(TableName table) throws IOException {
    if (table.equals(name())) {
      rig.tables.awaitDrained(table);
    }
  }

  /** The right answer, from a filtered scan of the plain table. It heeds no limit. */
  List<String> scan(Question question) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Table table = connection().getTable(plain);
        ResultScanner rows = table.getScanner(new Scan().setFilter(question.filter()))) {
      for (Result row : rows) {
        lines.add(question.isCount() ? "" : question.line(row));
      }
    }
    if (question.isOrdered()) {
      lines.sort(Comparator.comparing(line -> line.substring(line.indexOf(' '))));
    }
    return question.isCount() ? List.of(Integer.toString(lines.size())) : lines;
  }

  /** Fails unless the index was compared in full and is sound. Returns the rows that it has. */
  long verify(String index) throws IOException {
    Verification result = new Verifier(connection(), name()).verify(index);
    if (result.foundDamage() || result.skippedUncovered() || result.rows() == 0) {
      throw new IllegalStateException(
          result + (result.skippedUncovered() ? "; some rows are not covered" : ""));
    }
    return result.rows();
  }

  void verifyAll() throws IOException {
    for (IndexStatus index : rig.tables.status(name()).indexes()) {
      verify(index.name());
    }
  }
}
