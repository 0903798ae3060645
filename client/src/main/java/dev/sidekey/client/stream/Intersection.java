package dev.sidekey.client.stream;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The positions that all streams have. Each stream skips to where the furthest one stands. */
public final class Intersection implements Candidates {
  private final List<Candidates> streams;

  /** The first stream should be the sparsest. Its candidates are the ones returned. */
  public Intersection(List<Candidates> streams) {
    this.streams = streams;
  }

  @Override
  public @Nullable Candidate seek(byte[] target) throws IOException {
    Candidate lead = streams.get(0).seek(target);
    int next = 1;
    while (lead != null && next < streams.size()) {
      Candidate other = streams.get(next++).seek(lead.position);
      if (other == null) {
        return null;
      }
      if (lead.isBefore(other.position)) {
        lead = streams.get(0).seek(other.position);
        next = 1;
      }
    }
    return lead;
  }
}
