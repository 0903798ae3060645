package dev.sidekey.coprocessor.verify;

import dev.sidekey.coprocessor.ledger.Spans;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.proto.Span;
import dev.sidekey.format.proto.Tenure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a region that an index covered at one moment. */
final class Coverage {
  private final @Nullable Tenure tenure;
  private final LiveIndexes live;
  private final List<Span> covered = new ArrayList<>();

  Coverage(LiveIndexes live, LiveIndex index) {
    this.live = live;
    tenure = live.tenure.recorded();
    if (!live.isLoading()) {
      live.spans(index.id).stream().filter(Span::getCovered).forEach(covered::add);
    }
  }

  /** Null for a row that is not covered. */
  @Nullable Span spanOf(byte[] row) {
    for (Span span : covered) {
      if (Spans.rows(span).contains(row)) {
        return span;
      }
    }
    return null;
  }

  /** The first covered stretch of a range, if there is any. */
  @Nullable ByteRange firstIn(ByteRange rows) {
    List<Span> inside = Spans.within(covered, rows);
    return inside.isEmpty() ? null : Spans.rows(inside.get(0));
  }

  /** False once the region's record has changed, as it does before a bulk load. */
  @SuppressWarnings("ReferenceEquality") // After a load it may be equal again.
  boolean isCurrent() {
    return tenure == live.tenure.recorded();
  }
}
