package dev.sidekey.field;

import static dev.sidekey.field.FieldFixtures.ROUNDS;
import static dev.sidekey.field.FieldFixtures.SEED;
import static dev.sidekey.field.FieldFixtures.bytes;
import static dev.sidekey.field.FieldFixtures.field;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CanonicalOrderTest {
  private final Random random = new Random(SEED);

  @Test
  void integers() {
    check("short", () -> (short) someLong(16), Short::compare, v -> Bytes.toBytes((short) v));
    check("int", () -> (int) someLong(32), Integer::compare, v -> Bytes.toBytes((int) v));
    check("long", () -> someLong(64), Long::compare, v -> Bytes.toBytes((long) v));
    check("boolean", random::nextBoolean, Boolean::compare, v -> Bytes.toBytes((boolean) v));
  }

  @Test
  void timestamps() {
    check(
        "timestamp",
        () -> Instant.ofEpochMilli(someLong(46)),
        Instant::compareTo,
        v -> Bytes.toBytes(v.toEpochMilli()));
  }

  @Test
  void floatingPoint() {
    // Adding zero turns -0.0 into 0.0, and compare puts NaN last.
    check(
        "float",
        () -> random.nextBoolean() ? (float) oddDouble() : Float.intBitsToFloat(random.nextInt()),
        (a, b) -> Float.compare(a + 0f, b + 0f),
        v -> Bytes.toBytes((float) v));
    check(
        "double",
        () -> random.nextBoolean() ? oddDouble() : Double.longBitsToDouble(random.nextLong()),
        (a, b) -> Double.compare(a + 0d, b + 0d),
        v -> Bytes.toBytes((double) v));
  }

  @Test
  void decimals() {
    check(
        "decimal",
        () -> {
          BigInteger digits =
              new BigInteger(random.nextInt(random.nextBoolean() ? 8 : 200), random);
          int scale = random.nextInt(3) == 0 ? random.nextInt(-90, 90) : random.nextInt(-2, 4);
          return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale);
        },
        BigDecimal::compareTo,
        Bytes::toBytes);
  }

  @Test
  void stringsAndBytes() {
    int[] letters = {0, 1, 'a', 'b', 0x7F, 0xE9, 0xD7FF, 0xFFFD, 0xFFFF, 0x10000, 0x10FFFF};
    checkForm(
        field("d:f"),
        () -> {
          int[] chosen = random.ints(random.nextInt(4), 0, 11).map(i -> letters[i]).toArray();
          return new String(chosen, 0, chosen.length);
        },
        (a, b) -> Arrays.compare(a.codePoints().toArray(), b.codePoints().toArray()),
        FieldFixtures::bytes);
    checkForm(
        field("{column: d:f, type: bytes}"),
        () -> Arrays.copyOf(Bytes.toBytes(someLong(64)), random.nextInt(9)),
        Arrays::compareUnsigned,
        v -> v);
  }

  @ParameterizedTest
  @CsvSource({
    "int, -2, 7ffffffe",
    "boolean, true, 81",
    "timestamp, 1970-01-01T00:00:01Z, 80000000000003e8",
    "float, -1, 407fffff",
    "double, NaN, fff8000000000000",
    "decimal, -0.00, 80",
    "decimal, 12.50, c00d33",
    "decimal, -12.5, 3ff2ccff",
    "decimal, 1e100, ff80650b"
  })
  void storedBytesNeverChange(String type, String text, String hex) {
    Field field = field("{column: d:f, type: " + type + ", stored: text}");
    assertThat(HexFormat.of().formatHex(only(field, bytes(text)))).isEqualTo(hex);
  }

  @Test
  void foldingIsIdempotentAndKeepsPrefixes() {
    for (int c = 0; c < 0x20000; c++) {
      byte[] letter = bytes(Character.toString(c));
      byte[] folded = Utf8.fold(letter);
      byte[] inWord = Utf8.fold(Bytes.add(bytes("A"), letter, bytes("Σ")));
      if (!Arrays.equals(Utf8.fold(folded), folded)
          || !Arrays.equals(inWord, Bytes.add(bytes("a"), folded, bytes("σ")))) {
        throw new AssertionError("U+" + Integer.toHexString(c));
      }
    }
  }

  private <T> void check(
      String type, Supplier<T> values, Comparator<T> order, Function<T, byte[]> binary) {
    String start = "{column: d:f, type: " + type + ", stored: ";
    checkForm(field(start + "binary}"), values, order, binary);
    checkForm(field(start + "text}"), values, order, FieldFixtures::bytes);
  }

  /** Neighbours in value order are the hardest pairs, and if they agree then all pairs do. */
  private <T> void checkForm(
      Field field, Supplier<T> values, Comparator<T> order, Function<T, byte[]> stored) {
    T previous = null;
    for (T value : Stream.generate(values).limit(ROUNDS).sorted(order).toList()) {
      byte[] canonical = only(field, stored.apply(value));
      @SuppressWarnings("unchecked")
      T back = (T) field.type().toJava(canonical);
      assertThat(order.compare(back, value)).as("%s came back as %s", value, back).isZero();
      assertThat(field.type().width()).isIn(-1, canonical.length);
      assertThat(field.rawOf(canonical)).isIn(null, stored.apply(value));
      if (previous != null) {
        int byBytes = Arrays.compareUnsigned(only(field, stored.apply(previous)), canonical);
        assertThat(Integer.signum(byBytes))
            .as("%s: %s against %s", field.definition(), previous, value)
            .isEqualTo(Integer.signum(order.compare(previous, value)));
      }
      previous = value;
    }
  }

  private static byte[] only(Field field, byte[] raw) {
    List<byte[]> out = new ArrayList<>();
    assertThat(field.decode(raw, out)).as(() -> Bytes.toStringBinary(raw)).isTrue();
    assertThat(out).hasSize(1);
    return out.get(0);
  }

  private long someLong(int bits) {
    long value =
        random.nextInt(20) == 0
            ? Long.MAX_VALUE >> (64 - bits)
            : random.nextLong() >> random.nextInt(64 - bits, 64);
    return random.nextBoolean() ? value : ~value;
  }

  private double oddDouble() {
    double[] odd = {
      0,
      1,
      Double.MIN_VALUE,
      Float.MIN_VALUE,
      Double.MAX_VALUE,
      Double.POSITIVE_INFINITY,
      Double.NaN
    };
    return odd[random.nextInt(odd.length)] * (random.nextBoolean() ? 1 : -1);
  }
}
