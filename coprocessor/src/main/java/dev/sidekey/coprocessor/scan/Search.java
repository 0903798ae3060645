package dev.sidekey.coprocessor.scan;

import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.proto.Tenure;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One scanner's attempts to get its candidates.
 *
 * <p>Nobody knows how long a scan will be: it may have a limit, or its client may stop. So the
 * first attempt reads only a few entries, and a larger one is made whenever the scan has walked
 * enough rows to make its cost slight. All read at the scanner's own read point, which it keeps
 * alive, so the entries are those of the very rows that it sees.
 */
final class Search {
  private static final int FIRST_ENTRIES = 256;
  private static final int MOST_ENTRIES = 65_536;
  private static final int GROWTH = 4;

  /** The rows that a scan walks for each entry that its next attempt may read. */
  private static final int ROWS_PER_ENTRY = 16;

  /** So few rows that another index is not worth trying. */
  private static final int FEW_ROWS = 16;

  private final LiveIndexes live;
  private final Tenure coverage;
  private final List<Lookup> lookups;
  private final ByteRange rows;
  private final long readPoint;
  private final Trouble trouble;
  private final Consumer<Lookup> onSuccess;
  private int maxEntries = FIRST_ENTRIES;
  private long walked;
  private long nextAttemptAt = Long.MAX_VALUE;

  Search(
      LiveIndexes live,
      Tenure coverage,
      List<Lookup> lookups,
      ByteRange rows,
      long readPoint,
      Trouble trouble,
      Consumer<Lookup> onSuccess) {
    this.live = live;
    this.coverage = coverage;
    this.lookups = lookups;
    this.rows = rows;
    this.readPoint = readPoint;
    this.trouble = trouble;
    this.onSuccess = onSuccess;
  }

  /** Notes that the scan has come to another row, and makes an attempt if one is due. */
  @Nullable Candidates afterRow() {
    return ++walked < nextAttemptAt ? null : attempt();
  }

  /** Null if the scan has to go on as it is. It never throws. */
  @Nullable Candidates attempt() {
    nextAttemptAt = Long.MAX_VALUE;
    try {
      return fewest();
    } catch (IOException | RuntimeException e) {
      if (live.region.isAvailable()) {
        trouble.record("reading an index for a scan", e);
      }
      return null;
    }
  }

  private @Nullable Candidates fewest() throws IOException {
    Candidates best = null;
    Lookup chosen = null;
    for (Lookup lookup : lookups) {
      int limit = best == null ? maxEntries : best.size();
      Candidates found = limit > FEW_ROWS ? lookup.read(live, rows, readPoint, limit) : null;
      if (found != null) {
        best = found;
        chosen = lookup;
      }
    }
    if (hasCoverageChanged()) {
      return null;
    }
    if (chosen != null) {
      onSuccess.accept(chosen);
    } else if (maxEntries < MOST_ENTRIES) {
      maxEntries *= GROWTH;
      nextAttemptAt = (long) ROWS_PER_ENTRY * maxEntries * lookups.size();
    }
    return best;
  }

  /** Rows that were covered since may have entries that are newer than the read point. */
  @SuppressWarnings("ReferenceEquality") // An equal record may have been reached by two changes.
  private boolean hasCoverageChanged() {
    return live.tenure.recorded() != coverage;
  }
}
