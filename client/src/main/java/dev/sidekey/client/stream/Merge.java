package dev.sidekey.client.stream;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The candidates of several streams, in one order. */
public final class Merge implements Candidates {
  private static final class Head {
    final Candidates stream;
    final Candidate candidate;

    Head(Candidates stream, Candidate candidate) {
      this.stream = stream;
      this.candidate = candidate;
    }
  }

  private final Deque<Candidates> behind;
  private final PriorityQueue<Head> heads =
      new PriorityQueue<>((a, b) -> Bytes.compareTo(a.candidate.position, b.candidate.position));

  private Merge(List<Candidates> streams) {
    behind = new ArrayDeque<>(streams);
  }

  public static Candidates of(List<Candidates> streams) {
    return streams.size() == 1 ? streams.get(0) : new Merge(streams);
  }

  @Override
  public @Nullable Candidate seek(byte[] target) throws IOException {
    while (!heads.isEmpty() && heads.element().candidate.isBefore(target)) {
      behind.add(heads.remove().stream);
    }
    while (!behind.isEmpty()) {
      Candidate next = behind.element().seek(target);
      Candidates stream = behind.remove();
      if (next != null) {
        heads.add(new Head(stream, next));
      }
    }
    return heads.isEmpty() ? null : heads.element().candidate;
  }
}
