package dev.sidekey.chaos;

import java.util.List;
import java.util.Map;

/**
 * What a query returned, and when it ran.
 *
 * @param complete false if it failed part way, so that rows may be missing
 */
record Answer(Question question, long begun, long ended, List<Found> rows, boolean complete) {
  record Found(int row, Map<Column, Long> values) {
    long value(Column column) {
      return values.getOrDefault(column, Column.ABSENT);
    }
  }

  @Override
  public String toString() {
    return "[%s, %s] %s".formatted(History.format(begun), History.format(ended), question);
  }
}
