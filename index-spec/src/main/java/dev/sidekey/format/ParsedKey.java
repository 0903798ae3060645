package dev.sidekey.format;

import dev.sidekey.spec.KeyPart;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry's key, taken apart. */
public final class ParsedKey {
  private final byte[] key;
  private final byte[] @Nullable [] values;
  private final int[] ends;
  private final byte[] row;
  private final boolean recheck;
  private final int rowEnd;
  private int cutParts;
  private int position;

  ParsedKey(byte[] key, int start, List<KeyPart> parts) {
    this.key = key;
    values = new byte[parts.size()][];
    ends = new int[parts.size()];
    position = start;
    recheck = next(0) == KeyFormat.MISSING;
    if (!recheck) {
      position = start;
      for (int part = 0; part < values.length; part++) {
        readPart(part, parts.get(part));
        ends[part] = position;
      }
    }
    row = readEscaped(0, Integer.MAX_VALUE);
    rowEnd = position;
  }

  /** The data row's key. */
  public byte[] row() {
    return row;
  }

  /**
   * The qualifier that follows the row; empty if there is none.
   *
   * @throws IllegalArgumentException if what follows is no qualifier
   */
  public byte[] qualifier() {
    position = rowEnd;
    return position == key.length ? new byte[0] : readEscaped(0, Integer.MAX_VALUE);
  }

  /** Whether this is an always-recheck key, which has a row and no parts. */
  public boolean isRecheck() {
    return recheck;
  }

  /** A part's canonical value, or its start if it is cut; null if it is missing. */
  public byte @Nullable [] value(int part) {
    return values[part];
  }

  public boolean isCut(int part) {
    return (cutParts >>> part & 1) != 0;
  }

  /** The offset in the key just past a part. */
  public int end(int part) {
    return ends[part];
  }

  private void readPart(int number, KeyPart part) {
    int mask = part.descending() ? 0xFF : 0;
    if (next(mask) == KeyFormat.MISSING) {
      return;
    }
    int width = part.type().width();
    if (width > 0) {
      byte[] value = new byte[width];
      for (int i = 0; i < width; i++) {
        value[i] = (byte) next(mask);
      }
      values[number] = value;
    } else {
      values[number] = readEscaped(mask, KeyFormat.MAX_VALUE_BYTES);
      if (((key[position - 1] & 0xFF) ^ mask) == KeyFormat.CUT) {
        cutParts |= 1 << number;
      }
    }
  }

  /** Reads through the byte that ends the value. */
  private byte[] readEscaped(int mask, int limit) {
    int start = position;
    int length = 0;
    for (int value = next(mask); value != KeyBuffer.END && length < limit; value = next(mask)) {
      position += value == KeyBuffer.ESCAPE ? 1 : 0;
      length++;
    }
    byte[] raw = new byte[length];
    for (int i = 0; i < length; i++) {
      int value = (key[start++] & 0xFF) ^ mask;
      raw[i] = (byte) (value == KeyBuffer.ESCAPE ? (key[start++] ^ mask) - 1 : value);
    }
    return raw;
  }

  private int next(int mask) {
    if (position >= key.length) {
      throw new IllegalArgumentException("not a key of this index: it ends too soon");
    }
    return (key[position++] & 0xFF) ^ mask;
  }
}
