package dev.sidekey.format;

import static dev.sidekey.field.FieldFixtures.ROUNDS;
import static dev.sidekey.field.FieldFixtures.SEED;
import static dev.sidekey.format.Format.CLOCK_SKEW_MILLIS;
import static dev.sidekey.format.Format.NEVER;
import static dev.sidekey.format.IndexFixtures.index;
import static dev.sidekey.format.IndexFixtures.oddBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.spec.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class ValueFormatTest {
  private static final byte[] ROW = Bytes.toBytes("r");

  private final Random random = new Random(SEED);
  private final Index index =
      index(
          "a: {column: d:a, type: bytes}, b: {column: d:b, ignore_case: true},"
              + " c: {column: d:c, type: int, stored: binary}, e: e:e",
          "key: [a desc, b, c], include: [e]");
  private final KeyFormat keys = new KeyFormat(index);
  private final ValueFormat values = new ValueFormat(index);

  @Test
  void coveredCellsComeBackAsTheyWereStored() throws IOException {
    for (int round = 0; round < ROUNDS; round++) {
      byte[][] cells = {
        oddBytes(random, random.nextBoolean() ? random.nextInt(3) : random.nextInt(250, 260)),
        pick(null, new byte[0], Bytes.toBytes("Mixed"), Bytes.toBytes("lower"), new byte[] {-1}),
        pick(null, Bytes.toBytes(random.nextInt()), Bytes.toBytes("not an int")),
        pick(null, oddBytes(random, random.nextInt(300)))
      };
      long[] timestamps = Stream.generate(this::someTime).limit(4).mapToLong(it -> it).toArray();
      byte[][] parts = new byte[3][];
      List<String> expected = new ArrayList<>();
      for (int i = 0; i < cells.length; i++) {
        if (cells[i] != null) {
          var column = values.columns().get(i);
          expected.add(
              show(
                  new KeyValue(ROW, column.family(), column.qualifier(), timestamps[i], cells[i])));
          if (i < parts.length) {
            parts[i] = canonical(i, cells[i]);
          }
        }
      }
      long expiry = random.nextBoolean() ? NEVER : someTime();
      long validUntil = random.nextBoolean() ? NEVER : 2 * CLOCK_SKEW_MILLIS;

      byte[] value = values.covering(expiry, validUntil, parts, cells, timestamps);

      assertThat(ValueFormat.expiry(value)).isEqualTo(expiry);
      assertThat(ValueFormat.isDead(value)).isFalse();
      assertThat(values.cells(keys.parse(keys.key(parts, ROW, null)), value, 0))
          .extracting(ValueFormatTest::show)
          .isEqualTo(expected);
    }
  }

  @Test
  void aPlainValueHoldsOnlyItsExpiry() throws IOException {
    for (long expiry : new long[] {1, 127, 128, 1_700_000_000_000L, NEVER - 1, NEVER}) {
      byte[] value = ValueFormat.plain(expiry);
      assertThat(ValueFormat.expiry(value)).isEqualTo(expiry);
      assertThat(ValueFormat.covers(value) || ValueFormat.isDead(value)).isFalse();
    }
    assertThat(ValueFormat.isDead(ValueFormat.dead())).isTrue();
  }

  @Test
  void anEntryStopsAnsweringOneClockSkewBeforeACellExpires() throws IOException {
    byte[][] parts = {ROW, null, null};
    ParsedKey key = keys.parse(keys.key(parts, ROW, null));
    long until = 1_700_000_000_000L;
    byte[] value =
        values.covering(NEVER, until, parts, new byte[][] {ROW, null, null, ROW}, new long[4]);

    assertThat(values.cells(key, value, until - CLOCK_SKEW_MILLIS - 1)).hasSize(2);
    assertThat(values.cells(key, value, until - CLOCK_SKEW_MILLIS)).isNull();
  }

  @Test
  void cellsThatAreTooLargeAreNotCovered() {
    byte[][] parts = {new byte[0], null, null};
    for (int excess = 0; excess <= 1; excess++) {
      byte[][] cells = {new byte[0], null, null, new byte[ValueFormat.MAX_COVERED_BYTES + excess]};
      assertThat(ValueFormat.covers(values.covering(NEVER, NEVER, parts, cells, new long[4])))
          .isEqualTo(excess == 0);
    }
  }

  private byte[] canonical(int part, byte[] raw) {
    List<byte[]> decoded = new ArrayList<>();
    index.key().get(part).field().decode(raw, decoded);
    return decoded.isEmpty() ? null : decoded.get(0);
  }

  private long someTime() {
    return random.nextLong(NEVER) >>> random.nextInt(64);
  }

  private byte[] pick(byte[]... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static String show(Cell cell) {
    return CellUtil.toString(cell, true);
  }
}
