package dev.sidekey.field;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.jspecify.annotations.Nullable;

/** Reads numbers written in ASCII. Unlike the JDK's parsers, it refuses without an exception. */
final class Numerals {
  /** Longer text is not a number, which bounds what one cell can cost. */
  static final int MAX_LENGTH = 4096;

  private Numerals() {}

  /** The canonical form of an integer, or null if it is malformed or does not fit. */
  static byte @Nullable [] integer(byte[] text, int width) {
    int start = afterSign(text, 0);
    if (start == text.length || afterDigits(text, start) != text.length) {
      return null;
    }
    // Counting downwards leaves room for the smallest value, which has no positive twin.
    long max = Canonical.maxOfWidth(width);
    long floor = text[0] == '-' ? ~max : -max;
    long negated = 0;
    for (int i = start; i < text.length; i++) {
      int digit = text[i] - '0';
      if (negated < floor / 10 || negated * 10 < floor + digit) {
        return null;
      }
      negated = negated * 10 - digit;
    }
    return Canonical.ofLong(text[0] == '-' ? negated : -negated, width);
  }

  /** The canonical form of a float or double, or null if it is malformed or too large. */
  static byte @Nullable [] floatingPoint(byte[] text, ValueType type) {
    String string = new String(text, ISO_8859_1);
    double value;
    if (isNumber(text)) {
      value = type == ValueType.FLOAT ? Float.parseFloat(string) : Double.parseDouble(string);
      if (Double.isInfinite(value)) {
        return null;
      }
    } else {
      String word = string.substring(afterSign(text, 0));
      if (word.equalsIgnoreCase("nan")) {
        value = Double.NaN;
      } else if (word.equalsIgnoreCase("infinity") || word.equalsIgnoreCase("inf")) {
        value = text[0] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
      } else {
        return null;
      }
    }
    return type == ValueType.FLOAT ? Canonical.ofFloat((float) value) : Canonical.ofDouble(value);
  }

  /** Whether the text is digits with an optional sign, point and exponent. */
  static boolean isNumber(byte[] text) {
    int start = afterSign(text, 0);
    int end = afterDigits(text, start);
    int digits = end - start;
    if (end < text.length && text[end] == '.') {
      end = afterDigits(text, end + 1);
      digits = end - start - 1;
    }
    if (digits == 0) {
      return false;
    }
    if (end < text.length && (text[end] == 'e' || text[end] == 'E')) {
      int exponent = afterSign(text, end + 1);
      return exponent < text.length && afterDigits(text, exponent) == text.length;
    }
    return end == text.length;
  }

  static int afterSign(byte[] text, int at) {
    return at < text.length && (text[at] == '-' || text[at] == '+') ? at + 1 : at;
  }

  static int afterDigits(byte[] text, int from) {
    int at = from;
    while (at < text.length && text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    return at;
  }
}
