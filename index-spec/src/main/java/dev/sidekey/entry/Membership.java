package dev.sidekey.entry;

import dev.sidekey.condition.Condition;
import dev.sidekey.field.Field;
import dev.sidekey.field.RowValues;
import dev.sidekey.format.Format;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellBuilderFactory;
import org.apache.hadoop.hbase.CellBuilderType;
import org.apache.hadoop.hbase.CellComparator;
import org.jspecify.annotations.Nullable;

/** When a row may satisfy a partial index's condition. When in doubt, it may. */
final class Membership {
  static final Membership ALWAYS = new Membership(State.NOW, Format.NEVER);

  /** Past this many different expiries, trying each would cost more than a surplus entry. */
  private static final int MAX_MOMENTS = 16;

  private static final Membership DOUBTFUL = new Membership(State.NOW, State.NOW);
  private static final Membership NEVER = new Membership(Format.NEVER, State.NOW);

  /** The row does not satisfy the condition before this time. */
  final long from;

  /** The row surely satisfies it until this time. */
  final long sureUntil;

  private Membership(long from, long sureUntil) {
    this.from = from;
    this.sureUntil = sureUntil;
  }

  static Membership of(@Nullable Condition where, RowHistory row) {
    if (where == null) {
      return ALWAYS;
    }
    Map<Cell, Long> expiries = new TreeMap<>(CellComparator.getInstance());
    for (Field field : where.fields()) {
      for (ColumnStates column : columnsOf(field, row)) {
        if (!column.isSteady()) {
          return DOUBTFUL;
        }
        State present = column.states.get(0);
        if (present.shown != null) {
          expiries.put(cell(row.row(), present.shown), present.until);
        }
      }
    }
    SortedSet<Long> moments = new TreeSet<>(expiries.values());
    moments.add(Format.NEVER);
    if (holds(where, row, expiries)) {
      return new Membership(State.NOW, moments.first());
    }
    if (moments.size() > MAX_MOMENTS) {
      return new Membership(moments.first(), State.NOW);
    }
    for (long moment : moments.headSet(Format.NEVER)) {
      expiries.values().removeIf(expiry -> expiry <= moment);
      if (holds(where, row, expiries)) {
        return new Membership(moment, State.NOW);
      }
    }
    return NEVER;
  }

  private static boolean holds(Condition where, RowHistory row, Map<Cell, Long> cells) {
    return where.holds(RowValues.of(row.row(), cells.keySet().toArray(new Cell[0])));
  }

  private static List<ColumnStates> columnsOf(Field field, RowHistory row) {
    switch (field.source()) {
      case COLUMN:
        return Collections.singletonList(row.column(field.column()));
      case FAMILY:
        return row.family(field.family());
      default:
        return Collections.emptyList();
    }
  }

  private static Cell cell(byte[] row, Version version) {
    return CellBuilderFactory.create(CellBuilderType.SHALLOW_COPY)
        .setRow(row)
        .setFamily(version.family)
        .setQualifier(version.qualifier)
        .setTimestamp(version.timestamp)
        .setType(Cell.Type.Put)
        .setValue(version.value)
        .build();
  }
}
