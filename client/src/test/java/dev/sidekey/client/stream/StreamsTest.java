package dev.sidekey.client.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.format.ByteRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class StreamsTest {
  private static final int KEYS = 100;

  @Test
  void joinsEqualThoseOfSetsUnderRandomSkips() throws IOException {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      List<TreeSet<Integer>> sets = new ArrayList<>();
      for (int i = random.nextInt(4); i >= 0; i--) {
        sets.add(
            random
                .ints(random.nextInt(150), 0, KEYS)
                .boxed()
                .collect(Collectors.toCollection(TreeSet::new)));
      }
      TreeSet<Integer> any = new TreeSet<>();
      TreeSet<Integer> all = new TreeSet<>(sets.get(0));
      TreeSet<Integer> chained = new TreeSet<>();
      List<Supplier<Candidates>> each = new ArrayList<>();
      for (TreeSet<Integer> set : sets) {
        any.addAll(set);
        all.retainAll(set);
        set.forEach(key -> chained.add(each.size() * KEYS + key));
        each.add(() -> stream(set));
      }
      check(Merge.of(each.stream().map(Supplier::get).toList()), any, StreamsTest::key, random);
      check(
          new Intersection(each.stream().map(Supplier::get).toList()),
          all,
          StreamsTest::key,
          random);
      check(new Sequence(each), chained, n -> Sequence.position(n / KEYS, key(n % KEYS)), random);
    }
  }

  @Test
  void rangesEqualSetsOfKeys() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      List<ByteRange> a = ranges(random);
      List<ByteRange> b = ranges(random);
      KeyRanges x = KeyRanges.of(a);
      KeyRanges y = KeyRanges.of(b);
      for (int n = 0; n < 22; n++) {
        byte[] key = bound(n);
        boolean inA = a.stream().anyMatch(range -> range.contains(key));
        boolean inB = b.stream().anyMatch(range -> range.contains(key));
        assertThat(
                List.of(
                    x.union(y).contains(key),
                    x.intersect(y).contains(key),
                    x.minus(y).contains(key),
                    x.under(key(-1)).contains(Bytes.add(key(-1), key))))
            .as("seed %d, key %d", seed, n)
            .containsExactly(inA || inB, inA && inB, inA && !inB, inA);
      }
    }
  }

  private static List<ByteRange> ranges(Random random) {
    return Stream.generate(
            () -> new ByteRange(bound(random.nextInt(20)), bound(random.nextInt(20))))
        .limit(random.nextInt(5))
        .toList();
  }

  private static byte[] bound(int n) {
    return n == 0 ? new byte[0] : key(n);
  }

  private static void check(
      Candidates stream, TreeSet<Integer> model, Function<Integer, byte[]> position, Random random)
      throws IOException {
    int end = Math.max(KEYS, model.isEmpty() ? 0 : model.last() + 10);
    for (int target = 0; target < end; target += random.nextInt(7)) {
      Integer expected = model.ceiling(target);
      Candidate actual = stream.seek(position.apply(target));
      assertThat(actual == null ? null : actual.position)
          .isEqualTo(expected == null ? null : position.apply(expected));
    }
  }

  /** It fails if it is asked to go back. */
  private static Candidates stream(TreeSet<Integer> keys) {
    int[] furthest = {0};
    return target -> {
      int least = target.length == 0 ? 0 : target[0];
      assertThat(least).isGreaterThanOrEqualTo(furthest[0]);
      furthest[0] = least;
      Integer key = keys.ceiling(least);
      return key == null ? null : new Candidate(key(key), key(key), null, null);
    };
  }

  private static byte[] key(int n) {
    return new byte[] {(byte) n};
  }
}
