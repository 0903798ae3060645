package dev.sidekey.chaos;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The writes to one row that a query might still see. */
final class RowHistory {
  /** Every column is absent before any write. */
  private static final Write ORIGIN = origin();

  private final Map<Column, List<Write>> writes = new EnumMap<>(Column.class);

  private static Write origin() {
    Map<Column, Long> absent =
        Arrays.stream(Column.values()).collect(Collectors.toMap(it -> it, it -> Column.ABSENT));
    Write origin = new Write(0, -1, new EnumMap<>(absent), -1);
    origin.acknowledged = -1;
    return origin;
  }

  /** Also forgets the writes that no query from the horizon on can see. */
  synchronized void add(Write write, long horizon) {
    for (Column column : write.values.keySet()) {
      List<Write> kept = possible(column, horizon, Write.NEVER);
      kept.remove(ORIGIN);
      kept.add(write);
      writes.put(column, kept);
    }
  }

  /**
   * The writes whose value a column may have held at some moment between two times. The first is
   * the highest that was acknowledged before then.
   */
  synchronized List<Write> possible(Column column, long from, long to) {
    List<Write> all = writes.getOrDefault(column, List.of());
    Write floor = ORIGIN;
    for (Write write : all) {
      if (write.acknowledged < from && write.rank > floor.rank && !write.isGrowth()) {
        floor = write;
      }
    }
    List<Write> possible = new ArrayList<>();
    possible.add(floor);
    for (Write write : all) {
      boolean open = write.isGrowth() ? write.acknowledged >= from : write.rank > floor.rank;
      if (open && write.begun <= to) {
        possible.add(write);
      }
    }
    return possible;
  }
}
