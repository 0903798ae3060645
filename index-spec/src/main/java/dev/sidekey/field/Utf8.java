package dev.sidekey.field;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** The canonical bytes of strings. */
public final class Utf8 {
  /**
   * Inclusive ranges of the letters that gained a case after Unicode 6.2, which is what Java 8
   * knows. They are never folded, so that servers and clients agree whatever Java each one runs.
   */
  private static final int[] NEWER_CASES = {
    0x037F, 0x037F, 0x0528, 0x052F, 0x13A0, 0x13FF, 0x1C80, 0x1CBF, 0x2C2F, 0x2C2F, 0xA698, 0xA69F,
    0xA794, 0xA79F, 0xA7AB, 0xABFF, 0x10450, 0x10FFFF
  };

  private Utf8() {}

  public static boolean isValid(byte[] bytes) {
    for (byte b : bytes) {
      if (b < 0) {
        // Decoding replaces whatever is malformed, so only valid text comes back the same.
        return Arrays.equals(bytes, new String(bytes, UTF_8).getBytes(UTF_8));
      }
    }
    return true;
  }

  /** Folds the case of valid UTF-8, one code point at a time so that a prefix stays a prefix. */
  public static byte[] fold(byte[] utf8) {
    byte[] folded = new byte[utf8.length];
    for (int i = 0; i < utf8.length; i++) {
      byte b = utf8[i];
      if (b < 0) {
        StringBuilder text = new StringBuilder(utf8.length);
        new String(utf8, UTF_8).codePoints().forEach(c -> text.appendCodePoint(foldLetter(c)));
        return text.toString().getBytes(UTF_8);
      }
      folded[i] = b >= 'A' && b <= 'Z' ? (byte) (b + 'a' - 'A') : b;
    }
    return folded;
  }

  private static int foldLetter(int codePoint) {
    for (int i = 0; i < NEWER_CASES.length && codePoint >= NEWER_CASES[i]; i += 2) {
      if (codePoint <= NEWER_CASES[i + 1]) {
        return codePoint;
      }
    }
    return Character.toLowerCase(Character.toUpperCase(codePoint));
  }
}
