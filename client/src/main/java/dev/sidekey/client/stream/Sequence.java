package dev.sidekey.client.stream;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** One stream after another. A position is the stream's number, then the position within it. */
public final class Sequence implements Candidates {
  private final List<Supplier<Candidates>> streams;
  private int number;
  private @Nullable Candidates open;

  public Sequence(List<Supplier<Candidates>> streams) {
    this.streams = streams;
  }

  public static byte[] position(int stream, byte[] within) {
    return Bytes.add(Bytes.toBytes((short) stream), within);
  }

  /** The target must be empty, or start with a stream's number. */
  @Override
  public @Nullable Candidate seek(byte[] target) throws IOException {
    int first = target.length == 0 ? 0 : Bytes.toShort(target);
    for (; number < streams.size(); number++, open = null) {
      if (number < first) {
        continue;
      }
      if (open == null) {
        open = streams.get(number).get();
      }
      int skipped = number == first ? Math.min(Short.BYTES, target.length) : target.length;
      Candidate next = open.seek(Arrays.copyOfRange(target, skipped, target.length));
      if (next != null) {
        return new Candidate(position(number, next.position), next.row, next.cells, next.entry);
      }
    }
    return null;
  }
}
