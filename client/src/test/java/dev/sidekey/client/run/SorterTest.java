package dev.sidekey.client.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.QueryException;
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
      long largestTie =
          rows.stream()
              .mapToLong(a -> rows.stream().filter(b -> a.rank[0][0] == b.rank[0][0]).count())
              .max()
              .orElse(0);
      // The least memory in which the largest tie stays within the limit on passes.
      long least = rows.isEmpty() ? 0 : (largestTie / Sorter.MAX_PASSES + 1) * rows.get(0).weight();
      Sorter sorter =
          new Sorter(
              source(rows), order, null, 1 + random.nextInt(9), least + random.nextInt(3_000));
      assertThat(drain(sorter))
          .as("seed %d", seed)
          .isEqualTo(rows.stream().sorted(Comparator.comparing(row -> row.rank, order)).toList());
    }
  }

  @Test
  void limitsThePassesOverOneTieButNotThoseThatAdvance() throws IOException {
    int most = 2 * Sorter.MAX_PASSES;
    assertThat(drain(holdingTwo(50, most - 2))).hasSize(50 * (most - 2));
    assertThat(drain(holdingTwo(1, most))).hasSize(most);
    assertThatThrownBy(() -> drain(holdingTwo(1, most + 1)))
        .isInstanceOf(QueryException.class)
        .hasMessageContaining("must be sorted together");
  }

  private static Sorter holdingTwo(int ties, int size) {
    List<Found> rows = new ArrayList<>();
    for (int i = 0; i < ties * size; i++) {
      byte[] key = Bytes.toBytes(-1 - i);
      rows.add(new Found(RowValues.of(key, null), new byte[][] {{(byte) (i / size)}, key}));
    }
    return new Sorter(source(rows), Order.BY_ROW, null, Long.MAX_VALUE, 2 * rows.get(0).weight());
  }

  private static List<Found> drain(Sorter sorter) throws IOException {
    List<Found> sorted = new ArrayList<>();
    for (Found row = sorter.next(); row != null; row = sorter.next()) {
      sorted.add(row);
    }
    return sorted;
  }

  private static Sorter.Source source(List<Found> rows) {
    return new Sorter.Source() {
      @Override
      public Matches open(byte[][] after) {
        Iterator<Found> rest =
            rows.stream().filter(row -> after == null || row.rank[0][0] >= after[0][0]).iterator();
        return () -> rest.hasNext() ? rest.next() : null;
      }

      @Override
      public boolean isPassed(byte[][] held, byte[][] latest) {
        return held[0][0] < latest[0][0];
      }
    };
  }
}
