package dev.sidekey.field;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A field's values for output. Unlike canonical ones, they are as they were written. */
public final class JavaValues {
  private JavaValues() {}

  /** In the row's order and letter case, repeats included. What does not decode is left out. */
  public static List<Object> ofRow(Field field, RowValues row) {
    List<Object> values = new ArrayList<>(1);
    for (byte[] raw : field.raws(row)) {
      for (byte[] item : field.items(raw)) {
        Object value = of(field, item);
        if (value != null) {
          values.add(value);
        }
      }
    }
    return values;
  }

  /** What one qualifier, row key, cell value or list item holds; null if nothing. */
  public static @Nullable Object of(Field field, byte[] raw) {
    byte[] piece = field.piece(raw);
    return piece == null ? null : field.codec().toJava(piece);
  }

  /** The value of one of a family field's cells, or its bytes if it does not decode. */
  public static Object ofCell(Field field, byte[] cellValue) {
    Object value = field.valueCodec().toJava(cellValue);
    return value == null ? cellValue : value;
  }
}
