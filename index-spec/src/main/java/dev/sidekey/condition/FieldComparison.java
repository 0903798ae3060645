package dev.sidekey.condition;

import dev.sidekey.field.Field;
import dev.sidekey.field.RowValues;
import dev.sidekey.field.Utf8;
import dev.sidekey.field.ValueType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.util.Bytes;

/** Compares two single-valued fields of one row. It does not hold if either is missing. */
public final class FieldComparison extends Condition {
  private final Field left;
  private final Operator operator;
  private final Field right;

  FieldComparison(Field left, Operator operator, Field right) {
    this.left = left;
    this.operator = operator;
    this.right = right;
  }

  static boolean comparable(Field a, Field b) {
    return a.type() == b.type()
        || (a.type().isNumber() && b.type().isNumber())
        || (a.type().isStringOrBytes()
            && b.type().isStringOrBytes()
            && !a.ignoreCase()
            && !b.ignoreCase());
  }

  Field left() {
    return left;
  }

  Operator operator() {
    return operator;
  }

  Field right() {
    return right;
  }

  @Override
  public boolean holds(RowValues row) {
    List<byte[]> a = left.values(row);
    List<byte[]> b = right.values(row);
    return !a.isEmpty() && !b.isEmpty() && operator.accepts(compare(a.get(0), b.get(0)));
  }

  private int compare(byte[] a, byte[] b) {
    if (left.ignoreCase() != right.ignoreCase()) {
      return Bytes.compareTo(Utf8.fold(a), Utf8.fold(b));
    }
    if (left.type() == right.type() || !left.type().isNumber()) {
      return Bytes.compareTo(a, b);
    }
    Number x = number(a, left.type(), right.type());
    Number y = number(b, right.type(), left.type());
    if (Literal.isFinite(x) && Literal.isFinite(y)) {
      return Literal.exactly(x).compareTo(Literal.exactly(y));
    }
    return Double.compare(
        Literal.isFinite(x) ? 0 : x.doubleValue(), Literal.isFinite(y) ? 0 : y.doubleValue());
  }

  /** A decimal meets a float or double as a literal would: rounded, so that 0.1 equals 0.1. */
  private static Number number(byte[] canonical, ValueType type, ValueType other) {
    Number number = (Number) type.toJava(canonical);
    if (number instanceof BigDecimal && other.isFloatingPoint()) {
      double rounded = Literal.round((BigDecimal) number, other);
      if (rounded != 0 && Double.isFinite(rounded)) {
        return rounded;
      }
    }
    return number;
  }

  @Override
  void addFields(Set<Field> fields) {
    fields.add(left);
    fields.add(right);
  }
}
