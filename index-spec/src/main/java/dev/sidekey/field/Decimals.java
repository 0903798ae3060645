package dev.sidekey.field;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * The canonical bytes of a decimal.
 *
 * <p>Zero is {@code 0x80}. A positive number is written as 0.DIGITS times ten to an exponent, with
 * no zero at either end of the digits. An exponent from -60 to 64 is one byte, {@code 0x82} to
 * {@code 0xFE}; a smaller or larger one is {@code 0x81} or {@code 0xFF} and a canonical short. Each
 * pair of digits follows as one byte, 1 to 100. A negative number is its magnitude with every bit
 * flipped and then {@code 0xFF}, so that more digits sort first.
 */
public final class Decimals {
  /** The most significant digits a decimal may have. */
  public static final int MAX_DIGITS = 1000;

  /** The largest exponent, up or down, that a decimal may have in scientific notation. */
  public static final int MAX_EXPONENT = 1000;

  private static final int ZERO = 0x80;
  private static final int TINY = 0x81;
  private static final int HUGE = 0xFF;
  private static final int BIAS = 0xBE;

  private Decimals() {}

  /** The canonical form, or null past the limits. */
  public static byte @Nullable [] of(BigDecimal value) {
    BigInteger unscaled = value.unscaledValue();
    if (unscaled.bitLength() > 3 * Numerals.MAX_LENGTH) {
      return null;
    }
    return parse((unscaled + "e" + -(long) value.scale()).getBytes(ISO_8859_1));
  }

  /** The canonical form of ASCII text, or null if it is malformed or past the limits. */
  static byte @Nullable [] parse(byte[] text) {
    if (!Numerals.isNumber(text)) {
      return null;
    }
    int first = Numerals.afterSign(text, 0);
    int point = Numerals.afterDigits(text, first);
    int end =
        point < text.length && text[point] == '.' ? Numerals.afterDigits(text, point + 1) : point;
    while (first < end && (text[first] == '0' || first == point)) {
      first++;
    }
    if (first == end) {
      return new byte[] {(byte) ZERO};
    }
    int last = end - 1;
    while (text[last] == '0' || last == point) {
      last--;
    }
    int digits = last - first + (first < point && point < last ? 0 : 1);
    long exponent = writtenExponent(text, end) + point - first + (first > point ? 1 : 0);
    if (digits > MAX_DIGITS || Math.abs(exponent - 1) > MAX_EXPONENT) {
      return null;
    }
    return encode(text, first, digits, (int) exponent);
  }

  private static long writtenExponent(byte[] text, int letter) {
    if (letter == text.length) {
      return 0;
    }
    long exponent = 0;
    for (int i = Numerals.afterSign(text, letter + 1); i < text.length; i++) {
      exponent = Math.min(exponent * 10 + text[i] - '0', Integer.MAX_VALUE);
    }
    return text[letter + 1] == '-' ? -exponent : exponent;
  }

  private static byte[] encode(byte[] text, int first, int digits, int exponent) {
    boolean negative = text[0] == '-';
    int head = Math.max(TINY, Math.min(HUGE, exponent + BIAS));
    int start = digitsStart(head);
    byte[] out = new byte[start + (digits + 1) / 2 + (negative ? 1 : 0)];
    out[0] = (byte) head;
    if (start > 1) {
      System.arraycopy(Canonical.ofLong(exponent, 2), 0, out, 1, 2);
    }
    int at = first;
    for (int i = 0; i < digits; i++) {
      if (text[at] == '.') {
        at++;
      }
      int digit = text[at++] - '0';
      out[start + i / 2] = (byte) (i % 2 == 0 ? 10 * digit + 1 : out[start + i / 2] + digit);
    }
    return negative ? flipped(out, out.length) : out;
  }

  static BigDecimal toBigDecimal(byte[] canonical) {
    if ((canonical[0] & 0xFF) == ZERO) {
      return BigDecimal.ZERO;
    }
    boolean negative = (canonical[0] & 0xFF) < ZERO;
    byte[] magnitude = negative ? flipped(canonical, canonical.length - 1) : canonical;
    int head = magnitude[0] & 0xFF;
    int start = digitsStart(head);
    StringBuilder text = new StringBuilder(negative ? "-0." : "0.");
    for (int i = start; i < magnitude.length; i++) {
      text.append((magnitude[i] - 1) / 10).append((magnitude[i] - 1) % 10);
    }
    long exponent =
        start == 1 ? head - BIAS : Canonical.toLong(new byte[] {magnitude[1], magnitude[2]});
    BigDecimal value = new BigDecimal(text + "e" + exponent).stripTrailingZeros();
    return value.scale() < 0 ? value.setScale(0) : value;
  }

  private static int digitsStart(int head) {
    return head == TINY || head == HUGE ? 3 : 1;
  }

  private static byte[] flipped(byte[] bytes, int length) {
    byte[] flipped = new byte[length];
    for (int i = 0; i < length; i++) {
      flipped[i] = (byte) ~bytes[i];
    }
    return flipped;
  }
}
