package dev.sidekey.spec;

import dev.sidekey.field.Field;
import dev.sidekey.field.ValueType;

/**
 * One value in an index key. A family field with {@code values: true} gives two consecutive parts:
 * the qualifier's, then the cell value's.
 */
public final class KeyPart {
  private final Field field;
  private final boolean descending;
  private final boolean cellValue;

  KeyPart(Field field, boolean descending, boolean cellValue) {
    this.field = field;
    this.descending = descending;
    this.cellValue = cellValue;
  }

  public Field field() {
    return field;
  }

  public boolean descending() {
    return descending;
  }

  public boolean isCellValue() {
    return cellValue;
  }

  public ValueType type() {
    return cellValue ? field.valueType() : field.type();
  }

  String definition() {
    return describe("{" + field.definition() + "}");
  }

  @Override
  public String toString() {
    return describe(field.name());
  }

  private String describe(String subject) {
    return subject + (cellValue ? " value" : "") + (descending ? " desc" : "");
  }
}
