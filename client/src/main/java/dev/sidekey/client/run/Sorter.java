package dev.sidekey.client.run;

import dev.sidekey.client.QueryException;
import dev.sidekey.field.Words;
import java.io.IOException;
import java.util.Comparator;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Puts rows in order, in bounded memory. It holds a row until the source is past it, which is at
 * once if the source is sorted and only at its end if it is not at all. When too many are held it
 * drops the last, and later reads the source again from where the output stands.
 */
final class Sorter implements Matches {
  static final long MAX_BYTES = 24 << 20;

  /** The most passes over the same rows, since the work grows with the square of their size. */
  static final int MAX_PASSES = 16;

  /** Rows in roughly the right order. */
  interface Source {
    /** At least the rows that rank after this; all of them for null. */
    Matches open(byte @Nullable [][] after);

    /** Whether no row that follows {@code latest} can rank before {@code held}. */
    boolean isPassed(byte[][] held, byte[][] latest);
  }

  private final Source source;
  private final Comparator<byte[][]> order;
  private final long maxRows;
  private final long maxBytes;
  private final TreeMap<byte[][], Found> held;
  private long heldBytes;
  private byte @Nullable [][] last;
  private byte @Nullable [][] latest;

  /** The least rank that was dropped in this pass. */
  private byte @Nullable [][] dropped;

  private boolean overflowed;

  /** Where the output stood after the first of the passes that have overflowed on the same rows. */
  private byte @Nullable [][] stuckAt;

  private int overflows;

  /** Null once this pass has nothing more to give. */
  private @Nullable Matches pass;

  Sorter(
      Source source,
      Comparator<byte[][]> order,
      byte @Nullable [][] after,
      long maxRows,
      long maxBytes) {
    this.source = source;
    this.order = order;
    this.maxRows = maxRows;
    this.maxBytes = maxBytes;
    held = new TreeMap<>(order);
    last = after;
    pass = source.open(after);
  }

  @Override
  public @Nullable Found next() throws IOException {
    while (held.isEmpty() || (pass != null && !isPassed(held.firstKey()))) {
      if (pass != null) {
        take(pass.next());
      } else if (dropped == null) {
        return null;
      } else {
        countOverflow();
        dropped = null;
        latest = null;
        pass = source.open(last);
      }
    }
    Found first = release(held.firstKey());
    last = first.rank;
    return first;
  }

  private void countOverflow() {
    if (!overflowed) {
      return;
    }
    overflowed = false;
    if (stuckAt == null || source.isPassed(stuckAt, Objects.requireNonNull(last))) {
      stuckAt = last;
      overflows = 0;
    }
    if (++overflows >= MAX_PASSES) {
      throw new QueryException(
          "More than "
              + ((MAX_PASSES * maxBytes) >> 20)
              + " MB of rows must be sorted together, because no index gives them in order. Select"
              + " fewer fields, set a lower limit, or use an index whose key ends with ["
              + Words.printable(order.toString())
              + "] and that covers every row");
    }
  }

  private boolean isPassed(byte[][] rank) {
    return latest != null && source.isPassed(rank, latest);
  }

  private void take(@Nullable Found found) {
    if (found == null) {
      pass = null;
      return;
    }
    latest = found.rank;
    if (dropped != null && order.compare(found.rank, dropped) >= 0) {
      pass = isPassed(dropped) ? null : pass;
    } else if ((last == null || order.compare(found.rank, last) > 0)
        && held.putIfAbsent(found.rank, found) == null) {
      heldBytes += found.weight();
      while (held.size() > 1 && (held.size() > maxRows || heldBytes > maxBytes)) {
        overflowed |= heldBytes > maxBytes;
        dropped = release(held.lastKey()).rank;
      }
    }
  }

  private Found release(byte[][] rank) {
    Found found = Objects.requireNonNull(held.remove(rank));
    heldBytes -= found.weight();
    return found;
  }
}
