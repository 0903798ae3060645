package dev.sidekey.client.plan;

import dev.sidekey.client.stream.Candidates;
import dev.sidekey.client.stream.PageSize;
import dev.sidekey.client.stream.Reading;
import dev.sidekey.condition.And;
import dev.sidekey.condition.Condition;
import dev.sidekey.field.RowValues;
import dev.sidekey.format.ByteRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A way to reach every row that matches, and perhaps others. It reaches each at one or more
 * <i>positions</i>, in ascending order.
 */
public abstract class Path {
  /** The position of a row that has too many entries to tell. It is compared by identity. */
  @SuppressWarnings("MutablePublicArray") // It is empty.
  public static final byte[] UNKNOWN = new byte[0];

  static final byte[] START = new byte[0];

  /** Streams that one path may merge, each with calls of its own. */
  static final int MAX_LANES = 256;

  Path() {}

  public abstract Candidates open(Reading reading, PageSize sizes);

  /** The first position at which a row with these cells is reached; null if there is none. */
  public abstract byte @Nullable [] positionOf(RowValues row);

  /** Whether positions are row keys, so that no row can come twice. */
  public abstract boolean isByRow();

  /** How many leading values of the order's ranks it is sorted by. */
  public int served(Order order) {
    return isByRow() && order.isByRow() ? 1 : 0;
  }

  /** See {@link Order#isPassed}. */
  public boolean isPassed(Order order, byte[][] held, byte[][] latest, int served) {
    return order.isPassed(held, latest, served);
  }

  /** A position before which no row ranks after this rank, but see {@link #seeksPastMissing}. */
  public byte[] seek(Order order, byte[][] rank) {
    return isByRow() && order.isByRow() ? ByteRange.after(rank[0]) : START;
  }

  /** Whether {@link #seek} may pass rows that lack the order's first value and so rank last. */
  public boolean seeksPastMissing(Order order) {
    return false;
  }

  /** Whether a row's present entries can give it several positions. */
  public abstract boolean repeatsRows();

  /** An equivalent whose positions are row keys, if there is one. */
  abstract @Nullable Path byRow();

  /** The equivalent that serves most of an order. */
  Path inOrder(Order order) {
    Path byRow = order.isByRow() ? byRow() : null;
    return byRow == null ? this : byRow;
  }

  /** A guess at the share of the table's rows that it reaches. */
  abstract double share();

  /** A guess at the work, where 1 is fetching every row through an index. */
  abstract double cost();

  /** How many streams it has open at once. */
  abstract int lanes();

  /** The conjuncts that narrow it. */
  abstract List<Condition> uses();

  abstract void addLeaves(List<IndexPath> leaves);

  /** Stable text of all that decides its positions, given the condition. */
  abstract String definition();

  abstract String describe();

  static String words(List<Condition> conjuncts) {
    String text = And.of(conjuncts).toString();
    return text.length() <= 200
        ? text
        : text.substring(0, text.offsetByCodePoints(200, -1)) + "...";
  }
}
