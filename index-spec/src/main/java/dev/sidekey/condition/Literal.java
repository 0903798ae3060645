package dev.sidekey.condition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidekey.field.Canonical;
import dev.sidekey.field.Decimals;
import dev.sidekey.field.TimeFormat;
import dev.sidekey.field.Utf8;
import dev.sidekey.field.ValueType;
import dev.sidekey.field.Words;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A written or bound value, and the ranges that it marks out among an operand's values. */
final class Literal {
  private final int offset;
  private final Object value;

  Literal(int offset, @Nullable Object value) {
    this.offset = offset;
    if (value == null) {
      throw error("nothing compares with null; use IS NULL or IS NOT NULL");
    }
    this.value = value;
  }

  /** The values v of the operand for which "v operator literal" is true. */
  List<ValueRange> ranges(Operand operand, Operator operator) {
    if (operator == Operator.NOT_EQUAL) {
      return ValueRange.complement(ranges(operand, Operator.EQUAL));
    }
    ValueType type = operand.codec().type();
    if (value instanceof Number && (type.isInteger() || type == ValueType.TIMESTAMP)) {
      return integerRanges(exactly(finite(operand)), type.width(), operator);
    }
    return around(canonical(operand), operator);
  }

  private static List<ValueRange> around(byte[] bound, Operator operator) {
    boolean inclusive = operator.accepts(0);
    return ValueRange.between(
        operator.accepts(-1) ? null : bound,
        inclusive,
        operator.accepts(1) ? null : bound,
        inclusive);
  }

  /** The number may lie between two of the type's values, or beyond them all. */
  private static List<ValueRange> integerRanges(BigDecimal number, int width, Operator operator) {
    long max = Canonical.maxOfWidth(width);
    if (number.compareTo(BigDecimal.valueOf(max)) > 0) {
      return operator.accepts(-1) ? ValueRange.all() : Collections.emptyList();
    }
    if (number.compareTo(BigDecimal.valueOf(~max)) < 0) {
      return operator.accepts(1) ? ValueRange.all() : Collections.emptyList();
    }
    // Rounding 1e-999999999 would first compute its billion digits.
    long floor =
        number.abs().compareTo(BigDecimal.ONE) < 0
            ? Math.min(0, number.signum())
            : number.setScale(0, RoundingMode.FLOOR).longValue();
    if (number.compareTo(BigDecimal.valueOf(floor)) == 0) {
      return around(Canonical.ofLong(floor, width), operator);
    }
    if (operator == Operator.EQUAL) {
      return Collections.emptyList();
    }
    return operator.accepts(-1)
        ? around(Canonical.ofLong(floor, width), Operator.LESS_OR_EQUAL)
        : around(Canonical.ofLong(floor + 1, width), Operator.GREATER_OR_EQUAL);
  }

  /** The one value of the operand that equals this literal. */
  byte[] key(Operand operand) {
    List<ValueRange> equal = ranges(operand, Operator.EQUAL);
    if (equal.isEmpty()) {
      throw error(operand + " cannot have this value");
    }
    return equal.get(0).point();
  }

  /** The values that match this literal as a LIKE pattern. */
  List<ValueRange> like(Operand operand) {
    if (!operand.codec().type().isStringOrBytes()) {
      throw error("LIKE does not apply to " + operand + "; use BETWEEN");
    }
    byte[] pattern = canonical(operand);
    ByteArrayOutputStream prefix = new ByteArrayOutputStream(pattern.length);
    int at = 0;
    while (at < pattern.length) {
      byte b = pattern[at++];
      if (b == '%' && at == pattern.length) {
        return Collections.singletonList(ValueRange.prefix(prefix.toByteArray()));
      }
      if (b == '\\' && at < pattern.length && isSpecialInLike(pattern[at])) {
        b = pattern[at++];
      } else if (isSpecialInLike(b)) {
        throw error(
            String.format(
                "LIKE takes only a prefix, as in 'abc%%'; write \\%c to match %c itself", b, b));
      }
      prefix.write(b);
    }
    return Collections.singletonList(ValueRange.point(prefix.toByteArray()));
  }

  static boolean isSpecialInLike(byte b) {
    return b == '%' || b == '_' || b == '\\';
  }

  private byte[] canonical(Operand operand) {
    ValueType type = operand.codec().type();
    if (type.isStringOrBytes()) {
      return bytes(operand);
    }
    if (type == ValueType.TIMESTAMP) {
      return timestamp(operand);
    }
    if (type == ValueType.BOOLEAN) {
      if (!(value instanceof Boolean)) {
        throw wrongType(operand, "use TRUE or FALSE");
      }
      return Canonical.ofBoolean((Boolean) value);
    }
    if (!(value instanceof Number)) {
      throw wrongType(operand, "use a number, without quotes");
    }
    return type == ValueType.DECIMAL ? decimal(operand) : floatingPoint(operand);
  }

  private byte[] bytes(Operand operand) {
    byte[] bytes;
    if (value instanceof String) {
      String text = (String) value;
      checkLength(text.length());
      bytes = text.getBytes(UTF_8);
      if (!new String(bytes, UTF_8).equals(text)) {
        throw error("the string holds half of a surrogate pair");
      }
    } else if (value instanceof byte[]) {
      checkLength(((byte[]) value).length);
      bytes = ((byte[]) value).clone();
      if (operand.codec().type() == ValueType.STRING && !Utf8.isValid(bytes)) {
        throw error("bytes that are not UTF-8 cannot be compared with " + operand);
      }
    } else {
      throw wrongType(operand, "use a string, in single quotes");
    }
    return operand.codec().ignoreCase() ? Utf8.fold(bytes) : bytes;
  }

  private void checkLength(int length) {
    if (length > Conditions.MAX_LENGTH) {
      throw error("a value may be at most " + Conditions.MAX_LENGTH + " long");
    }
  }

  @SuppressWarnings("JavaUtilDate") // java.sql.Date refuses toInstant.
  private byte[] timestamp(Operand operand) {
    String fix = "write a time as '2024-12-11', '2024-12-11 15:30' or '2024-12-11T15:30:45+08:00'";
    if (value instanceof Date) {
      return Canonical.ofLong(((Date) value).getTime(), 8);
    }
    if (value instanceof Instant) {
      try {
        return Canonical.ofLong(((Instant) value).toEpochMilli(), 8);
      } catch (ArithmeticException e) {
        throw error(value + " is out of range for " + operand);
      }
    }
    if (!(value instanceof String)) {
      throw wrongType(operand, fix);
    }
    String text = (String) value;
    byte[] time = TimeFormat.iso(operand.codec().time().zone()).parse(text.trim().getBytes(UTF_8));
    if (time == null) {
      throw error(Words.quote(text) + " is not a time; " + fix);
    }
    return time;
  }

  private byte[] decimal(Operand operand) {
    byte[] canonical = Decimals.of(asWritten(finite(operand)));
    if (canonical == null) {
      throw error(
          String.format(
              "the number is out of range for %s; the limits are %s digits and exponents up to %s",
              operand, Decimals.MAX_DIGITS, Decimals.MAX_EXPONENT));
    }
    return canonical;
  }

  private byte[] floatingPoint(Operand operand) {
    ValueType type = operand.codec().type();
    double rounded;
    if (isFinite((Number) value)) {
      BigDecimal number = asWritten(finite(operand));
      rounded = round(number, type);
      if (Double.isInfinite(rounded) || (rounded == 0 && number.signum() != 0)) {
        throw error("the number is out of range for " + operand);
      }
    } else {
      rounded = ((Number) value).doubleValue();
    }
    return type == ValueType.FLOAT
        ? Canonical.ofFloat((float) rounded)
        : Canonical.ofDouble(rounded);
  }

  /** The nearest float or double, as storing the same digits would give. */
  static double round(BigDecimal number, ValueType type) {
    String digits = number.toString();
    return type == ValueType.FLOAT ? Float.parseFloat(digits) : Double.parseDouble(digits);
  }

  private Number finite(Operand operand) {
    Number number = (Number) value;
    if (!isFinite(number)) {
      throw error(number + " cannot be compared with " + operand);
    }
    if (exactly(number).unscaledValue().bitLength() > 16 * Decimals.MAX_DIGITS) {
      throw error("the number has too many digits");
    }
    return number;
  }

  static boolean isFinite(Number number) {
    return number instanceof BigDecimal
        || number instanceof BigInteger
        || Double.isFinite(number.doubleValue());
  }

  /** A bound 0.1 means 0.1, not the binary fraction nearest to it. */
  private static BigDecimal asWritten(Number number) {
    return number instanceof Double || number instanceof Float
        ? new BigDecimal(number.toString())
        : exactly(number);
  }

  static BigDecimal exactly(Number finite) {
    if (finite instanceof BigDecimal) {
      return (BigDecimal) finite;
    }
    if (finite instanceof BigInteger) {
      return new BigDecimal((BigInteger) finite);
    }
    boolean whole =
        !(finite instanceof Double || finite instanceof Float)
            && (double) finite.longValue() == finite.doubleValue();
    return whole ? BigDecimal.valueOf(finite.longValue()) : new BigDecimal(finite.doubleValue());
  }

  private ConditionException wrongType(Operand operand, String fix) {
    String given;
    if (value instanceof String) {
      given = "the string " + Words.quote((String) value);
    } else if (value instanceof Number) {
      given = "a number";
    } else {
      given = value instanceof byte[] ? "bytes" : "a value of class " + value.getClass().getName();
    }
    return error(given + " cannot be compared with " + operand + "; " + fix);
  }

  private ConditionException error(String reason) {
    return new ConditionException(offset, reason);
  }
}
