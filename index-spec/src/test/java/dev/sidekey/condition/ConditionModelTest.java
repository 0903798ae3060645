package dev.sidekey.condition;

import static dev.sidekey.field.FieldFixtures.ROUNDS;
import static dev.sidekey.field.FieldFixtures.SEED;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.field.Field;
import dev.sidekey.field.FieldFixtures;
import dev.sidekey.field.RowValues;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random conditions against SQL's three-valued logic, worked out on plain strings and numbers. */
class ConditionModelTest {
  private static final Map<String, Field> FIELDS =
      FieldFixtures.fields(
          """
          s: d:s
          t: d:t
          ci: {column: d:ci, ignore_case: true}
          n: {column: d:n, type: short, stored: text}
          m: {column: d:m, type: decimal, stored: text}
          x: {column: d:x, type: double, stored: text}
          list: {column: d:list, split: ","}
          tag: {family: tag, values: true}
          """);
  private static final List<String> STRINGS =
      List.of("", "a", "A", "ab", "a%", "a_", "a\0", "b'", "é", "É", "～", "😀");
  private static final List<String> SHORTS = List.of("-32768", "-1", "0", "2", "3", "32767");
  private static final List<String> NUMBERS =
      List.of("-1e9", "-32768", "-1", "-0.5", "-0.0", "0.1", "2", "2.00", "2.5", "32767.5", "1e11");
  private static final List<String> OPERANDS =
      List.of("s", "ci", "n", "m", "x", "list", "tag", "tag['a']");

  // With these, AND is the minimum, OR the maximum and NOT the negative.
  private static final int TRUE = 1;
  private static final int UNKNOWN = 0;
  private static final int FALSE = -1;

  private record Row(Map<String, List<String>> values, RowValues cells) {}

  private record Model(String text, Function<Row, Integer> truth) {}

  private final Random random = new Random(SEED);

  @Test
  void conditionsAndTheirPrintedFormsAgreeWithTheModel() {
    List<Row> rows = Stream.generate(this::row).limit(40).toList();
    int matches = 0;
    for (int round = 0; round < ROUNDS; round++) {
      Model model = condition(random.nextInt(4));
      Condition parsed = Conditions.parse(model.text(), FIELDS, List.of());
      assertThat(Conditions.parse(parsed.toString(), FIELDS, List.of())).isEqualTo(parsed);
      assertThat(parsed.toString()).doesNotContain("\0");
      for (Row row : rows) {
        boolean expected = model.truth().apply(row) == TRUE;
        assertThat(parsed.holds(row.cells()))
            .as(() -> model.text() + " on " + row.values())
            .isEqualTo(expected);
        matches += expected ? 1 : 0;
      }
    }
    assertThat(matches / (double) (ROUNDS * rows.size())).isBetween(0.2, 0.8);
  }

  @Test
  void rangeArithmeticIsSetArithmetic() {
    for (int round = 0; round < ROUNDS; round++) {
      List<ValueRange> a = ranges();
      List<ValueRange> b = ranges();
      boolean covers = true;
      // Bounds are even, so odd values stand for all that lies between two of them.
      for (byte value = 1; value <= 13; value++) {
        byte[] v = {value};
        boolean inA = a.stream().anyMatch(range -> range.contains(v));
        boolean inB = b.stream().anyMatch(range -> range.contains(v));
        assertThat(ValueRange.anyContains(ValueRange.union(a, b), v)).isEqualTo(inA || inB);
        assertThat(ValueRange.anyContains(ValueRange.intersect(a, b), v)).isEqualTo(inA && inB);
        assertThat(ValueRange.anyContains(ValueRange.complement(a), v)).isEqualTo(!inA);
        covers &= inA || !inB;
      }
      assertThat(ValueRange.covers(a, b)).as("%s covers %s", a, b).isEqualTo(covers);
    }
  }

  private List<ValueRange> ranges() {
    List<ValueRange> ranges = List.of();
    for (int i = random.nextInt(4); i > 0; i--) {
      ranges =
          ValueRange.union(
              ranges,
              ValueRange.between(bound(), random.nextBoolean(), bound(), random.nextBoolean()));
    }
    return ranges;
  }

  private byte[] bound() {
    int half = random.nextInt(7);
    return half == 0 ? null : new byte[] {(byte) (2 * half)};
  }

  private Row row() {
    Map<String, List<String>> values = new HashMap<>();
    List<Object> cells = new ArrayList<>();
    for (String name : List.of("s", "t", "ci", "n", "m", "x")) {
      String value = pick(name.equals("n") ? SHORTS : domain(name));
      boolean present = random.nextInt(4) > 0;
      values.put(name, present ? List.of(value) : List.of());
      if (present || (isNumber(name) && random.nextBoolean())) {
        cells.addAll(List.of("d:" + name, present ? value : pick(List.of("", "junk"))));
      }
    }
    List<String> items = some(STRINGS.subList(1, STRINGS.size()));
    values.put("list", items);
    cells.addAll(List.of("d:list", String.join(",", items)));
    values.put("tag", some(STRINGS.subList(0, 5)).stream().distinct().toList());
    values.put("tag['a']", List.of());
    for (String qualifier : values.get("tag")) {
      String value = pick(STRINGS);
      cells.addAll(List.of("tag:" + qualifier, value));
      values.put("tag['" + qualifier + "']", List.of(value));
    }
    return new Row(values, FieldFixtures.row("k", cells.toArray()));
  }

  private Model condition(int depth) {
    if (depth == 0) {
      return random.nextInt(8) == 0 ? twoFields() : test(pick(OPERANDS));
    }
    Model a = condition(depth - 1);
    Model b = condition(random.nextInt(depth));
    Model c = condition(0);
    return switch (random.nextInt(3)) {
      case 0 -> not("not (" + a.text() + ")", a);
      case 1 ->
          new Model(
              "(" + a.text() + ") AND (" + b.text() + ")",
              row -> Math.min(a.truth().apply(row), b.truth().apply(row)));
      default ->
          new Model(
              "(" + a.text() + ") Or NOT " + c.text() + " and (" + b.text() + ")",
              row ->
                  Math.max(
                      a.truth().apply(row), Math.min(-c.truth().apply(row), b.truth().apply(row))));
    };
  }

  private static Model not(String text, Model model) {
    return new Model(text, row -> -model.truth().apply(row));
  }

  private Model twoFields() {
    List<String> names = random.nextBoolean() ? List.of("s", "t", "ci") : List.of("n", "m", "x");
    String left = pick(names);
    String right = pick(names);
    String operator = pick(List.of("=", "<>", "<", "<=", ">", ">="));
    String rules = right.equals("ci") ? right : left;
    return new Model(
        left + operator + right,
        row -> {
          List<String> a = row.values().get(left);
          List<String> b = row.values().get(right);
          if (a.isEmpty() || b.isEmpty()) {
            return UNKNOWN;
          }
          return satisfies(compare(rules, a.get(0), b.get(0)), operator) ? TRUE : FALSE;
        });
  }

  private Model test(String name) {
    String a = pick(domain(name));
    String b = pick(domain(name));
    int kind = random.nextInt(isNumber(name) ? 5 : 6);
    if (kind < 2) {
      String operator =
          pick(List.of("!=", "=", "<", "<=", ">", ">=").subList(isMany(name) ? 1 : 0, 6));
      return kind == 0
          ? any(name, name + operator + sql(name, a), v -> satisfies(compare(name, v, a), operator))
          : any(
              name, sql(name, a) + operator + name, v -> satisfies(compare(name, a, v), operator));
    }
    List<String> list = some(domain(name));
    Model model =
        switch (kind) {
          case 2 -> new Model("NULL", row -> row.values().get(name).isEmpty() ? TRUE : FALSE);
          case 3 ->
              any(
                  name,
                  "BETWEEN " + sql(name, a) + " AND " + sql(name, b),
                  v -> compare(name, v, a) >= 0 && compare(name, v, b) <= 0);
          case 4 ->
              any(
                  name,
                  list.stream().map(v -> sql(name, v)).collect(joining(",", "IN (", ")")),
                  v -> list.stream().anyMatch(item -> compare(name, v, item) == 0));
          default ->
              any(
                  name,
                  "LIKE " + sql(name, a.replaceAll("[%_]", "\\\\$0") + "%"),
                  v -> cased(name, v).startsWith(cased(name, a)));
        };
    String start = name + (kind == 2 ? " IS " : " ");
    return random.nextBoolean()
        ? new Model(start + model.text(), model.truth())
        : not(start + "NOT " + model.text(), model);
  }

  private static Model any(String name, String text, Predicate<String> test) {
    return new Model(
        text,
        row -> {
          List<String> values = row.values().get(name);
          if (values.isEmpty() && !isMany(name)) {
            return UNKNOWN;
          }
          return values.stream().anyMatch(test) ? TRUE : FALSE;
        });
  }

  private static boolean satisfies(int order, String operator) {
    if (operator.equals("!=")) {
      return order != 0;
    }
    return operator.contains(order == 0 ? "=" : order < 0 ? "<" : ">");
  }

  private static int compare(String name, String a, String b) {
    return isNumber(name)
        ? new BigDecimal(a).compareTo(new BigDecimal(b))
        : Arrays.compare(
            cased(name, a).codePoints().toArray(), cased(name, b).codePoints().toArray());
  }

  private static String cased(String name, String value) {
    return name.equals("ci") ? value.toLowerCase(Locale.ROOT) : value;
  }

  private static String sql(String name, String value) {
    return isNumber(name) ? value : "'" + value.replace("'", "''") + "'";
  }

  private static boolean isNumber(String name) {
    return List.of("n", "m", "x").contains(name);
  }

  private static boolean isMany(String name) {
    return name.equals("list") || name.equals("tag");
  }

  private static List<String> domain(String name) {
    return isNumber(name) ? NUMBERS : STRINGS;
  }

  private List<String> some(List<String> choices) {
    return Stream.generate(() -> pick(choices)).limit(random.nextInt(4)).toList();
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
