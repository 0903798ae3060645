package dev.sidekey.client.stream;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The positions that all streams have. Each stream skips to where the furthest one stands. */
public final class Intersection implements Candidates {
  private final List<Candidates> streams;
  private byte[] position = {};

  /** The first stream should be the sparsest. Its candidates are the ones returned. */
  public Intersection(List<Candidates> streams) {
    this.streams = streams;
  }

  @Override
  public @Nullable Candidate seek(byte[] target) throws IOException {
    position = Bytes.compareTo(target, position) > 0 ? target : position;
    Candidate lead = null;
    for (int next = 0; next < streams.size(); ) {
      Candidate candidate = streams.get(next).seek(position);
      if (candidate == null) {
        return null;
      }
      lead = next == 0 ? candidate : lead;
      next = next == 0 || Arrays.equals(candidate.position, position) ? next + 1 : 0;
      position = candidate.position;
    }
    return lead;
  }
}
