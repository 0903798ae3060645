package dev.sidekey.format;

import static dev.sidekey.field.FieldFixtures.ROUNDS;
import static dev.sidekey.field.FieldFixtures.SEED;
import static dev.sidekey.format.IndexFixtures.index;
import static dev.sidekey.format.IndexFixtures.oddBytes;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class IndexTableLayoutTest {
  private final Random random = new Random(SEED);
  private final KeyFormat format = new KeyFormat(index("a: d:a", "key: [a]"));

  @Test
  void cellsComeInKeyOrderEachEntryJustBeforeItsConfirmation() {
    SortedSet<byte[]> keys = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    SortedSet<Cell> cells = new TreeSet<>(CellComparator.getInstance());
    for (int round = 0; round < ROUNDS / 5; round++) {
      byte[] key = someKey();
      keys.add(key);
      cells.add(cell(key, IndexTableLayout.confirmationQualifier(key)));
      cells.add(cell(key, IndexTableLayout.entryQualifier(key)));
    }
    List<Cell> stored = new ArrayList<>(cells);
    assertThat(stored).hasSize(2 * keys.size());
    int at = 0;
    for (byte[] key : keys) {
      for (boolean confirmation : List.of(false, true)) {
        Cell cell = stored.get(at++);
        assertThat(IndexTableLayout.key(cell)).isEqualTo(key);
        assertThat(IndexTableLayout.isConfirmation(cell)).isEqualTo(confirmation);
      }
    }
  }

  @Test
  void theRowsOfARangeHoldAllItsKeys() {
    int inside = 0;
    for (int round = 0; round < ROUNDS; round++) {
      ByteRange keys = new ByteRange(someKey(), random.nextInt(9) == 0 ? new byte[0] : someKey());
      byte[] key = someKey();
      if (keys.contains(key)) {
        inside++;
        assertThat(IndexTableLayout.rows(keys).contains(IndexTableLayout.row(key))).isTrue();
      }
    }
    assertThat(inside).isGreaterThan(ROUNDS / 10);
  }

  /** Many end near the longest row of an index table, and some are longer than any HBase row. */
  private byte[] someKey() {
    byte[] row =
        switch (random.nextInt(8)) {
          case 0 -> new byte[0];
          case 1 -> new byte[Short.MAX_VALUE - 4];
          default -> Bytes.toBytes("r".repeat(random.nextInt(4_088, 4_094)));
        };
    byte[][] values = {Bytes.toBytes("v")};
    return format.key(values, Bytes.add(row, oddBytes(random, random.nextInt(1, 5))), null);
  }

  private static Cell cell(byte[] key, byte[] qualifier) {
    return new KeyValue(
        IndexTableLayout.row(key), IndexTableLayout.FAMILY, qualifier, 1, new byte[0]);
  }
}
