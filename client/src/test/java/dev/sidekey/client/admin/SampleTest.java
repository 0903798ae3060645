package dev.sidekey.client.admin;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.spec.SpecException;
import dev.sidekey.spec.SpecReader;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class SampleTest {
  private static final String SPEC =
      "{table: t, fields: {n: {column: 'd:n', type: long, stored: binary}},"
          + " indexes: {i: {key: [n]}}}";

  /** A null value stands for a row without the column. */
  private static IndexSample sample(IntFunction<byte[]> value, IntToLongFunction time)
      throws SpecException {
    IndexSample sample = new IndexSample(SpecReader.read("s", toBytes(SPEC)).indexes().get("i"));
    for (int i = 0; i < 1000; i++) {
      byte[] bytes = value.apply(i);
      byte[] qualifier = toBytes(bytes == null ? "other" : "n");
      sample.add(
          Result.create(
              List.of(
                  new KeyValue(toBytes(i), toBytes("d"), qualifier, time.applyAsLong(i), bytes))));
    }
    return sample;
  }

  @Test
  void countsValues() throws SpecException {
    IndexSample sample = sample(i -> toBytes(i < 700 ? -5L : i % 9), i -> 1);

    assertThat(sample.entries()).isEqualTo(1000);
    assertThat(sample.distinctValues()).isEqualTo(10);
    assertThat(sample.rowsPerValue()).isEqualTo(100);
    assertThat(sample.commonestValue()).isEqualTo(-5L);
    assertThat(sample.commonestShare()).isEqualTo(0.7);
    assertThat(sample.undecodableShare()).isZero();
  }

  @Test
  void aSparseColumnOfTheWrongTypeShows() throws SpecException {
    IndexSample sample = sample(i -> i < 4 ? toBytes("12") : null, i -> 1);

    assertThat(sample.undecodableShare()).isEqualTo(1);
    assertThat(sample.undecodableExamples()).hasSize(3).allMatch(text -> text.endsWith("n: 12"));
  }

  @Test
  void aKeyThatFollowsTimeIsRising() throws SpecException {
    Random random = new Random(1);

    assertThat(sample(i -> toBytes((long) i + random.nextInt(50)), i -> i).isRising()).isTrue();
    assertThat(sample(i -> toBytes((long) -i), i -> i).isRising()).isTrue();
    assertThat(sample(i -> toBytes(random.nextLong()), i -> i).isRising()).isFalse();
    assertThat(sample(i -> toBytes((long) i), i -> 1).isRising()).isFalse();
  }

  @Test
  void placesAreSpreadBetweenTwoKeys() {
    assertThat(Bytes.toString(Sampler.between(toBytes("row00000"), toBytes("row08000"), 1, 4)))
        .isEqualTo("row0200");
    assertThat(Sampler.between(new byte[] {0}, new byte[] {(byte) 200}, 3, 4))
        .containsExactly(150, 0, 0);
    assertThat(Sampler.between(toBytes("a"), toBytes("a"), 1, 2)).startsWith('a');
  }
}
