package dev.sidekey.condition;

import static dev.sidekey.field.FieldFixtures.ROUNDS;
import static dev.sidekey.field.FieldFixtures.SEED;
import static dev.sidekey.field.FieldFixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.field.Field;
import dev.sidekey.field.FieldFixtures;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionsTest {
  private static final Map<String, Field> FIELDS =
      FieldFixtures.fields(
          """
          user: d:user
          order: {column: d:order, type: long, stored: text}
          n: {column: d:n, type: int, stored: text}
          f: {column: d:f, type: float, stored: text}
          amount: {column: d:amount, type: decimal, stored: text}
          paid: {column: d:paid, type: boolean, stored: text}
          at: {column: d:at, type: timestamp, stored: binary, zone: Asia/Shanghai}
          labels: {column: d:labels, split: ","}
          tag: {family: tag, value_type: int, stored: text}
          event: {family: ev, qualifier: {split: _, part: 1}}
          not: d:not
          first name: d:first
          城市: d:city
          """);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          user='it''s' and order>=-1 | user = 'it''s' AND order >= -1
          "not" = 'a' or "first name" = X'5F' | "not" = 'a' OR "first name" = '_'
          城市 like '杭%' | 城市 LIKE '杭%'
          user LIKE 'a\\_b' | user = 'a_b'
          user NOT IN ('', 'a') | user NOT IN ('', 'a')
          row_key LIKE X'00FF25' | ROW_KEY LIKE X'00FF25'
          not (n = 1 or (paid and n > 2)) | n != 1 AND (paid != true OR n <= 2)
          n = 1 and (n = 2 and n = 3) | n = 1 AND n = 2 AND n = 3
          n < 2.5 | n <= 2
          n > -1e-999999999 | n >= 0
          n = 99999999999 | n IN ()
          n < 1e999999999 | n IS NOT NULL
          order = 9007199254740993 | order = 9007199254740993
          n in (3, 1, 2.5, 1.0) | n IN (1, 3)
          f = 0.1 or f = nan or f > -infinity | f = 0.1 OR f = NaN OR f > -Infinity
          at >= '2024-12-11 15:30' | at >= '2024-12-11T07:30:00Z'
          not labels = 'a' | NOT (labels = 'a')
          not tag['age'] < 18 | tag['age'] >= 18
          not event['buy'] = 'x' | NOT (event['buy'] = 'x')
          not n < order | n >= order
          """)
  void normalises(String text, String expected) {
    assertThat(parse(text)).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          `` | 1 | expected a field but found the end
          n = 1 and usr = 'a' | 11 | unknown field "usr"; did you mean "user"?
          user = "bob" | 8 | put a string in single quotes
          user = 'bob | 8 | never closed
          user = ‘bob’ | 8 | straight quote
          user == 'a' | 6 | use =
          user = 5 | 8 | a number cannot be compared with the string field "user"
          n = '5' | 5 | use a number, without quotes
          n = NULL | 5 | use IS NULL
          n = NaN | 5 | NaN cannot be compared
          n = 1 adn n = 2 | 7 | did you mean AND?
          n betwen 1 and 2 | 3 | did you mean BETWEEN?
          (n = 1 | 7 | but found the end
          n = ? | 5 | no parameter
          n LIKE '1%' | 8 | LIKE does not apply
          user LIKE '%a' | 11 | only a prefix
          user LIKE 'a_%' | 11 | write \\_
          user = X'F' | 8 | pairs of hexadecimal digits
          user = X'FF' | 8 | not UTF-8
          at > 2024-12-11 | 6 | times in single quotes
          at > '11/12/2024' | 6 | is not a time
          f > 1e39 | 5 | out of range
          amount > 1e999999999 | 10 | out of range
          labels != 'a' | 1 | use NOT
          labels = user | 1 | has many values
          user < n | 1 | cannot be compared with the int field "n"
          user['a'] = 'b' | 5 | family field
          """)
  void explainsMistakes(String text, int position, String message) {
    assertThatThrownBy(() -> parse(text))
        .isInstanceOf(ConditionException.class)
        .hasMessageContainingAll("position " + position + ":", message);
  }

  @Test
  void bindsParametersAsValuesNeverAsText() {
    assertThat(parse("user = ? AND paid = ?", "x' OR n = '1", true))
        .hasToString("user = 'x'' OR n = ''1' AND paid = true");
    assertThat(parse("user = ?", "\u001b[2J")).hasToString("user = X'1B5B324A'");
    assertThat(parse("amount = ? AND f = ?", 0.1, 0.1)).hasToString("amount = 0.1 AND f = 0.1");
    assertThat(parse("order IN (?, ?)", List.of(Long.MAX_VALUE, (byte) 1), BigInteger.TWO))
        .hasToString("order IN (1, 2, 9223372036854775807)");
    assertThat(parse("at IN (?, ?, ?)", Instant.ofEpochSecond(1, 999), new Date(1000), 1000L))
        .hasToString("at = '1970-01-01T00:00:01Z'");
    assertThatThrownBy(() -> parse("n = ?", (Object) null)).hasMessageContaining("IS NULL");
    assertThatThrownBy(() -> parse("n = ?", 1, 2)).hasMessageContaining("2 parameters");
    assertThatThrownBy(() -> parse("n = ?", List.of(1))).isInstanceOf(ConditionException.class);
    assertThatThrownBy(() -> parse("at = ?", Instant.MAX)).hasMessageContaining("out of range");
  }

  @Test
  void aRangeOnAListTestsOneValue() {
    assertThat(parse("labels >= 'b' AND labels <= 'c'").holds(row("k", "d:labels", "a,d")))
        .isTrue();
    assertThat(parse("labels BETWEEN 'b' AND 'c'").holds(row("k", "d:labels", "a,d"))).isFalse();
  }

  @Test
  void aKeyMayPickSeveralCells() {
    Condition condition = parse("event['buy'] = 'x'");
    assertThat(condition.holds(row("k", "ev:1_buy", "y", "ev:2_buy", "x"))).isTrue();
    assertThat(condition.holds(row("k", "ev:1_buy", "y", "ev:2_see", "x"))).isFalse();
  }

  @Test
  void parsesSelections() {
    CellMatch cell = (CellMatch) Conditions.parseSelection("tag['age']", FIELDS);
    assertThat(cell.key()).asString().isEqualTo("age");
    assertThat(Conditions.parseSelection("n", FIELDS).fields()).containsExactly(FIELDS.get("n"));
  }

  @Test
  void refusesOnlyPastItsLimits() {
    assertThat(parse("(".repeat(64) + "paid" + ")".repeat(64))).isInstanceOf(Match.class);
    assertThat(((Or) parse("paid" + " OR paid".repeat(999))).terms()).hasSize(1000);
    assertThat(parse("n IN (?)", Collections.nCopies(10_000, 1))).hasToString("n = 1");
    Map.of(
            "(".repeat(500_000),
            "nested more than 64",
            "NOT ".repeat(200_000),
            "nested more than 64",
            "paid" + " OR paid".repeat(1000),
            "more than 1000 comparisons",
            "n IN (1" + ",1".repeat(10_000) + ")",
            "more than 10000 values",
            "n = " + "9".repeat(900_000),
            "at most 4096",
            " ".repeat(1_000_001),
            "longer than 1000000")
        .forEach((text, why) -> assertThatThrownBy(() -> parse(text)).hasMessageContaining(why));
  }

  @Test
  void mangledConditionsParseOrAreRefusedClearly() {
    List<String> valid =
        List.of(
            "NOT ( user LIKE 'a%' OR n BETWEEN 1 AND 2.5 )",
            "tag [ 'a' ] IN ( 1 , 2 ) AND at < '2024-12-11'",
            "amount >= f OR ROW_KEY != X'00' AND labels IS NOT NULL");
    List<String> words = new ArrayList<>(List.of(String.join(" ", valid).split(" ")));
    words.addAll(
        List.of("' \" ? - . e \0 \ud83d 😀 1e2147483647 1e-2147483647 NaN true".split(" ")));
    Random random = new Random(SEED);
    int accepted = 0;
    for (int round = 0; round < 10 * ROUNDS; round++) {
      String[] parts = valid.get(random.nextInt(valid.size())).split(" ");
      for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
        parts[random.nextInt(parts.length)] = words.get(random.nextInt(words.size()));
      }
      String whole = String.join(random.nextInt(5) == 0 ? "" : " ", parts);
      String text = round % 4 == 0 ? whole.substring(0, random.nextInt(whole.length())) : whole;
      Condition condition;
      try {
        condition = parse(text);
      } catch (ConditionException e) {
        assertThat(e.position()).isBetween(1, text.length() + 1);
        assertThat(e.getMessage()).doesNotContain("\0");
        continue;
      }
      assertThat(parse(condition.toString())).as(text).isEqualTo(condition);
      accepted++;
    }
    assertThat(accepted).isPositive();
  }

  private static Condition parse(String text, Object... parameters) {
    return Conditions.parse(text, FIELDS, Arrays.asList(parameters));
  }
}
