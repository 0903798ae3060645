package dev.sidekey.mapreduce;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.format.ByteRange;
import dev.sidekey.format.proto.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FindingsTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 49, 50, 51, 1_000})
  void fewSpansTileTheKeysAndCoverNoRangeThatIsLeft(int ranges) {
    Random random = new Random(ranges);
    List<ByteRange> left = new ArrayList<>();
    for (int end = 0; left.size() < ranges; ) {
      int start = end + random.nextInt(3);
      end = start + 1 + random.nextInt(3);
      left.add(new ByteRange(Bytes.toBytes(start), Bytes.toBytes(end)));
    }
    Collections.shuffle(left, random);

    List<Span> spans = Findings.coverAllBut(new ArrayList<>(left));

    assertThat(spans).hasSizeLessThanOrEqualTo(101);
    byte[] next = new byte[0];
    for (Span span : spans) {
      ByteRange rows = new ByteRange(span.getStart().toByteArray(), span.getEnd().toByteArray());
      assertThat(rows.start()).isEqualTo(next);
      assertThat(rows.isEmpty()).isFalse();
      assertThat(span.getCovered())
          .isEqualTo(left.stream().allMatch(range -> range.intersect(rows).isEmpty()));
      next = rows.end();
    }
    assertThat(next).isEmpty();
  }
}
