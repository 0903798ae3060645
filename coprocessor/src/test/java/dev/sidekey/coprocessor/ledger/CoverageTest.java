package dev.sidekey.coprocessor.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Definitions;
import dev.sidekey.format.LedgerLayout;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.Claim;
import dev.sidekey.format.proto.Span;
import dev.sidekey.format.proto.Tenure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Result;
import org.junit.jupiter.api.Test;

/** Overlapping tenures and their spans, against an array that has one slot for each row. */
class CoverageTest {
  private static final int ROWS = 12;
  private static final int INSTANCE = 7;

  @Test
  void eachRowIsCoveredAsItsLatestHolderSays() throws IOException {
    for (int seed = 0; seed < 2_000; seed++) {
      Random random = new Random(seed);
      boolean[] covered = new boolean[ROWS];
      List<Cell> cells = new ArrayList<>();
      for (int epoch = random.nextInt(6); epoch < 6; epoch++) {
        int[] rows = randomRows(random, 0, ROWS);
        Arrays.fill(covered, rows[0], rows[1], false);
        List<Span> spans = List.of(Spans.of(range(rows), false, epoch));
        boolean loading = random.nextInt(8) == 0;
        for (int builds = random.nextInt(3); builds > 0; builds--) {
          int[] built = randomRows(random, rows[0], rows[1]);
          spans = Spans.cover(spans, range(built));
          Arrays.fill(covered, built[0], built[1], !loading);
        }
        cells.add(cell("r" + random.nextInt(), epoch + 1, range(rows), spans, loading));
      }
      cells.sort(CellComparator.getInstance());

      List<Span> coverage =
          new LedgerView(Result.create(cells), Definitions.NONE).coverage(INSTANCE);

      for (int row = 0; row < ROWS; row++) {
        byte[] key = {(byte) row, 1};
        assertThat(coverage.stream().filter(span -> Spans.rows(span).contains(key)))
            .as("row %d with seed %d", row, seed)
            .extracting(Span::getCovered)
            .containsExactly(covered[row]);
      }
    }
  }

  private static int[] randomRows(Random random, int from, int to) {
    int start = random.nextInt(from, to);
    return new int[] {start, random.nextInt(start, to) + 1};
  }

  private static ByteRange range(int[] rows) {
    return new ByteRange(bound(rows[0]), bound(rows[1]));
  }

  private static byte[] bound(int row) {
    return row % ROWS == 0 ? new byte[0] : new byte[] {(byte) row};
  }

  private static Cell cell(
      String region, int epoch, ByteRange rows, List<Span> spans, boolean loading) {
    Tenure tenure =
        Tenure.newBuilder()
            .setRegion(region)
            .setEpoch(epoch)
            .setStart(Wire.of(rows.start()))
            .setEnd(Wire.of(rows.end()))
            .setLoading(loading)
            .addClaims(Claim.newBuilder().setInstance(INSTANCE).addAllSpans(spans))
            .build();
    return new KeyValue(
        new byte[1],
        LedgerLayout.FAMILY,
        LedgerLayout.qualifier(LedgerLayout.TENURE, region),
        tenure.toByteArray());
  }
}
