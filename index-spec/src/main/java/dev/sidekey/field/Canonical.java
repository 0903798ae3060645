package dev.sidekey.field;

/** The canonical bytes of the fixed-width types. Index keys hold them, so they never change. */
public final class Canonical {
  private Canonical() {}

  /** Big-endian with the sign bit flipped. The value must fit in {@code width} bytes. */
  public static byte[] ofLong(long value, int width) {
    byte[] bytes = new byte[width];
    for (int i = 0; i < width; i++) {
      bytes[width - 1 - i] = (byte) (value >> (8 * i));
    }
    bytes[0] = (byte) (bytes[0] ^ 0x80);
    return bytes;
  }

  public static long toLong(byte[] canonical) {
    long value = (byte) (canonical[0] ^ 0x80);
    for (int i = 1; i < canonical.length; i++) {
      value = (value << 8) | (canonical[i] & 0xFF);
    }
    return value;
  }

  /** The largest integer that fits in {@code width} bytes. Its complement is the smallest. */
  public static long maxOfWidth(int width) {
    return Long.MAX_VALUE >> (64 - 8 * width);
  }

  public static byte[] ofBoolean(boolean value) {
    return ofLong(value ? 1 : 0, 1);
  }

  /** Both zeros give the same bytes, as do all NaNs, which sort last. */
  public static byte[] ofFloat(float value) {
    int bits = Float.floatToIntBits(value == 0 ? 0 : value);
    return ofLong(bits < 0 ? bits ^ Integer.MAX_VALUE : bits, 4);
  }

  static float toFloat(byte[] canonical) {
    int bits = (int) toLong(canonical);
    return Float.intBitsToFloat(bits < 0 ? bits ^ Integer.MAX_VALUE : bits);
  }

  /** As {@link #ofFloat}. */
  public static byte[] ofDouble(double value) {
    long bits = Double.doubleToLongBits(value == 0 ? 0 : value);
    return ofLong(bits < 0 ? bits ^ Long.MAX_VALUE : bits, 8);
  }

  static double toDouble(byte[] canonical) {
    long bits = toLong(canonical);
    return Double.longBitsToDouble(bits < 0 ? bits ^ Long.MAX_VALUE : bits);
  }
}
