package dev.sidekey.format;

import static dev.sidekey.field.FieldFixtures.SEED;
import static dev.sidekey.format.IndexFixtures.index;
import static dev.sidekey.format.IndexFixtures.oddBytes;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NarrowingTest {
  private static final String FIELDS =
      "a: {column: 'd:a', type: bytes}, b: {column: 'd:b', type: bytes}";

  private final Random random = new Random(SEED);

  @ParameterizedTest
  @ValueSource(strings = {"key: [a, b]", "key: [a desc, b desc]", "key: [a, b], buckets: 4"})
  void keepsEveryKeyOfTheRowsAndOfALookupNoOther(String definition) {
    KeyFormat format = new KeyFormat(index(FIELDS, definition));
    for (int i = 0; i < 20_000; i++) {
      byte[] row = oddBytes(random, 1 + random.nextInt(2));
      byte[] key = format.key(values(), row, null);
      ByteRange rows = new ByteRange(bytes(), bytes());

      byte[] other = format.key(values(), row, null);
      ByteRange any =
          new ByteRange(
              startOf(random.nextBoolean() ? key : other), ByteRange.afterPrefix(startOf(key)));
      ByteRange narrowed = format.narrow(any, rows);
      assertThat(narrowed.intersect(any)).isEqualTo(narrowed);
      if (any.contains(key) && rows.contains(row)) {
        assertThat(narrowed.contains(key)).as("%s for rows %s", any, rows).isTrue();
      }

      ByteRange lookup = ByteRange.withPrefix(Arrays.copyOf(key, format.parse(key).end(1)));
      assertThat(format.narrow(lookup, rows).contains(key)).isEqualTo(rows.contains(row));
    }
  }

  private byte[][] values() {
    return new byte[][] {bytes(), random.nextInt(4) == 0 ? null : bytes()};
  }

  private byte[] bytes() {
    return oddBytes(random, random.nextInt(3));
  }

  private byte[] startOf(byte[] key) {
    return Arrays.copyOf(key, random.nextInt(key.length + 1));
  }
}
