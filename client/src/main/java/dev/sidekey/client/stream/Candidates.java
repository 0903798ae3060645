package dev.sidekey.client.stream;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Rows that may match, in ascending order of their positions. Several may share a position. */
public interface Candidates {
  /**
   * The first candidate whose position is not below the target, or null if there is none. It is not
   * consumed: the same target gives it again. Targets must never decrease.
   */
  @Nullable Candidate seek(byte[] target) throws IOException;
}
