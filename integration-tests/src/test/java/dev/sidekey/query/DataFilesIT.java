package dev.sidekey.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Rows;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.DataFile;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Random conditions, orders, limits and pages on real data equal an evaluation of the file. By
 * default it takes part of each sample. A file that is named, as {@link DataFile} says, is taken
 * whole. {@code -Dsidekey.query.conditions} sets the number for each file and layout, and {@code
 * -Dsidekey.query.layouts=global,local,mixed} adds the layout with only global indexes.
 */
@OnEmbeddedCluster
class DataFilesIT {
  private static final int CONDITIONS = Integer.getInteger("sidekey.query.conditions", 100);
  private static final int SAMPLE_ROWS = 2_500;

  /** A larger result is checked for its first pages only. */
  private static final int READ_WHOLE = 3_000;

  private static final List<String> LAYOUTS = List.of("global", "local", "mixed");
  private static final String CHOSEN = System.getProperty("sidekey.query.layouts", "local,mixed");

  private final Cluster cluster;
  private final Tables tables;

  DataFilesIT(Cluster cluster, Tables tables) {
    this.cluster = cluster;
    this.tables = tables;
  }

  @TestFactory
  Stream<DynamicTest> cities() throws IOException {
    return check(
        "cities",
        DataFile.cities(),
        Map.of("population", "long", "latitude", "decimal", "longitude", "double"),
        Set.of("alt_country"),
        List.of("name", "name", "country", "admin1", "population", "latitude", "ROW_KEY"),
        List.of(
            "key: [name]",
            "key: [country, population desc], include: [name]",
            "key: [admin1]",
            "key: [country]",
            "key: [population]",
            "key: [latitude]",
            "key: [feature_code], where: population IS NULL"),
        "name",
        "2",
        "3",
        "5");
  }

  @TestFactory
  Stream<DynamicTest> packages() throws IOException {
    return check(
        "packages",
        DataFile.packages(),
        Map.of("installed_size_kib", "int", "size_bytes", "long"),
        Set.of("depends", "recommends", "tags"),
        List.of("section", "source", "depends", "tags", "installed_size_kib", "ROW_KEY"),
        List.of(
            "key: [depends], include: [section]",
            "key: [tags]",
            "key: [section, size_bytes desc], include: [source]",
            "key: [section]",
            "key: [source]",
            "key: [installed_size_kib desc]"),
        "section",
        "g",
        "libg",
        "p");
  }

  private Stream<DynamicTest> check(
      String stem,
      DataFile file,
      Map<String, String> numbers,
      Set<String> lists,
      List<String> indexed,
      List<String> indexes,
      String covered,
      String... splits) {
    List<Map<String, String>> all = file.rows();
    int step = System.getProperty("sidekey." + stem) == null ? all.size() / SAMPLE_ROWS : 1;
    List<Map<String, String>> rows =
        IntStream.range(0, all.size()).filter(i -> i % step == 0).mapToObj(all::get).toList();
    List<String> names =
        file.columns().stream()
            .filter(name -> rows.stream().anyMatch(row -> row.containsKey(name)))
            .toList();
    FileModel model = new FileModel(rows, names, numbers.keySet(), lists, indexed);
    StringBuilder fields = new StringBuilder("\nfields:\n");
    for (String name : names.subList(1, names.size())) {
      String type = numbers.containsKey(name) ? ", stored: text, type: " + numbers.get(name) : "";
      fields.append(
          "  %s: {column: 'd:%s'%s%s}\n"
              .formatted(name, name, type, lists.contains(name) ? ", split: ','" : ""));
    }
    return LAYOUTS.stream()
        .filter(layout -> CHOSEN.contains(layout))
        .map(
            layout ->
                DynamicTest.dynamicTest(
                    layout,
                    () -> {
                      TableName name = tables.create(stem, List.of("d"), splits);
                      load(name, rows, names.get(0));
                      tables.install(name, "table: " + name + fields + indexes(indexes, layout));
                      tables.awaitReady(name);
                      try (IndexedTable table = IndexedTable.open(cluster.connection(), name)) {
                        int firstSeed = LAYOUTS.indexOf(layout) * CONDITIONS;
                        ask(table, model, rows, names.get(0), covered, firstSeed);
                      }
                      System.out.printf(
                          "%s, %s: %d conditions on %d rows agree%n",
                          stem, layout, CONDITIONS, rows.size());
                      tables.drop(name);
                    }));
  }

  private static String indexes(List<String> indexes, String layout) {
    StringBuilder yaml = new StringBuilder("indexes:\n");
    for (int i = 0; i < indexes.size(); i++) {
      boolean local = layout.equals("local") || (layout.equals("mixed") && i % 2 == 1);
      String buckets = i == 4 ? ", buckets: 4, bucket_by: value" : i == 5 ? ", buckets: 3" : "";
      yaml.append(
          "  i%d: {%s%s}\n".formatted(i, indexes.get(i), local ? ", scope: local" : buckets));
    }
    return yaml.toString();
  }

  private void load(TableName name, List<Map<String, String>> rows, String key) throws IOException {
    try (BufferedMutator mutator = cluster.connection().getBufferedMutator(name)) {
      for (Map<String, String> row : rows) {
        Put put = new Put(Bytes.toBytes(row.get(key)));
        row.forEach(
            (column, value) ->
                put.addColumn(Bytes.toBytes("d"), Bytes.toBytes(column), Bytes.toBytes(value)));
        mutator.mutate(put);
      }
    }
  }

  private static void ask(
      IndexedTable table,
      FileModel model,
      List<Map<String, String>> rows,
      String key,
      String covered,
      int firstSeed)
      throws IOException {
    int nonEmpty = 0;
    for (int seed = firstSeed; seed < firstSeed + CONDITIONS; seed++) {
      Random random = new Random(seed * 7919L);
      FileModel.Clause clause = model.condition(random);
      List<String> order = new ArrayList<>();
      for (int terms = random.nextInt(5) - 2; terms > 0; terms--) {
        List<String> names = model.singleValued();
        order.add(
            names.get(random.nextInt(names.size())) + (random.nextBoolean() ? " asc" : " desc"));
      }
      List<String> expected =
          model.evaluate(clause, order).stream()
              .map(rows::get)
              .map(row -> row.get(key) + " " + row.get(covered))
              .toList();
      Query query = Query.where(clause.text());
      query = order.isEmpty() ? query : query.orderBy(String.join(", ", order));
      query = random.nextInt(4) == 0 ? query : query.select(covered);
      String what = "seed " + seed + ": " + clause.text() + " " + order;

      List<String> actual = new ArrayList<>();
      int limited = random.nextInt(3);
      int pages = expected.size() > READ_WHOLE ? 2 : limited + 1;
      String token = null;
      for (int page = 0; page < pages && (page == 0 || token != null); page++) {
        int limit =
            page < limited || expected.size() > READ_WHOLE
                ? 1 + random.nextInt(50)
                : Integer.MAX_VALUE;
        int due = Math.min(limit, expected.size() - actual.size()) + actual.size();
        try (Rows found = table.query(query.limit(limit).after(token))) {
          found.forEach(row -> actual.add(Bytes.toString(row.key()) + " " + row.get(covered)));
          token = found.pageToken();
          assertThat(actual.size()).as(what).isEqualTo(due);
          assertThat(token == null).as(what).isEqualTo(due == expected.size());
        }
      }
      if (order.isEmpty()) {
        Set<String> distinct = new HashSet<>(actual);
        assertThat(distinct).as(what).hasSameSizeAs(actual);
        distinct.removeAll(new HashSet<>(expected));
        assertThat(distinct).as(what).isEmpty();
      } else {
        assertThat(actual).as(what).isEqualTo(expected.subList(0, actual.size()));
      }
      if (seed % 10 == 0) {
        assertThat(table.count(query)).as(what).isEqualTo(expected.size());
      }
      nonEmpty += expected.isEmpty() ? 0 : 1;
    }
    assertThat(nonEmpty).isGreaterThan(CONDITIONS / 2);
  }
}
