package dev.sidekey.fuzz;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.util.Bytes;

/** Seeded damage to bytes of any format. */
final class Mangler {
  static final long SEED = Long.getLong("sidekey.seed", 1);
  static final int ROUNDS = Integer.getInteger("sidekey.rounds", 3000);

  private static final List<Long> EDGES =
      List.of(0L, 1L, 2L, -1L, 0x7FFFL, 0x8000L, 0x7FFFFFFFL, 1L << 31, Long.MAX_VALUE, 1L << 63);

  /** Around the longest value in a key, the longest index row and HBase's longest row. */
  private static final List<Integer> LENGTHS = List.of(256, 257, 4096, 4097, 32767, 32768, 70_000);

  private final Random random = new Random(SEED);

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int cases) {
    return below(cases) == 0;
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  long number() {
    return oneIn(3) ? random.nextLong() : pick(EDGES);
  }

  /** Mostly a few random bytes, and sometimes very many. */
  byte[] noise() {
    byte[] bytes = new byte[oneIn(12) ? pick(LENGTHS) : below(24)];
    if (oneIn(3)) {
      Arrays.fill(bytes, (byte) number());
    } else {
      random.nextBytes(bytes);
    }
    return bytes;
  }

  /** One to three edits. */
  byte[] mangle(byte[] valid) {
    byte[] bytes = valid;
    for (int edits = 1 + below(3); edits > 0; edits--) {
      int at = below(bytes.length + 1);
      int from = below(bytes.length + 1);
      bytes =
          switch (below(7)) {
            case 0 -> Arrays.copyOf(bytes, at);
            case 1 -> splice(bytes, at, below(8), new byte[0]);
            case 2 -> splice(bytes, at, 0, noise());
            case 3 -> splice(bytes, at, 4, Bytes.toBytes((int) number()));
            case 4 -> splice(bytes, at, 0, Arrays.copyOfRange(bytes, from, from + below(30)));
            default -> splice(bytes, at, 1, new byte[] {(byte) number()});
          };
    }
    return bytes;
  }

  /** Repeats one short piece in place, up to a size. Work that is not linear shows on this. */
  byte[] pump(byte[] valid, int size) {
    int at = below(valid.length);
    byte[] piece =
        Arrays.copyOfRange(valid, at, Math.min(valid.length, at + 1 + below(1 << below(6))));
    return splice(valid, at, 0, repeat(piece, Math.max(0, size - valid.length) / piece.length));
  }

  static byte[] repeat(byte[] piece, int times) {
    byte[] bytes = new byte[piece.length * times];
    for (int at = 0; at < bytes.length; at += piece.length) {
      System.arraycopy(piece, 0, bytes, at, piece.length);
    }
    return bytes;
  }

  /** The round replays it, and the first bytes give an idea of it. */
  static String describe(int round, byte[] input) {
    return "round %d, %d bytes, %s"
        .formatted(
            round, input.length, Bytes.toStringBinary(input, 0, Math.min(100, input.length)));
  }

  private static byte[] splice(byte[] bytes, int at, int removed, byte[] added) {
    return Bytes.add(
        Arrays.copyOf(bytes, at),
        added,
        Arrays.copyOfRange(bytes, Math.min(bytes.length, at + removed), bytes.length));
  }
}
