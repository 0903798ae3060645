package dev.sidekey.spec;

import static dev.sidekey.field.FieldFixtures.ROUNDS;
import static dev.sidekey.field.FieldFixtures.SEED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Locale.ROOT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpecReaderTest {
  private static final String KEYWORDS =
      "\\b(table|fields|indexes|column|family|row_key|qualifier|type|stored|ignore_case|split|part"
          + "|values?|offset|length|transform|reverse_bits|timestamp|decimal|long|binary|text|true"
          + "|key|desc|include|where|scope|local|writes|deferred|buckets|bucket_by)\\b";

  private final String manual;

  SpecReaderTest() throws IOException {
    manual = Files.readString(Path.of("../docs/spec.md")).split("```(yaml)?\\R")[1];
  }

  @Test
  void readsTheManualsExample() throws SpecException {
    Spec spec = read(manual);
    Map<String, Index> indexes = spec.indexes();
    assertThat(spec.table().getNameAsString()).isEqualTo("shop:orders");
    assertThat(indexes.keySet())
        .containsExactly("by_number", "by_merchant", "by_email", "unpaid", "by_tag");
    assertThat(indexes.get("by_number").buckets()).isEqualTo(8);
    assertThat(indexes.get("by_number").bucketByValue()).isTrue();
    assertThat(indexes.get("by_merchant").key()).hasToString("[merchant, created desc]");
    assertThat(indexes.get("by_merchant").include()).hasToString("[amount, status]");
    assertThat(indexes.get("by_email").scope()).isEqualTo(Index.Scope.LOCAL);
    assertThat(indexes.get("unpaid").fields()).hasToString("[created, status]");
    assertThat(indexes.get("by_tag").key()).hasToString("[tag, tag value]");
    assertThat(indexes.get("by_tag").writes()).isEqualTo(Index.Writes.DEFERRED);
  }

  @Test
  void howAFileWasSavedAndWhatThingsAreCalledChangeNoDefinition() throws SpecException {
    for (String variant :
        List.of(
            (char) 0xFEFF + manual,
            manual.replace("\n", "\r\n\r\n"),
            manual.replace("\n", "\r"),
            "---\n" + manual + "...\n",
            (char) 0xFEFF + "# Saved on Windows\r\n" + manual.replace("\n", "\r\n"),
            manual.replace(", ", ",\t").replace(" desc", "\tdesc").replace(" = ", "\t=\t"),
            manual.replace("buckets: 8", "buckets: 8\t# one for each server"),
            Pattern.compile(KEYWORDS)
                .matcher(manual)
                .replaceAll(it -> it.group().toUpperCase(ROOT)),
            manual.replace("by_email", "größe").replaceAll("(?<!:)merchant", "продавец"),
            manual.replaceAll("(?<!:)status", "状态").replace("by_tag", "按标签"))) {
      assertThat(definitions(variant)).isEqualTo(definitions(manual));
      assertThat(definitions(read(variant).text())).isEqualTo(definitions(manual));
    }
  }

  @Test
  void aTabAnywhereChangesNothingOrIsNamed() throws SpecException {
    int refused = 0;
    for (int at = 0; at < manual.length(); at++) {
      char c = manual.charAt(at);
      if (c == ' ' || c == '\n') {
        String tabbed = manual.substring(0, at) + "\t" + manual.substring(c == ' ' ? at + 1 : at);
        try {
          assertThat(fields(tabbed)).as(tabbed).isEqualTo(fields(manual));
          assertThat(definitions(tabbed)).as(tabbed).isEqualTo(definitions(manual));
        } catch (SpecException e) {
          assertThat(e).as(tabbed).hasMessageContaining("cannot have a tab here");
          refused++;
        }
      }
    }
    assertThat(refused).isPositive();
  }

  @Test
  void namesWhatPastingAdded() throws SpecException {
    Map.of(
            manual.replace("d:status", "d:status\u00a0"),
            "6:13: the value has the invisible character U+00A0",
            manual.replace("d:status", "\u200bd:status"),
            "6:13: the value has the invisible character U+200B",
            manual.replace("\"_\"", "“_”"),
            "curly quotes",
            manual.replace("  email:", "  \u00e9mail:").replace("[email]", "[e\u0301mail]"),
            "encodes its accents otherwise",
            manual.replace("\n  ", "\n\u00a0\u00a0"),
            "no-break space")
        .forEach((text, why) -> assertThatThrownBy(() -> read(text)).hasMessageContaining(why));
    assertThat(read(manual.replace("d:status", "'d:s\u00a0'")).fields().get("status").column())
        .hasToString("d:s\\xC2\\xA0");
  }

  @ParameterizedTest
  @CsvSource({
    "d:status, d:state", "UNPAID, PAID", "' desc', ''", "'buckets: 8', 'buckets: 9'",
    "'by: value', 'by: row'", "deferred, manual", "local, global",
        "'stored: text', 'stored: binary'",
    "'case: true', 'case: false'", "'values: true', 'values: false'"
  })
  void whatChangesEntriesChangesADefinition(String from, String to) throws SpecException {
    assertThat(definitions(manual.replace(from, to))).isNotEqualTo(definitions(manual));
  }

  @Test
  void definitionsAreStable() throws SpecException {
    assertThat(read(manual).indexes().get("unpaid").definition())
        .isEqualTo(
            "key [{column \"d\":\"created\" as timestamp binary}] include [] where"
                + " ({column \"d\":\"status\" as string} [[554e50414944,554e50414944]])"
                + " scope global writes sync buckets 1 by row");
  }

  @Test
  void scalarsAreText() throws SpecException {
    Spec spec =
        read(
            """
            table: 007
            fields: {010: d:010, null: 'd:\\xFF:é', b: &b {column: "d:\\x00"}, c: *b}
            indexes: {no: {key: 010 desc}}
            """);
    assertThat(spec.table().getNameAsString()).isEqualTo("007");
    assertThat(spec.fields().values())
        .map(field -> field.column().toString())
        .containsExactly("d:010", "d:\\xFF:\\xC3\\xA9", "d:\\x00", "d:\\x00");
    assertThat(spec.indexes().get("no").key()).hasToString("[010 desc]");
  }

  @Test
  void reportsEveryProblemOnceAndInOrder() {
    assertThat(
            problems(
                """
                table: t
                fields:
                  a: d:a
                  n: {column: d:n, type: lnog}
                  a: d:b
                indexes:
                  i:
                    key: [n, b]
                    inclde: [a]
                    where: a = 5
                  j: {kye: [a], where: n = 1}
                """))
        .containsExactly(
            "s.yaml:4:26: unknown type \"lnog\"; did you mean \"long\"?",
            "s.yaml:5:3: \"a\" is repeated from line 3; remove or rename one",
            "s.yaml:8:14: unknown field \"b\"; did you mean \"a\"?",
            "s.yaml:9:5: unknown key \"inclde\"; did you mean \"include\"?",
            "s.yaml:10:16: a number cannot be compared with the string field \"a\";"
                + " use a string, in single quotes",
            "s.yaml:11:7: unknown key \"kye\"; did you mean \"key\"?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          name | write family:qualifier
          _sidekey:a | Sidekey's own
          {family: _sidekey} | Sidekey's own
          {family: 'd:a'} | allows no family
          d:\\xZ | two hexadecimal digits
          "d:\\xFF" | use single quotes
          {column:d:a} | space after the colon
          {type: string} | has no source
          {column: d:a, family: d} | several sources
          {column: d:a, type: long} | needs "stored"
          {column: d:a, stored: binary} | needs a type
          {family: d, value_type: long} | needs "stored"
          {column: d:a, values: true} | only to a family field
          {column: d:a, zone: UTC} | only to a timestamp
          {column: d:a, split: ''} | is empty
          {column: d:a, ignore_case: maybe} | true or false
          {column: d:a, type: bytes, ignore_case: true} | only to a string
          {column: d:a, type: int, stored: binary, split: x} | cut a binary value
          {column: d:a, type: timestamp, stored: text, zone: Asia/Shangai} | "Asia/Shanghai"?
          {column: d:a, type: timestamp, stored: text, format: yyyy-mm-dd} | whole date
          {column: d:a, type: timestamp, stored: text, format: yyyy-MM-dd hh} | unambiguous hour
          {column: d:a, type: timestamp, stored: binary, format: yyyyMMdd} | stored: text
          {row_key: {length: 4}, type: long, stored: binary} | 8 bytes, not 4
          {row_key: {offset: -2, length: 4}} | past the end
          {row_key: {split: _}} | "part" is missing
          {row_key: {split: _, part: 4..3}} | write 3..4
          {row_key: {split: _, part: 1, offset: 1}} | one pair or the other
          {row_key: {}, transform: invert} | needs a whole number
          {row_key: {}, transform: reverse_bits} | "reverse_bytes"?
          !!merge x | no YAML tags
          """)
  void explainsABadField(String field, String message) {
    assertThat(problems("table: t\nindexes: {i: {key: [f]}}\nfields:\n  f: " + field))
        .singleElement()
        .asString()
        .startsWith("s.yaml:4:")
        .contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [a] | needs at least key
          {} | "key" is missing
          {key: []} | key is empty
          {key: [d:a]} | declare the column
          {key: [a down]} | only asc or desc
          {key: [a, a desc]} | in the key twice
          {key: [x, y]} | different families
          {key: [x, z]} | no cell shares
          {key: [a], include: [x]} | cannot be included
          {key: [a], include: [a, a]} | included twice
          {key: [a], scope: local, buckets: 4} | local index
          {key: [a], scope: local, writes: deferred} | always sync
          {key: [a], buckets: 257} | from 1 to 256
          {key: [a], bucket_by: value} | needs buckets
          {key: [a], where: "a ="} | expected a value
          """)
  void explainsABadIndex(String index, String message) {
    String fields =
        "{a: d:a, x: {family: x, prefix: p}, y: {family: y}, z: {family: x, prefix: q}}";
    assertThat(problems("table: t\nfields: " + fields + "\nindexes:\n  i: " + index))
        .singleElement()
        .asString()
        .startsWith("s.yaml:4:")
        .contains(message);
  }

  @Test
  void explainsAFileThatIsNoSpec() {
    Map.of(
            "",
            "1:1: the spec is empty",
            "table: t\nfields:\n\ta: d:a",
            "3:1: a spec cannot have a tab",
            "table: t\nfields: {a: d:a\nindexes: {}",
            "from line 2",
            "table: t\n---\ntable: u",
            "2:1: a second YAML document",
            "table: t\n# \u001b",
            "2:3: the character U+001B",
            "table:\u00a0t\nfields: {}",
            "line 1 has a no-break space",
            "table: a b",
            "allows no table named",
            "table: hbase:meta",
            "HBase's own",
            "fields: {row_key: d:a}",
            "already names the row key",
            "fields: {\"a\\eb\": d:a}",
            "\"a\\x1Bb\" cannot be a name")
        .forEach((text, why) -> assertThatThrownBy(() -> read(text)).hasMessageContaining(why));
    for (byte[] file : List.of("a: é".getBytes(ISO_8859_1), manual.getBytes(UTF_16))) {
      assertThatThrownBy(() -> SpecReader.read("s", file)).hasMessageContaining("not UTF-8");
    }
  }

  @Test
  void namesAPastedMarkdownFence() {
    assertThatThrownBy(() -> read("```yaml\n" + manual + "```\n"))
        .hasMessageContaining("1:1: this is a Markdown fence");
  }

  @Test
  void refusesOnlyPastItsLimits() throws SpecException {
    assertThat(read(sized(1000, 64, 16)).indexes()).hasSize(64);
    String laughs =
        IntStream.range(0, 200)
            .mapToObj(
                i -> "a" + (i + 1) + ": &a" + (i + 1) + " [" + ("*a" + i + ",").repeat(9) + "]")
            .collect(joining("\n", "a0: &a0 x\n", ""));
    Map.of(
            sized(1001, 1, 1),
            "at most 1000",
            sized(1, 65, 1),
            "at most 64",
            sized(17, 1, 17),
            "at most 16",
            "#".repeat(SpecReader.MAX_BYTES + 1),
            "over 1 MB",
            "[".repeat(SpecReader.MAX_BYTES),
            "levels of nesting",
            "- ".repeat(500_000),
            "levels of nesting",
            "- a\n".repeat(200_000),
            "keys and values",
            "a: b\n".repeat(1000),
            "too many problems",
            "&a {<<: *a, fields: *a}",
            "unknown key",
            laughs,
            "aliases")
        .forEach((text, why) -> assertThatThrownBy(() -> read(text)).hasMessageContaining(why));
  }

  @Test
  void mangledSpecsAreReadOrRefusedClearly() {
    String[] pieces =
        ("{|}|[|]|: |, |- |? |&a |*a|!|'|\"|\\|\"\\UFFFFFFFF\"|\"\\x\"|\n|\t|#|>|%YAML 99999999999.1\n"
                + "|---\n|\0|😀|-|..|99999999999|, format: |, zone: |, type: |<<: |_sidekey")
            .split("\\|");
    Random random = new Random(SEED);
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
      StringBuilder text = new StringBuilder(manual.replaceAll(" *#.*", ""));
      for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
        int at = random.nextInt(20) == 0 ? 0 : random.nextInt(text.length());
        int from = random.nextInt(text.length() - 20);
        String piece =
            random.nextInt(3) == 0
                ? text.substring(from, from + random.nextInt(20))
                : pieces[random.nextInt(pieces.length)];
        text.replace(at, at + random.nextInt(6), piece);
      }
      try {
        assertThat(definitions(text.toString())).doesNotContainNull();
        accepted++;
      } catch (SpecException e) {
        assertThat(e.problems())
            .isNotEmpty()
            .allMatch(problem -> problem.matches("s\\.yaml:\\d+:\\d+: \\P{Cntrl}+"));
      }
    }
    assertThat(accepted).isPositive();
  }

  private static String sized(int fields, int indexes, int keyFields) {
    return "table: t\nfields: {%s}\nindexes: {%s}"
        .formatted(
            numbered("f#: d:#", fields),
            numbered("i#: {key: [" + numbered("f#", keyFields) + "]}", indexes));
  }

  private static String numbered(String pattern, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> pattern.replace("#", "" + i))
        .collect(joining(", "));
  }

  private static List<String> definitions(String text) throws SpecException {
    return read(text).indexes().values().stream().map(Index::definition).toList();
  }

  private static List<String> fields(String text) throws SpecException {
    return read(text).fields().values().stream().map(it -> it.name() + it.definition()).toList();
  }

  private static List<String> problems(String text) {
    return catchThrowableOfType(SpecException.class, () -> read(text)).problems();
  }

  private static Spec read(String text) throws SpecException {
    return SpecReader.read("s.yaml", text.getBytes(UTF_8));
  }
}
