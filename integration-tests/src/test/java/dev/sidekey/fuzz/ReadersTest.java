package dev.sidekey.fuzz;

import static dev.sidekey.fuzz.Mangler.ROUNDS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.condition.ConditionException;
import dev.sidekey.condition.Conditions;
import dev.sidekey.field.Field;
import dev.sidekey.harness.Build;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.SpecException;
import dev.sidekey.spec.SpecReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * What specs and conditions may cost. The tests of index-spec mangle their words and check what
 * they then mean; these mangle their bytes, and blow them up to the size limits.
 */
class ReadersTest {
  private static final String FIELDS =
      """
      table: t
      fields:
        s: {column: d:s, ignore_case: true}
        n: {column: d:n, type: long, stored: text}
        f: {column: d:f, type: double, stored: text}
        d: {column: d:d, type: decimal, stored: text}
        t: {column: d:t, type: timestamp, stored: text, zone: Asia/Shanghai}
        tag: {family: tag, value_type: int, stored: text}
      """;

  private static final List<String> CONDITIONS =
      List.of(
          "NOT (s LIKE 'a''b\\%%' OR n BETWEEN -1 AND 2.5e3) AND \"s\" != X'5F'",
          "tag['a'] IN (1, 2, 3) AND t IN ('2024-12-11T15:30:45.123+08:00', '2024-12-11')",
          "d IN (1e999, 0.10, 7) OR f < -1.5e-300 OR d >= f OR ROW_KEY IS NOT NULL");

  private final Mangler mangler = new Mangler();

  @Test
  void specs() throws Exception {
    List<byte[]> examples = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Build.file("examples"))) {
      for (Path file : files.filter(it -> it.toString().endsWith(".yaml")).sorted().toList()) {
        examples.add(Files.readAllBytes(file));
      }
    }
    try (Budget budget = new Budget("specs", e -> e instanceof SpecException && isLegible(e))) {
      for (int round = 0; round < ROUNDS / 3; round++) {
        byte[] spec = damage(mangler.pick(examples), round, SpecReader.MAX_BYTES);
        budget.offer(Mangler.describe(round, spec), () -> read(spec));
      }
      costlySpecs().forEach((what, text) -> budget.offer(what, () -> read(text.getBytes(UTF_8))));
    }
  }

  /** Each is within every limit, and has an alias multiply the work. */
  private static Map<String, String> costlySpecs() {
    String name = "a".repeat(120);
    return Map.of(
        "times in every index",
        inEveryIndex("t IN ('2024-12-11'" + ",'2024-12-11'".repeat(5_000) + ")"),
        "long numbers in every index",
        inEveryIndex("d IN (1" + ("," + "7".repeat(999)).repeat(65) + ")"),
        "lists in every index",
        inEveryIndex("n NOT IN (" + numbered("#", 10_000) + ")"),
        "names that are nearly alike",
        "table: t\nfields: {%s}\nindexes: {i: {key: [a], include: [%s]}}"
            .formatted(numbered(name + "#: d:a", 1_000), numbered("bbb" + name + "#", 1_000)),
        "one long format in every field",
        "table: t\nindexes: {}\nfields: {a: &a {column: d:a, type: timestamp, stored: text, format:"
            + " 'yyyyMMdd%s'}, %s}".formatted("[H]".repeat(30), numbered("a#: *a", 999)));
  }

  @Test
  void conditions() throws Exception {
    Map<String, Field> fields =
        SpecReader.read("t.yaml", (FIELDS + "indexes: {}").getBytes(UTF_8)).fields();
    try (Budget budget =
        new Budget("conditions", e -> e instanceof ConditionException && isLegible(e))) {
      for (int round = 0; round < ROUNDS; round++) {
        byte[] bytes =
            damage(mangler.pick(CONDITIONS).getBytes(UTF_8), round, Conditions.MAX_LENGTH);
        String text = new String(bytes, UTF_8);
        budget.offer(
            Mangler.describe(round, bytes), () -> Conditions.parse(text, fields, List.of()));
      }
      for (String list :
          List.of(
              "d IN (1" + ",1e999".repeat(9_999) + ")",
              "f IN (1" + (",." + "7".repeat(4_000)).repeat(60) + ")",
              "n NOT IN (" + numbered("#", 10_000) + ")",
              "t IN ('2024-12-11'" + ",'2024-12-11'".repeat(9_999) + ")")) {
        int times = Math.min(Conditions.MAX_DEPTH, Conditions.MAX_LENGTH / (list.length() + 7));
        String text = (list + " AND (").repeat(times - 1) + list + ")".repeat(times - 1);
        budget.offer(list, () -> Conditions.parse(text, fields, List.of()));
      }
    }
  }

  @Test
  void theBudgetCatchesWasteAndObscurity() {
    List<byte[]> last = new ArrayList<>(List.of(new byte[0]));
    Budget budget = new Budget("planted faults", e -> false);
    budget.offer(
        "waste", () -> IntStream.range(0, 300).forEach(i -> last.set(0, new byte[1 << 20])));
    budget.offer("obscurity", () -> last.get(1));
    budget.expectRefusal("leniency", () -> {});
    assertThatThrownBy(budget::close)
        .hasMessageContainingAll("waste: took", "IndexOutOfBounds", "leniency: was accepted");
  }

  private byte[] damage(byte[] valid, int round, int maxSize) {
    if (round % 10 == 0) {
      return mangler.pump(valid, round % 500 == 0 ? maxSize : 4_000);
    }
    return round % 10 == 1 ? mangler.noise() : mangler.mangle(valid);
  }

  private static void read(byte[] spec) throws SpecException {
    SpecReader.read("s.yaml", spec).indexes().values().forEach(Index::definition);
  }

  /** Short lines that give a place, and hold nothing that a terminal would act on. */
  private static boolean isLegible(Throwable refusal) {
    return refusal
        .getMessage()
        .lines()
        .allMatch(
            line ->
                line.matches("(s\\.yaml:\\d+:|condition, at position )\\d+: \\P{Cntrl}{10,2000}"));
  }

  private static String inEveryIndex(String where) {
    return FIELDS
        + "indexes: {i: &i {key: [s], where: \"%s\"}, %s}".formatted(where, numbered("i#: *i", 63));
  }

  private static String numbered(String pattern, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> pattern.replace("#", "" + i))
        .collect(joining(","));
  }
}
