package dev.sidekey.condition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sidekey.field.Canonical;
import dev.sidekey.field.Field;
import dev.sidekey.field.Utf8;
import dev.sidekey.field.ValueType;
import dev.sidekey.field.Words;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Writes conditions as text. */
enum Printer {
  /** In the condition language. */
  READABLE,
  /** With definitions for names and hexadecimal for values, which no Java version changes. */
  DEFINITION;

  String print(Condition condition) {
    if (condition instanceof Junction) {
      return ((Junction) condition)
          .terms().stream()
              .map(term -> term instanceof Junction ? "(" + print(term) + ")" : print(term))
              .collect(joining(condition instanceof And ? " AND " : " OR "));
    }
    if (condition instanceof FieldComparison) {
      FieldComparison both = (FieldComparison) condition;
      return name(both.left()) + " " + both.operator().symbol() + " " + name(both.right());
    }
    return condition instanceof Not ? leaf(((Not) condition).term(), true) : leaf(condition, false);
  }

  private String leaf(Condition condition, boolean negated) {
    String operand;
    ValueType type;
    List<ValueRange> ranges;
    if (condition instanceof Match) {
      Match match = (Match) condition;
      operand = name(match.field());
      type = match.field().type();
      ranges = match.ranges();
    } else {
      CellMatch match = (CellMatch) condition;
      operand = name(match.field()) + "[" + value(match.key(), match.field().type()) + "]";
      type = match.field().valueType();
      ranges = match.ranges();
    }
    if (ranges.equals(ValueRange.all())) {
      return operand + (negated ? " IS NULL" : " IS NOT NULL");
    }
    String text = operand + " " + (this == DEFINITION ? ranges : test(ranges, type));
    return negated ? "NOT (" + text + ")" : text;
  }

  /** The parser makes only the ranges of one test, or their complement. */
  private String test(List<ValueRange> ranges, ValueType type) {
    String plain = plainTest(ranges, type);
    if (plain != null) {
      return plain;
    }
    String opposite = String.valueOf(plainTest(ValueRange.complement(ranges), type));
    return (opposite.startsWith("=") ? "!" : "NOT ") + opposite;
  }

  private @Nullable String plainTest(List<ValueRange> ranges, ValueType type) {
    if (ranges.stream().allMatch(ValueRange::isPoint)) {
      String list = ranges.stream().map(range -> value(range.point(), type)).collect(joining(", "));
      return ranges.size() == 1 ? "= " + list : "IN (" + list + ")";
    }
    if (ranges.size() > 1) {
      return null;
    }
    ValueRange range = ranges.get(0);
    byte[] low = range.low();
    byte[] high = range.high();
    if (low == null) {
      return high == null ? null : (range.highInclusive() ? "<= " : "< ") + value(high, type);
    }
    if (high == null) {
      return (range.lowInclusive() ? ">= " : "> ") + value(low, type);
    }
    if (range.lowInclusive() && range.highInclusive()) {
      return "BETWEEN " + value(low, type) + " AND " + value(high, type);
    }
    return range.equals(ValueRange.prefix(low)) ? "LIKE " + value(pattern(low), type) : null;
  }

  private static byte[] pattern(byte[] prefix) {
    ByteArrayOutputStream pattern = new ByteArrayOutputStream();
    for (byte b : prefix) {
      if (Literal.isSpecialInLike(b)) {
        pattern.write('\\');
      }
      pattern.write(b);
    }
    pattern.write('%');
    return pattern.toByteArray();
  }

  private String name(Field field) {
    if (this == DEFINITION) {
      return "{" + field.definition() + "}";
    }
    String name = field.name();
    boolean bare =
        name.codePoints().allMatch(Words::isNamePart)
            && !Character.isDigit(name.charAt(0))
            && !Parser.isValueKeyword(name)
            && !name.equalsIgnoreCase("NOT");
    return bare ? name : '"' + name.replace("\"", "\"\"") + '"';
  }

  private String value(byte[] canonical, ValueType type) {
    if (this == DEFINITION) {
      return Bytes.toHex(canonical);
    }
    if (type.isStringOrBytes()) {
      String text = new String(canonical, UTF_8);
      return Utf8.isValid(canonical) && text.codePoints().allMatch(Words::isPrintable)
          ? "'" + text.replace("'", "''") + "'"
          : "X'" + Bytes.toHex(canonical).toUpperCase(Locale.ROOT) + "'";
    }
    Object value = type.toJava(canonical);
    if (value instanceof Instant) {
      boolean fourDigitYear = Character.isDigit(value.toString().charAt(0));
      return fourDigitYear ? "'" + value + "'" : Long.toString(Canonical.toLong(canonical));
    }
    return value.toString();
  }
}
