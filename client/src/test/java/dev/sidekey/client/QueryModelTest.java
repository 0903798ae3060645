package dev.sidekey.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.condition.Condition;
import dev.sidekey.condition.Conditions;
import dev.sidekey.field.Field;
import dev.sidekey.field.RowValues;
import dev.sidekey.format.ByteRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

/** Random queries on random, untidy tables give what testing every row would. */
class QueryModelTest {
  private static final int SEEDS = Integer.getInteger("sidekey.query.seeds", 8);
  private static final String LONG = "x".repeat(256);
  private static final List<String> WORDS =
      List.of("", "a", "a\0", "ab", "b", "c", LONG, LONG + "a", LONG + "b", LONG + "ba");
  private static final List<String> TAGS = List.of("p", "q", "r", "s");

  private static final String FIELDS =
      """
      table: t
      fields:
        a: d:a
        b: d:b
        n: {column: d:n, type: int, stored: text}
        m: {column: d:m, type: int, stored: text}
        list: {column: d:list, split: ","}
        tag: {family: tag, values: true}
        name: {family: tag}
        kind: {family: ev, qualifier: {split: "_", part: 0}}
        at: {family: ev, qualifier: {split: "_", part: 1}}
        user: {row_key: {offset: 0, length: 2}, type: short, stored: binary}
        age: {row_key: {offset: 2, length: 2}, type: short, stored: binary, transform: invert}
        head: {row_key: {offset: 0, length: 2}, type: bytes}
        piece: {row_key: {split: "_", part: 0}, type: bytes}
        second: {row_key: {split: "_", part: 1}, type: bytes}
      indexes:
      """;

  private static final List<String> INDEXES =
      List.of(
          "key: [a]",
          "key: [a], include: [n, b]",
          "key: [b desc], include: [a]",
          "key: [n]",
          "key: [m desc], include: [n]",
          "key: [a, n desc], include: [m]",
          "key: [n, b, m]",
          "key: [n desc, a desc]",
          "key: [list], include: [n]",
          "key: [list, n]",
          "key: [m, list]",
          "key: [tag], include: [n]",
          "key: [name]",
          "key: [name desc, m]",
          "key: [n, tag desc]",
          "key: [kind, at]",
          "key: [age]",
          "key: [m, ROW_KEY desc]",
          "key: [b], where: n > 1",
          "key: [m], include: [a], where: \"list = 'p' OR a = 'b'\"",
          "key: [m], include: [a], where: \"name = 'p' AND b IS NULL\"");

  private static final List<String> OPTIONS =
      List.of(
          "",
          "",
          ", scope: local",
          ", scope: local",
          ", buckets: 3",
          ", buckets: 3, bucket_by: value",
          ", writes: deferred");

  private Random random;
  private FakeTable table;

  @Test
  void queriesEqualAScan() throws Exception {
    Set<String> seen = new HashSet<>();
    int nonEmpty = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      fill(seed);
      for (int i = 0; i < 150; i++) {
        nonEmpty += checkOne("seed " + seed + ", query " + i, seen) ? 1 : 0;
      }
    }
    assertThat(nonEmpty).isGreaterThan(SEEDS * 60);
    assertThat(seen)
        .contains(
            "intersection",
            "merged",
            "another",
            "merging",
            "alone",
            "ties",
            "cover",
            "local",
            "key");
  }

  @Test
  void aMissingEntryIsNoticed() throws Exception {
    assertThatThrownBy(
            () -> {
              fill(1);
              table.spec.indexes().keySet().forEach(table::clear);
              for (int i = 0; i < 150; i++) {
                checkOne("", new HashSet<>());
              }
            })
        .isInstanceOf(AssertionError.class);
  }

  private void fill(int seed) throws Exception {
    random = new Random(seed * 7919L);
    StringBuilder yaml = new StringBuilder(FIELDS);
    for (int i = 0; i < INDEXES.size(); i++) {
      if (random.nextInt(5) < 2) {
        yaml.append("  i" + i + ": {" + INDEXES.get(i) + pick(OPTIONS) + "}\n");
      }
    }
    table = new FakeTable(yaml.toString(), seed);
    table.shortPages = random.nextBoolean();
    table.guarded = random.nextInt(6) == 0;
    for (int i = 0; i < 400; i++) {
      table.put(rowKey(), random.nextInt(10) == 0 ? Map.of() : cells());
    }
    for (int i = random.nextInt(3) == 0 ? 3 : 0; i > 0; i--) {
      table.overflow(table.rows.ceilingKey(Bytes.toBytes((short) i)));
    }
  }

  private byte[] rowKey() {
    byte[] key =
        Bytes.add(
            Bytes.toBytes((short) (random.nextInt(6) - 2)),
            Bytes.toBytes((short) (Short.MAX_VALUE - (random.nextInt(6) - 1))),
            Bytes.toBytes(pick(List.of("", "\0", "\1", "_", "_a", "_b_", "z"))));
    return random.nextInt(12) == 0 ? Arrays.copyOf(key, 1 + random.nextInt(3)) : key;
  }

  private Map<String, String> cells() {
    Map<String, String> cells = new TreeMap<>();
    cells.put("d:a", pick(WORDS));
    cells.put("d:b", pick(WORDS));
    cells.put("d:n", random.nextInt(20) == 0 ? "junk" : "" + number());
    cells.put("d:m", "" + number());
    cells.put("d:list", pick(TAGS) + "," + pick(TAGS) + "," + pick(WORDS));
    for (int i = 0; i < 3; i++) {
      cells.put("tag:" + pick(TAGS), pick(WORDS.subList(4, 8)));
      cells.put("ev:" + pick(TAGS) + (i == 0 ? "" : "_" + pick(TAGS)), "");
    }
    int odds = 2 + random.nextInt(8);
    cells.keySet().removeIf(column -> random.nextInt(odds) == 0);
    cells.put("z:other", "1");
    return random.nextInt(15) == 0 ? Map.of("z:other", "1") : cells;
  }

  private int number() {
    return random.nextInt(5) - 1;
  }

  private String condition(int depth) {
    int kind = depth == 0 ? 9 : random.nextInt(10);
    if (kind < 4) {
      return "(" + condition(depth - 1) + " AND " + condition(depth - 1) + ")";
    }
    if (kind < 6) {
      return "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")";
    }
    return random.nextInt(12) == 0 ? "NOT (" + comparison() + ")" : comparison();
  }

  private String comparison() {
    Supplier<String> word = () -> "X'" + Bytes.toHex(Bytes.toBytes(pick(WORDS))) + "'";
    Supplier<String> tag = () -> "'" + pick(TAGS) + "'";
    Supplier<String> key =
        () -> {
          byte[] row = rowKey();
          return "X'"
              + Bytes.toHex(
                  Arrays.copyOf(row, Math.min(row.length, pick(List.of(1, 2, 2, 4, 4, 9)))))
              + "'";
        };
    return switch (random.nextInt(16)) {
      case 0, 1, 2 -> test(pick(List.of("a", "a", "b")), word);
      case 3, 4, 5, 6 -> test(pick(List.of("n", "m")), () -> "" + number());
      case 7, 8 -> test("list", random.nextInt(4) == 0 ? word : tag);
      case 9, 10 -> test(pick(List.of("tag", "name", "name", "kind", "at")), tag);
      case 11 -> test("tag[" + tag.get() + "]", word);
      case 12, 13 -> test(pick(List.of("user", "age")), () -> "" + number());
      case 14 -> test(pick(List.of("ROW_KEY", "ROW_KEY", "head", "piece")), key);
      default ->
          pick(
              List.of(
                  "n < m",
                  "a LIKE 'a%'",
                  "b LIKE 'xx%'",
                  "n != 1",
                  "second = 'a'",
                  "b IS NULL",
                  "n > 1"));
    };
  }

  private String test(String field, Supplier<String> value) {
    return field
        + switch (random.nextInt(12)) {
          case 0, 1 -> " IN (" + value.get() + ", " + value.get() + ", " + value.get() + ")";
          case 2, 3, 4 -> pick(List.of(" < ", " <= ", " > ", " >= ")) + value.get();
          case 5 -> " BETWEEN " + value.get() + " AND " + value.get();
          case 6 -> pick(List.of(" IS NULL", " IS NOT NULL"));
          default -> " = " + value.get();
        };
  }

  private boolean checkOne(String label, Set<String> seen) throws IOException {
    String where = condition(random.nextInt(4));
    List<String> order = new ArrayList<>();
    for (int i = pick(List.of(0, 0, 0, 1, 1, 1, 2)); i > 0; i--) {
      order.add(
          pick(List.of("a", "b", "n", "n", "m", "age", "user", "head", "ROW_KEY"))
              + pick(List.of(" asc", " desc")));
    }
    List<String> select =
        pick(
            List.of(
                List.of("*"),
                List.<String>of(),
                List.of("n"),
                List.of("a", "tag['p']"),
                List.of("list", "tag")));
    Query query = Query.where(where).allowScan();
    query = order.isEmpty() ? query : query.orderBy(String.join(", ", order));
    query = select.contains("*") ? query : query.select(select.toArray(String[]::new));
    Condition condition = Conditions.parse(where, table.spec.fields(), List.of());
    List<String> expected =
        table.rows.entrySet().stream()
            .map(row -> RowValues.of(row.getKey(), row.getValue()))
            .filter(condition::holds)
            .sorted(comparator(order))
            .map(
                row ->
                    show(row.key(), row.cells().stream().filter(cell -> isSelected(cell, select))))
            .toList();

    List<String> actual = new ArrayList<>();
    long limit = pick(List.of(Long.MAX_VALUE, Long.MAX_VALUE, 3L, 17L, 60L));
    String token = null;
    String plan;
    do {
      disturb(true);
      try (IndexedTable indexed = table.open();
          Rows rows = indexed.query(query.limit(limit).after(token))) {
        int before = actual.size();
        for (Row row = next(rows); row != null; row = next(rows)) {
          actual.add(show(row.key(), Arrays.stream(row.result().rawCells())));
        }
        plan = rows.explanation().plan();
        boolean resumed = token != null;
        token = rows.pageToken();
        assertThat(actual.size() - before)
            .as(label)
            .isBetween(token != null ? (int) limit : resumed ? 1 : 0, (int) Math.min(limit, 1000));
        assertThat(actual.size()).as(label).isLessThanOrEqualTo(table.rows.size());
      }
      seen.addAll(Arrays.asList(plan.split("\\W+", -1)));
    } while (token != null);

    String what = label + ": " + where + " " + order + " " + select + " " + limit + "\n" + plan;
    assertThat(order.isEmpty() ? actual.stream().sorted().toList() : actual)
        .as(what)
        .isEqualTo(order.isEmpty() ? expected.stream().sorted().toList() : expected);
    try (IndexedTable indexed = table.open()) {
      assertThat(indexed.count(query)).as(what).isEqualTo(expected.size());
    }
    return !expected.isEmpty();
  }

  private Row next(Rows rows) throws IOException {
    disturb(false);
    table.failures = random.nextInt(30) == 0 ? 1 : 0;
    try {
      return rows.next();
    } catch (IOException e) {
      assertThat(e).hasMessage("planted failure");
      return rows.next();
    } finally {
      table.failures = 0;
    }
  }

  /** Changes regions and coverage. A global index loses rows only between leases. */
  private void disturb(boolean betweenQueries) {
    switch (random.nextInt(betweenQueries ? 9 : 120)) {
      case 0, 1 -> table.split(rowKey());
      case 2, 3 -> table.merge(rowKey());
      case 4 -> table.learnRegions();
      case 5 -> table.lostLocally.add(someRows());
      default -> {}
    }
    if (betweenQueries) {
      table.lostGlobally = random.nextInt(4) == 0 ? someRows() : null;
      table.lostLocally.removeIf(range -> random.nextInt(4) > 0);
    }
  }

  private ByteRange someRows() {
    ByteRange range = new ByteRange(rowKey(), rowKey());
    return range.isEmpty() ? someRows() : range;
  }

  private Comparator<RowValues> comparator(List<String> order) {
    Comparator<RowValues> all = (x, y) -> 0;
    for (String term : order) {
      Field field = table.spec.fields().getOrDefault(term.split(" ", -1)[0], Field.ROW_KEY);
      Comparator<RowValues> one =
          Comparator.comparing(
              row -> field.values(row).stream().findFirst().orElse(null),
              Comparator.nullsFirst(Arrays::compareUnsigned));
      all = all.thenComparing(term.endsWith("desc") ? one.reversed() : one);
    }
    return all.thenComparing(RowValues::key, Arrays::compareUnsigned);
  }

  private static boolean isSelected(Cell cell, List<String> select) {
    String family = Bytes.toString(CellUtil.cloneFamily(cell));
    String qualifier = Bytes.toString(CellUtil.cloneQualifier(cell));
    return select.contains("*")
        || select.contains(family.equals("d") ? qualifier : family)
        || select.contains(family + "['" + qualifier + "']");
  }

  private static String show(byte[] key, Stream<Cell> cells) {
    return Bytes.toHex(key)
        + cells
            .map(
                cell ->
                    Bytes.toString(CellUtil.cloneQualifier(cell))
                        + "="
                        + Bytes.toString(CellUtil.cloneValue(cell)).replace(LONG, "~"))
            .toList();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
