package dev.sidekey.chaos;

import java.util.Map;

/**
 * One atomic change of a row. Of the writes that have happened, a column shows the one of highest
 * rank, in whatever order and however often they arrived.
 */
final class Write {
  /** The value of an increment or append whose result is not known: the column has grown. */
  static final long GROWN = -2;

  static final long NEVER = Long.MAX_VALUE;

  final int row;
  final long rank;
  final Map<Column, Long> values;
  final long begun;

  /** A write that failed is never acknowledged, and may happen at any later time. */
  volatile long acknowledged = NEVER;

  Write(int row, long rank, Map<Column, Long> values, long begun) {
    this.row = row;
    this.rank = rank;
    this.values = values;
    this.begun = begun;
  }

  long value(Column column) {
    return values.getOrDefault(column, Column.ABSENT);
  }

  boolean isGrowth() {
    return values.containsValue(GROWN);
  }

  @Override
  public String toString() {
    String end = acknowledged == NEVER ? "?" : History.format(acknowledged);
    return "[" + History.format(begun) + ", " + end + "] rank " + rank + " " + values;
  }
}
