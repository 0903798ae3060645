package dev.sidekey.field;

import static dev.sidekey.field.FieldFixtures.ROUNDS;
import static dev.sidekey.field.FieldFixtures.SEED;
import static dev.sidekey.field.FieldFixtures.bytes;
import static dev.sidekey.field.FieldFixtures.field;
import static dev.sidekey.field.FieldFixtures.row;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int | ' +007 ' | [7]
          int | '' | []
          int | 2147483648 | undecodable
          int | -2147483649 | undecodable
          int | 4.0 | undecodable
          int | - | undecodable
          long | 99999999999999999999 | undecodable
          long, transform: invert | 9223372036854775800 | [7]
          long, transform: reverse_bytes | 0021 | [1200]
          boolean | TRUE | [true]
          boolean | maybe | undecodable
          double | -inf | [-Infinity]
          double | 1d | undecodable
          float | 1e39 | undecodable
          decimal | .50 | [0.5]
          decimal | 100. | [100]
          decimal | 0e999999999999 | [0]
          decimal | 1e999999999 | undecodable
          decimal | 1e-1001 | undecodable
          decimal | 1,5 | undecodable
          timestamp | 2024-12-11 | [2024-12-11T00:00:00Z]
          timestamp | 2024-02-30 | undecodable
          timestamp | 2024-12-11 15:30:01.123999 | [2024-12-11T15:30:01.123Z]
          timestamp, zone: Asia/Shanghai | 2024-12-11 15:30 | [2024-12-11T07:30:00Z]
          timestamp, zone: Asia/Shanghai | 2024-12-11T15:30-0100 | [2024-12-11T16:30:00Z]
          timestamp, format: yyyyMMddHH | 2024121115 | [2024-12-11T15:00:00Z]
          timestamp, format: yyyyMMddHHmmssSSS | 20241211153001123 | [2024-12-11T15:30:01.123Z]
          timestamp, format: dd/MMM/yyyy:HH:mm Z | 11/DEC/2024:15:30 +0800 | [2024-12-11T07:30:00Z]
          timestamp, format: dd/MM/yyyy hh a | 11/12/2024 03 PM | [2024-12-11T15:00:00Z]
          timestamp, format: dd/MM/yyyy | 30/02/2024 | undecodable
          timestamp, format: epoch_seconds | 60 | [1970-01-01T00:01:00Z]
          timestamp, format: epoch_seconds | 9223372036854775807 | undecodable
          """)
  void readsText(String type, String cell, String expected) {
    Field field = field("{column: d:f, stored: text, type: " + type + "}");
    assertThat(decoded(field, bytes(cell))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {} | a_b | [a_b]
          {offset: 1, length: 2} | abcd | [bc]
          {offset: 3, length: 2} | abcd | []
          {offset: -3} | abcd | [bcd]
          {offset: -5} | abcd | []
          {offset: 4} | abcd | []
          {split: _, part: 1} | a_b_c | [b]
          {split: _, part: 3} | a_b_c | []
          {split: _, part: 1..2} | a_b_c_d | [b_c]
          {split: _, part: 1..2} | a_b | []
          {split: _, part: 1..} | a_b_c_ | [b_c_]
          {split: _, part: -2} | a_b_c | [b]
          {split: _, part: -4..-1} | a_b_c | []
          {split: _, part: 2..-2} | a_b_c | []
          {split: __, part: -1} | a___b | [_b]
          """)
  void slicesRowKeysAndQualifiers(String slice, String raw, String expected) {
    assertThat(decoded(field("{row_key: " + slice + "}"), bytes(raw))).isEqualTo(expected);
    assertThat(decoded(field("{family: f, qualifier: " + slice + "}"), bytes(raw)))
        .isEqualTo(expected);
  }

  @Test
  void undoesAndRedoesRowKeyTransforms() {
    String start = "{stored: binary, row_key: {offset: ";
    Field user = field(start + "0, length: 8}, type: long, transform: reverse_bits}");
    Field placed = field(start + "8}, type: timestamp, transform: invert}");
    byte[] first = Bytes.toBytes(Long.reverse(1234));
    byte[] second = Bytes.toBytes(Long.MAX_VALUE - 5000);
    RowValues row = row(Bytes.add(first, second, bytes("suffix")));

    assertThat(JavaValues.ofRow(user, row)).containsExactly(1234L);
    assertThat(JavaValues.ofRow(placed, row)).containsExactly(Instant.ofEpochMilli(5000));
    assertThat(user.rawOf(user.values(row).get(0))).isEqualTo(first);
    assertThat(placed.rawOf(placed.values(row).get(0))).isEqualTo(second);
    assertThat(List.of(placed.rowKeyOffset(), placed.rowKeyLength())).containsExactly(8, 8);
  }

  @Test
  void aListGivesDistinctValuesButPrintsAsWritten() {
    Field labels = field("{column: d:f, split: ',', ignore_case: true}");
    assertThat(decoded(labels, bytes("É,b,,é,B,"))).isEqualTo("[é, b]");
    assertThat(JavaValues.ofRow(labels, row("k", "d:f", "É,b,,é"))).containsExactly("É", "b", "é");
    String many = IntStream.range(0, 200_000).mapToObj(i -> "v" + i / 2).collect(joining(","));
    assertThat(labels.values(row("k", "d:f", many)).size()).isEqualTo(100_000);
  }

  @Test
  void aBadItemDoesNotHideTheOthers() {
    Field numbers = field("{column: d:f, split: ',', type: int, stored: text}");
    List<byte[]> out = new ArrayList<>();
    assertThat(numbers.decode(bytes("1,x,01,2"), out)).isFalse();
    assertThat(out).map(ValueType.INT::toJava).containsExactly(1, 2);
  }

  @Test
  void aFamilyYieldsTheQualifiersWithItsPrefix() {
    Field tag = field("{family: t, prefix: p, values: true, value_type: int, stored: binary}");
    RowValues row = row("k", "s:p0", "", "t:a", "", "t:p1", "", "t:p2", "", "tt:p3", "");
    assertThat(JavaValues.ofRow(tag, row)).containsExactly("p1", "p2");
    assertThat(tag.cells(row, bytes("p2"))).hasSize(1);
    assertThat(tag.cells(row, bytes("a"))).isEmpty();
    assertThat(JavaValues.ofCell(tag, Bytes.toBytes(7))).isEqualTo(7);
    assertThat(JavaValues.ofCell(tag, bytes("x"))).isEqualTo(bytes("x"));
    assertThat(tag.decodeValue(bytes("x"))).isNull();
  }

  @Test
  void decimalsKeepTheirPlacesInOutputAndHaveLimits() {
    Field amount = field("{column: d:f, type: decimal, stored: text}");
    assertThat(JavaValues.ofRow(amount, row("k", "d:f", "12.50")))
        .containsExactly(new BigDecimal("12.50"));
    assertThat(decoded(amount, bytes("7".repeat(1000)))).isEqualTo("[" + "7".repeat(1000) + "]");
    assertThat(decoded(amount, bytes("7".repeat(1001)))).isEqualTo("undecodable");
    assertThat(decoded(amount, bytes("7".repeat(5_000_000)))).isEqualTo("undecodable");
  }

  @Test
  void malformedUtf8IsNotAString() {
    for (String hex : List.of("ff", "c080", "eda080", "e282", "f4908080")) {
      assertThat(decoded(field("d:f"), Bytes.fromHex(hex))).isEqualTo("undecodable");
    }
  }

  @Test
  void noBytesMakeAFieldThrow() {
    Random random = new Random(SEED);
    for (ValueType type : ValueType.values()) {
      for (String stored : List.of("text", "binary")) {
        Field field = field("{column: d:f, type: " + type + ", stored: " + stored + "}");
        for (int round = 0; round < ROUNDS; round++) {
          byte[] cell = new byte[random.nextInt(12)];
          random.nextBytes(cell);
          for (int i = 0; i < cell.length && round % 2 == 0; i++) {
            cell[i] = (byte) "0019-+.e :".charAt(random.nextInt(10));
          }
          RowValues row = row("k", "d:f", cell);
          assertThat(JavaValues.ofRow(field, row))
              .as(() -> type + " " + Arrays.toString(cell))
              .hasSameSizeAs(field.values(row));
        }
      }
    }
  }

  private static String decoded(Field field, byte[] raw) {
    List<byte[]> out = new ArrayList<>();
    return field.decode(raw, out)
        ? out.stream().map(field.type()::toJava).toList().toString()
        : "undecodable";
  }
}
