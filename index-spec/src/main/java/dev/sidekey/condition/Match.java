package dev.sidekey.condition;

import dev.sidekey.field.Field;
import dev.sidekey.field.RowValues;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Holds when some value of a field lies in one of the ranges. */
public final class Match extends Condition {
  private final Field field;
  private final List<ValueRange> ranges;

  Match(Field field, List<ValueRange> ranges) {
    this.field = field;
    this.ranges = Collections.unmodifiableList(ranges);
  }

  public Field field() {
    return field;
  }

  /** Sorted and disjoint. There are none if no value can match, as in {@code n = 2.5}. */
  public List<ValueRange> ranges() {
    return ranges;
  }

  @Override
  public boolean holds(RowValues row) {
    if (field.isWholeQualifier() && ranges.size() == 1 && ranges.get(0).isPoint()) {
      // One tag among thousands is found without decoding the others.
      return !field.cells(row, ranges.get(0).point()).isEmpty();
    }
    for (byte[] value : field.values(row)) {
      if (ValueRange.anyContains(ranges, value)) {
        return true;
      }
    }
    return false;
  }

  @Override
  void addFields(Set<Field> fields) {
    fields.add(field);
  }
}
