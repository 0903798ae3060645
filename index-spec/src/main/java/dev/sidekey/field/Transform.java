package dev.sidekey.field;

/** What a row-key design did to a value. Doing it again undoes it. */
public enum Transform {
  NONE,
  REVERSE_BYTES,
  REVERSE_BITS,
  /** The largest value of the type, less the value. */
  INVERT;

  /** The share of the work that applies to stored bytes. */
  byte[] reorder(byte[] bytes) {
    if (this != REVERSE_BYTES && this != REVERSE_BITS) {
      return bytes;
    }
    byte[] reversed = new byte[bytes.length];
    for (int i = 0; i < bytes.length; i++) {
      byte b = bytes[bytes.length - 1 - i];
      reversed[i] = this == REVERSE_BITS ? (byte) (Integer.reverse(b) >>> 24) : b;
    }
    return reversed;
  }

  /** The share that applies to a canonical integer, whether it was stored as text or binary. */
  byte[] invert(byte[] canonical) {
    if (this != INVERT) {
      return canonical;
    }
    int width = canonical.length;
    return Canonical.ofLong(Canonical.maxOfWidth(width) - Canonical.toLong(canonical), width);
  }
}
