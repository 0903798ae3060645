package dev.sidekey.format;

import java.util.Arrays;

/** A growing key, and the escaping that keeps variable-length bytes in order within one. */
final class KeyBuffer {
  /** Ends escaped bytes. Below every escaped byte, so that a prefix sorts first. */
  static final int END = 0;

  /** Precedes 0x00 and 0x01, which are written one higher. */
  static final int ESCAPE = 1;

  private byte[] bytes = new byte[64];
  private int length;

  int length() {
    return length;
  }

  void add(int value) {
    reserve(1);
    bytes[length++] = (byte) value;
  }

  void add(byte[] raw) {
    reserve(raw.length);
    System.arraycopy(raw, 0, bytes, length, raw.length);
    length += raw.length;
  }

  void addEscaped(byte[] raw, int count) {
    reserve(2 * count);
    for (int i = 0; i < count; i++) {
      byte value = raw[i];
      if (value == END || value == ESCAPE) {
        bytes[length++] = ESCAPE;
        value++;
      }
      bytes[length++] = value;
    }
  }

  void addEnded(byte[] raw) {
    addEscaped(raw, raw.length);
    add(END);
  }

  void invertFrom(int offset) {
    for (int i = offset; i < length; i++) {
      bytes[i] = (byte) ~bytes[i];
    }
  }

  byte[] toArray() {
    return Arrays.copyOf(bytes, length);
  }

  private void reserve(int more) {
    if (length + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, length + more));
    }
  }
}
