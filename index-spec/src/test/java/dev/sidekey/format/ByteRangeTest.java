package dev.sidekey.format;

import static dev.sidekey.field.FieldFixtures.ROUNDS;
import static dev.sidekey.field.FieldFixtures.SEED;
import static dev.sidekey.format.IndexFixtures.oddBytes;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class ByteRangeTest {
  private final Random random = new Random(SEED);

  @Test
  void operationsAgreeWithMembership() {
    for (int round = 0; round < 10 * ROUNDS; round++) {
      ByteRange one = new ByteRange(someKey(), someKey());
      ByteRange other = new ByteRange(someKey(), someKey());
      byte[] prefix = someKey();
      byte[] key = someKey();
      byte[] longer = Bytes.add(someKey(), key);

      assertThat(one.intersect(other).contains(key))
          .isEqualTo(one.contains(key) && other.contains(key));
      assertThat(one.isEmpty()).isEqualTo(!one.contains(one.start()));
      assertThat(ByteRange.withPrefix(prefix).contains(longer))
          .isEqualTo(Bytes.startsWith(longer, prefix));
      assertThat(one.under(prefix).contains(longer))
          .isEqualTo(
              Bytes.startsWith(longer, prefix)
                  && one.contains(Bytes.tail(longer, longer.length - prefix.length)));
    }
  }

  private byte[] someKey() {
    return oddBytes(random, random.nextInt(3));
  }
}
