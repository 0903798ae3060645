package dev.sidekey.condition;

import dev.sidekey.field.Field;
import dev.sidekey.field.RowValues;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;

/**
 * Holds when a family field has a cell whose qualifier yields the key and whose value lies in one
 * of the ranges, as in {@code tag['city'] = 'hz'}. The field need not have {@code values: true}.
 */
public final class CellMatch extends Condition {
  private final Field field;
  private final byte[] key;
  private final List<ValueRange> ranges;

  CellMatch(Field field, byte[] key, List<ValueRange> ranges) {
    this.field = field;
    this.key = key;
    this.ranges = Collections.unmodifiableList(ranges);
  }

  public Field field() {
    return field;
  }

  /** A canonical value of the field's type. */
  public byte[] key() {
    return key;
  }

  /** Sorted and disjoint, of the field's value type. There may be none. */
  public List<ValueRange> ranges() {
    return ranges;
  }

  @Override
  public boolean holds(RowValues row) {
    for (Cell cell : field.cells(row, key)) {
      byte[] value = field.decodeValue(CellUtil.cloneValue(cell));
      if (value != null && ValueRange.anyContains(ranges, value)) {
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
