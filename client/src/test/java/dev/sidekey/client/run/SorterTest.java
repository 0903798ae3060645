package dev.sidekey.client.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.plan.Order;
import dev.sidekey.field.RowValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class SorterTest {
  /** Sources are sorted only by each rank's first value, and memory holds a few rows. */
  @Test
  void sortsTiesOfAnySizeInLittleMemory() throws IOException {
    Comparator<byte[][]> order = Order.BY_ROW;
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      int groups = 1 + random.nextInt(20);
      List<Found> rows = new ArrayList<>();
      for (int i = random.nextInt(100); i > 0; i--) {
        byte[] key = Bytes.toBytes(i);
        rows.add(
            new Found(
                RowValues.of(key, null), new byte[][] {{(byte) random.nextInt(groups)}, key}));
      }
      Collections.shuffle(rows, random);
      rows.sort(Comparator.comparing(row -> row.rank[0][0]));
      Sorter.Source source =
          new Sorter.Source() {
            @Override
            public Matches open(byte[][] after) {
              Iterator<Found> rest =
                  rows.stream()
                      .filter(row -> after == null || row.rank[0][0] >= after[0][0])
                      .iterator();
              return () -> rest.hasNext() ? rest.next() : null;
            }

            @Override
            public boolean isPassed(byte[][] held, byte[][] latest) {
              return held[0][0] < latest[0][0];
            }
          };
      Sorter sorter = new Sorter(source, order, null, 1 + random.nextInt(9), random.nextInt(3_000));
      List<Found> sorted = new ArrayList<>();
      for (Found row = sorter.next(); row != null; row = sorter.next()) {
        sorted.add(row);
      }
      assertThat(sorted)
          .as("seed %d", seed)
          .isEqualTo(rows.stream().sorted(Comparator.comparing(row -> row.rank, order)).toList());
    }
  }
}
