package dev.sidekey.format;

import static dev.sidekey.field.FieldFixtures.ROUNDS;
import static dev.sidekey.field.FieldFixtures.SEED;
import static dev.sidekey.format.IndexFixtures.index;
import static dev.sidekey.format.IndexFixtures.oddBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sidekey.condition.ValueRange;
import dev.sidekey.spec.Index;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeyFormatTest {
  private static final int CUT = KeyFormat.MAX_VALUE_BYTES;

  /** A type's values as they are stored, in groups of equal ones from the least up. */
  record Ladder(String type, List<List<byte[]>> rungs) {
    @SafeVarargs
    static <T> Ladder of(String type, Function<T, byte[]> store, List<T>... rungs) {
      List<List<byte[]>> stored = new ArrayList<>();
      for (List<T> rung : rungs) {
        stored.add(rung.stream().map(store).toList());
      }
      return new Ladder(type, stored);
    }

    static Ladder ofText(String type, String rungs) {
      return new Ladder(
          type + ", stored: text",
          Stream.of(rungs.split(" < ", -1))
              .map(rung -> Stream.of(rung.split(" = ", -1)).map(Bytes::toBytes).toList())
              .toList());
    }

    @Override
    public String toString() {
      return type;
    }
  }

  /** A value's place on its ladder, or -1 for a missing one. */
  private record Value(int rung, byte[] canonical) {}

  private record Keyed(Value first, Value second, byte[] row, byte[] key) {}

  private final Random random = new Random(SEED);

  static List<Ladder> ladders() {
    String floats =
        "-Infinity < -3e38 < -1.5 < -1e-44 < -0.0 = 0.0 < 1e-44 < 1 < 3e38 < Infinity < NaN";
    String long256 = "z".repeat(CUT);
    return List.of(
        Ladder.ofText("boolean", "false = 0 < true = 1"),
        Ladder.ofText("short", "-32768 < -256 < -1 < 0 < 1 < 255 < 256 < 32767"),
        Ladder.ofText("int", "-2147483648 < -5 < -1 < 0 < 1 < 7 = 007 < 65536 < 2147483647"),
        Ladder.ofText("long", Long.MIN_VALUE + " < -256 < -1 < 0 < 1 < 256 < " + Long.MAX_VALUE),
        Ladder.ofText("float", floats),
        Ladder.ofText("double", floats),
        Ladder.ofText(
            "decimal",
            "-1e90 < -10.01 < -10 < -1.0 = -1.00 < -1e-90 < 0 = -0.0 < 0.1 < 1 < 1.01 < 1e90"),
        Ladder.ofText("timestamp", "1901-01-01 < 1969-12-31 < 1970-01-01 < 2024-12-11 15:30"),
        Ladder.of(
            "decimal, stored: binary",
            text -> Bytes.toBytes(new BigDecimal(text)),
            List.of("-2.5"),
            List.of("2.5", "2.500"),
            List.of("25")),
        Ladder.of(
            "string",
            (String text) -> Bytes.toBytes(text),
            List.of(""),
            List.of("\0"),
            List.of("\0\0"),
            List.of("\1"),
            List.of("a"),
            List.of("a\0"),
            List.of("a\0b"),
            List.of("ab"),
            List.of(long256.substring(1)),
            List.of(long256),
            // Past the cut a key cannot tell values apart.
            List.of(long256 + "\0", long256 + "a", "z".repeat(40_000)),
            List.of(Character.toString(0xFFFD)),
            List.of(Character.toString(0x10000)),
            List.of(Character.toString(0x10FFFF))),
        Ladder.of(
            "bytes",
            Bytes::fromHex,
            List.of(""),
            List.of("00"),
            List.of("00".repeat(CUT)),
            List.of("00".repeat(CUT + 1), "00".repeat(CUT) + "ff"),
            List.of("0001"),
            List.of("01"),
            List.of("0100"),
            List.of("02"),
            List.of("fe"),
            List.of("ff"),
            List.of("ff00"),
            List.of("ff".repeat(CUT)),
            List.of("ff".repeat(CUT + 1), "ff".repeat(40_000))));
  }

  @ParameterizedTest
  @MethodSource("ladders")
  void keysSortByValuesAndThenByRow(Ladder first) {
    for (Ladder second : ladders()) {
      for (int directions = 0; directions < 4; directions++) {
        Index index = pair(first, (directions & 1) != 0, second, (directions & 2) != 0);
        Comparator<Keyed> expected =
            order(index, 0, Keyed::first)
                .thenComparing(order(index, 1, Keyed::second))
                .thenComparing(Keyed::row, Arrays::compareUnsigned);
        List<Keyed> keys = new ArrayList<>();
        for (int i = 0; i < ROUNDS / 30; i++) {
          keys.add(someKey(index, first, second));
        }
        keys.sort(Comparator.comparing(Keyed::key, Arrays::compareUnsigned));
        for (int i = 1; i < keys.size(); i++) {
          byte[] lower = keys.get(i - 1).key;
          byte[] upper = keys.get(i).key;
          int order = expected.compare(keys.get(i - 1), keys.get(i));
          assertThat(order).as(index.definition()).isNotPositive();
          assertThat(Arrays.equals(lower, upper)).isEqualTo(order == 0);
          assertThat(Bytes.startsWith(upper, lower)).as("a prefix").isEqualTo(order == 0);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("ladders")
  void aKeyParsesBackToItsParts(Ladder ladder) {
    for (boolean descending : List.of(false, true)) {
      Index index = pair(ladder, descending, ladder, !descending);
      KeyFormat format = new KeyFormat(index);
      for (int round = 0; round < ROUNDS / 10; round++) {
        Keyed keyed = someKey(index, ladder, ladder);
        ParsedKey parsed = format.parse(keyed.key);
        assertThat(parsed.row()).isEqualTo(keyed.row);
        assertThat(parsed.isRecheck() || format.recheckRange().contains(keyed.key)).isFalse();
        byte[] prefix = new byte[0];
        for (int part = 0; part < 2; part++) {
          byte[] value = (part == 0 ? keyed.first : keyed.second).canonical;
          boolean cut = value != null && value.length > CUT;
          assertThat(parsed.isCut(part)).isEqualTo(cut);
          assertThat(parsed.value(part)).isEqualTo(cut ? Arrays.copyOf(value, CUT) : value);
          prefix = format.extend(prefix, part, value);
          assertThat(Arrays.copyOf(keyed.key, parsed.end(part))).isEqualTo(prefix);
        }
        assertThat(keyed.key).startsWith(format.atRow(prefix, keyed.row));
        byte[] broken = Arrays.copyOf(keyed.key, random.nextInt(keyed.key.length));
        assertThatIllegalArgumentException().isThrownBy(() -> format.parse(broken));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("ladders")
  void aRangeHoldsTheKeysOfItsValuesAndOnlyOthersThatAreCutLikeABound(Ladder ladder) {
    for (boolean descending : List.of(false, true)) {
      Index index = pair(ladder, !descending, ladder, descending);
      KeyFormat format = new KeyFormat(index);
      for (int round = 0; round < ROUNDS; round++) {
        Keyed keyed = someKey(index, ladder, ladder);
        Value low = someValue(index, 1, ladder);
        Value high = someValue(index, 1, ladder);
        Value leading = random.nextInt(4) > 0 ? keyed.first : someValue(index, 0, ladder);
        byte[] prefix = format.extend(new byte[0], 0, leading.canonical);
        byte[] value = keyed.second.canonical;
        for (ValueRange range :
            ValueRange.between(
                low.canonical, random.nextBoolean(), high.canonical, random.nextBoolean())) {
          boolean wanted =
              leading.rung == keyed.first.rung
                  && value != null
                  && (range.contains(value)
                      || (value.length > CUT
                          && (keyed.second.rung == low.rung || keyed.second.rung == high.rung)));
          assertThat(format.range(prefix, 1, range).contains(keyed.key))
              .as("rung %d in %s", keyed.second.rung, range)
              .isEqualTo(wanted);
        }
      }
    }
  }

  @Test
  void bucketsSpreadKeysAndLeaveTheRestAlone() {
    String field = "a: {column: d:a, type: bytes}";
    KeyFormat plain = new KeyFormat(index(field, "key: [a]"));
    KeyFormat byRow = new KeyFormat(index(field, "key: [a], buckets: 256"));
    KeyFormat byValue = new KeyFormat(index(field, "key: [a], buckets: 7, bucket_by: value"));
    List<Byte> buckets = new ArrayList<>();
    for (int row = 0; row < 4_000; row++) {
      byte[][] values = {oddBytes(random, random.nextInt(2 * CUT))};
      byte[] rowKey = Bytes.toBytes(row);
      byte[] rest = plain.key(values, rowKey, null);
      byte[] key = byRow.key(values, rowKey, null);
      buckets.add(key[0]);
      assertThat(key).endsWith(rest).hasSize(rest.length + 1);
      assertThat(byRow.parse(key).row()).isEqualTo(rowKey);
      assertThat(byValue.key(values, rowKey, null))
          .isEqualTo(Bytes.add(byValue.bucketPrefix(byValue.bucketOfValue(values[0])), rest));
      assertThat(byRow.recheckRange().contains(key)).isFalse();
      assertThat(byRow.recheckRange().contains(byRow.recheckKey(rowKey))).isTrue();
      assertThat(byRow.parse(byRow.recheckKey(rowKey)).row()).isEqualTo(rowKey);
    }
    assertThat(buckets.stream().distinct()).hasSize(256);
  }

  private static Index pair(Ladder first, boolean firstDown, Ladder second, boolean secondDown) {
    return index(
        "a: {column: d:a, type: %s}, b: {column: d:b, type: %s}".formatted(first.type, second.type),
        "key: [a%s, b%s]".formatted(firstDown ? " desc" : "", secondDown ? " desc" : ""));
  }

  private static Comparator<Keyed> order(Index index, int part, Function<Keyed, Value> value) {
    Comparator<Keyed> up = Comparator.comparing(keyed -> value.apply(keyed).rung);
    return index.key().get(part).descending() ? up.reversed() : up;
  }

  private Keyed someKey(Index index, Ladder firstLadder, Ladder secondLadder) {
    Value first = valueAt(index, 0, firstLadder, random.nextInt(firstLadder.rungs.size()));
    Value second = someValue(index, 1, secondLadder);
    byte[] row = oddBytes(random, random.nextInt(1, 4));
    byte[][] values = {first.canonical, second.canonical};
    return new Keyed(first, second, row, new KeyFormat(index).key(values, row, null));
  }

  private Value someValue(Index index, int part, Ladder ladder) {
    int rung = random.nextInt(-1, ladder.rungs.size());
    return rung < 0 ? new Value(rung, null) : valueAt(index, part, ladder, rung);
  }

  private Value valueAt(Index index, int part, Ladder ladder, int rung) {
    List<byte[]> equal = ladder.rungs.get(rung);
    List<byte[]> decoded = new ArrayList<>();
    index.key().get(part).field().decode(equal.get(random.nextInt(equal.size())), decoded);
    return new Value(rung, decoded.get(0));
  }
}
