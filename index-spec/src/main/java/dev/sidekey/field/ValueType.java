package dev.sidekey.field;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.Locale;

/** The types a field can have. */
public enum ValueType {
  STRING(-1),
  BYTES(-1),
  BOOLEAN(1),
  SHORT(2),
  INT(4),
  LONG(8),
  FLOAT(4),
  DOUBLE(8),
  DECIMAL(-1),
  TIMESTAMP(8);

  private final int width;

  ValueType(int width) {
    this.width = width;
  }

  /** The length of every canonical value, or -1 if it varies. */
  public int width() {
    return width;
  }

  /** Whether a value is its own bytes, and so has prefixes and needs no {@code stored}. */
  public boolean isStringOrBytes() {
    return this == STRING || this == BYTES;
  }

  public boolean isInteger() {
    return this == SHORT || this == INT || this == LONG;
  }

  public boolean isFloatingPoint() {
    return this == FLOAT || this == DOUBLE;
  }

  public boolean isNumber() {
    return isInteger() || isFloatingPoint() || this == DECIMAL;
  }

  /** The type as a spec writes it. */
  public String keyword() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** A String, byte[], Boolean, Short, Integer, Long, Float, Double, BigDecimal or Instant. */
  public Object toJava(byte[] canonical) {
    switch (this) {
      case STRING:
        return new String(canonical, UTF_8);
      case BYTES:
        return canonical;
      case BOOLEAN:
        return Canonical.toLong(canonical) != 0;
      case SHORT:
        return (short) Canonical.toLong(canonical);
      case INT:
        return (int) Canonical.toLong(canonical);
      case LONG:
        return Canonical.toLong(canonical);
      case FLOAT:
        return Canonical.toFloat(canonical);
      case DOUBLE:
        return Canonical.toDouble(canonical);
      case DECIMAL:
        return Decimals.toBigDecimal(canonical);
      case TIMESTAMP:
        return Instant.ofEpochMilli(Canonical.toLong(canonical));
    }
    throw new AssertionError(this);
  }
}
