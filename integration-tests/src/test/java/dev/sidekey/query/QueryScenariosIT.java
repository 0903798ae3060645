package dev.sidekey.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Row;
import dev.sidekey.client.Rows;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Queries that other indexers have got wrong, each through a global and a local index. */
@OnEmbeddedCluster
class QueryScenariosIT {
  private static final byte[] D = Bytes.toBytes("d");

  private final Cluster cluster;
  private final Tables tables;
  private TableName name;
  private IndexedTable table;

  QueryScenariosIT(Cluster cluster, Tables tables) {
    this.cluster = cluster;
    this.tables = tables;
  }

  /** Each key gets two indexes, such as global0 and local0. */
  private void create(String fields, String... keys) throws IOException {
    name = tables.create("scenario", "d", "tag");
    StringBuilder yaml =
        new StringBuilder("table: " + name + "\nfields:\n" + fields.indent(2) + "indexes:\n");
    for (int i = 0; i < keys.length; i++) {
      for (String scope : List.of("global", "local")) {
        yaml.append("  %s%d: {key: [%s], scope: %s}\n".formatted(scope, i, keys[i], scope));
      }
    }
    tables.install(name, yaml.toString());
    tables.awaitReady(name);
    table = IndexedTable.open(cluster.connection(), name);
  }

  @AfterEach
  void drop() throws IOException {
    table.close();
    tables.drop(name);
  }

  private static Put put(String row, Object... columnsAndValues) {
    Put put = new Put(Bytes.toBytes(row));
    for (int i = 0; i < columnsAndValues.length; i += 2) {
      Object value = columnsAndValues[i + 1];
      put.addColumn(
          D,
          Bytes.toBytes((String) columnsAndValues[i]),
          value instanceof Integer number ? Bytes.toBytes(number) : Bytes.toBytes((String) value));
    }
    return put;
  }

  private void write(List<Put> puts) throws IOException {
    try (Table data = cluster.connection().getTable(name)) {
      data.put(puts);
    }
  }

  private static List<String> keys(Rows rows) {
    List<String> keys = new ArrayList<>();
    rows.forEach(row -> keys.add(Bytes.toString(row.key())));
    return keys;
  }

  private void assertRows(Query query, int index, String... rows) throws IOException {
    for (String scope : List.of("global", "local")) {
      assertThat(keys(table.query(query.useIndex(scope + index)))).as(scope).containsExactly(rows);
      assertThat(paged(query.useIndex(scope + index), 1)).as(scope).containsExactly(rows);
    }
  }

  /** Each page is read through a table of its own, as another process would. */
  private List<String> paged(Query query, int size) throws IOException {
    List<String> keys = new ArrayList<>();
    String token = null;
    do {
      try (IndexedTable other = IndexedTable.open(cluster.connection(), name);
          Rows rows = other.query(query.limit(size).after(token))) {
        keys.addAll(keys(rows));
        token = rows.pageToken();
      }
    } while (token != null);
    return keys;
  }

  @Test
  void keysKeepTheOrderOfTheirValues() throws IOException {
    create("n: {column: d:n, type: int, stored: binary}\na: d:a\nb: d:b", "n", "a, b");
    String huge = "a".repeat(40_000);
    String longRow = "r".repeat(5_000);
    write(
        List.of(
            put("seven", "n", 7),
            put("zero", "n", 0),
            put("minus", "n", -5),
            put(longRow + "2", "n", 9),
            put(longRow + "1", "n", 9),
            put(longRow + "3", "n", 9),
            put("a|bc", "a", "a", "b", "bc"),
            put("ab|c", "a", "ab", "b", "c"),
            put("a0|b", "a", "a\0", "b", "b"),
            put("a|0b", "a", "a", "b", "\0b"),
            put("a|", "a", "a"),
            put("huge|1", "a", huge + "z", "b", "1"),
            put("huge|2", "a", huge + "y", "b", "2")));
    assertRows(Query.where("n BETWEEN -10 AND 3").orderBy("n"), 0, "minus", "zero");
    assertRows(Query.where("n >= 9").orderBy("n"), 0, longRow + "1", longRow + "2", longRow + "3");
    assertRows(Query.where("a = 'a' AND b = 'bc'"), 1, "a|bc");
    assertRows(Query.where("a = 'a' AND b IS NULL"), 1, "a|");
    assertRows(Query.where("a = ?", huge + "z"), 1, "huge|1");
    assertRows(
        Query.where("a >= ''").orderBy("a, b"),
        1,
        "a|",
        "a|0b",
        "a|bc",
        "a0|b",
        "huge|2",
        "huge|1",
        "ab|c");
    assertThat(keys(table.query(Query.where("ROW_KEY IN ('zero', ?, 'minus')", huge))))
        .containsExactly("minus", "zero");
  }

  @Test
  void aRowIsFoundThoughNoneOfItsCellsIsAskedFor() throws IOException {
    create(
        "head: {row_key: {offset: 0, length: 1}}\ntail: {row_key: {offset: 1, length: 1}}\na: d:a\ntag: {family: tag}",
        "tail");
    byte[] tag = Bytes.toBytes("tag");
    write(
        List.of(
            put("1x", "other", "1"),
            put("2x", "A", "1", "a", "1", "z", "1").addColumn(tag, Bytes.toBytes("t"), D),
            put("2y", "A", "1"),
            new Put(Bytes.toBytes("3x")).addColumn(tag, Bytes.toBytes("t"), D),
            put("4x", "other", "1")));
    try (Table data = cluster.connection().getTable(name)) {
      data.delete(new Delete(Bytes.toBytes("4x")));
    }
    assertRows(Query.where("tail = 'x'").select(), 0, "1x", "2x", "3x");
    assertRows(Query.where("tail = 'x' AND a IS NULL").select(), 0, "1x", "3x");
    assertRows(Query.where("tail = 'x' AND tag IS NULL").select("a"), 0, "1x");
    assertThat(table.query(Query.where("head IN ('1', '2', '4')").select("a", "tag")))
        .map(row -> row + ":" + row.result().size())
        .containsExactly("1x:0", "2x:2", "2y:0");
  }

  @Test
  void twoCommonValuesThatSeldomMeetAreIntersected() throws IOException {
    create("a: d:a\nb: d:b", "a", "b");
    write(
        IntStream.range(0, 3_000)
            .mapToObj(
                i ->
                    put(
                        "%04d".formatted(i),
                        "a",
                        i % 2 == 0 ? "x" : "y",
                        "b",
                        i % 2 == 1 || i % 300 == 0 ? "x" : "y"))
            .toList());
    Rows rows = table.query(Query.where("a = 'x' AND b = 'x'"));
    assertThat(keys(rows)).hasSize(10);
    assertThat(rows.explanation().plan()).contains("intersection", "global0", "global1");
    assertThat(rows.explanation().rowsFetched()).isEqualTo(10);
    for (String index : List.of("global0", "local0")) {
      assertThat(paged(Query.where("a >= 'x'").useIndex(index), 257))
          .hasSize(3_000)
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void queriesReadOnAcrossSplitsMovesAndMerges() throws IOException {
    create("n: {column: d:n, type: int, stored: binary}", "n", "n desc");
    // More rows than a first page holds, so that every query has to call again.
    int count = 6_000;
    IntFunction<String> key = i -> "%04d".formatted(i * 7 % count);
    write(IntStream.range(0, count).mapToObj(i -> put(key.apply(i), "n", i)).toList());
    tables.flush(name);
    Map<Rows, List<String>> read = new LinkedHashMap<>();
    for (String index : List.of("global0", "global1", "local0", "local1")) {
      Query query =
          Query.where("n >= 0").useIndex(index).orderBy(index.endsWith("0") ? "n" : "n desc");
      read.put(table.query(query), new ArrayList<>());
    }
    readSome(read, 5);
    tables.split(name, "3000");
    tables.split(tables.indexTable(name, "global0"), new byte[] {1, (byte) 0x80, 0, 0x13});
    tables.split(name, "4500");
    readSome(read, 4_200);
    tables.move(name, Bytes.toBytes("3000"));
    tables.merge(name, "4500");
    readSome(read, count);

    boolean descending = false;
    for (List<String> keys : read.values()) {
      List<String> expected = new ArrayList<>(IntStream.range(0, count).mapToObj(key).toList());
      if (descending) {
        Collections.reverse(expected);
      }
      assertThat(keys).isEqualTo(expected);
      descending = !descending;
    }
  }

  private static void readSome(Map<Rows, List<String>> read, int count) throws IOException {
    for (Map.Entry<Rows, List<String>> query : read.entrySet()) {
      Iterator<Row> rows = query.getKey().iterator();
      for (int i = 0; i < count && rows.hasNext(); i++) {
        query.getValue().add(rows.next().toString());
      }
    }
  }
}
