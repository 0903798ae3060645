package dev.sidekey.coprocessor.scan;

import dev.sidekey.coprocessor.ledger.Spans;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.proto.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The rows that a scan has to visit: those with an entry, and all that no index covers. */
final class Candidates {
  /** What one open scanner may hold. */
  private static final int MAX_BYTES = 4 << 20;

  private static final int ROW_OVERHEAD = 56;

  private final NavigableSet<byte[]> rows = new TreeSet<>(Bytes.BYTES_COMPARATOR);
  private final List<ByteRange> uncovered = new ArrayList<>();

  private Candidates() {}

  /** Sorts nothing until it is clear that the rows are few enough. */
  static final class Collector {
    private final Candidates candidates = new Candidates();
    private final List<byte[]> rows = new ArrayList<>();
    private int entriesLeft;
    private int bytesLeft = MAX_BYTES;

    Collector(int maxEntries) {
      entriesLeft = maxEntries;
    }

    void add(Span span) {
      candidates.uncovered.add(Spans.rows(span));
    }

    /** Counts an entry, with its row unless it was passed over. False once there are too many. */
    boolean add(byte @Nullable [] row) {
      entriesLeft--;
      if (row != null) {
        rows.add(row);
        bytesLeft -= row.length + ROW_OVERHEAD;
      }
      return !isOverfull();
    }

    boolean isOverfull() {
      return entriesLeft < 0 || bytesLeft < 0;
    }

    Candidates finish() {
      candidates.rows.addAll(rows);
      return candidates;
    }
  }

  /** The number of rows with an entry. */
  int size() {
    return rows.size();
  }

  boolean contains(byte[] row) {
    for (ByteRange span : uncovered) {
      if (span.contains(row)) {
        return true;
      }
    }
    return rows.contains(row);
  }

  /** How far a scan may jump from a row that is no candidate; null if there are no more. */
  byte @Nullable [] next(byte[] row, boolean reversed) {
    byte[] next = reversed ? rows.lower(row) : rows.higher(row);
    int direction = reversed ? -1 : 1;
    for (ByteRange span : uncovered) {
      boolean ahead = span.endsBy(row) == reversed;
      byte[] edge = reversed ? span.end() : span.start();
      if (ahead && (next == null || direction * Bytes.compareTo(edge, next) < 0)) {
        next = edge;
      }
    }
    return next;
  }
}
