package dev.sidekey.format;

import java.util.Arrays;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Row keys or entry keys from a start up to an exclusive end. An empty end is no bound. */
public final class ByteRange {
  public static final ByteRange ALL = new ByteRange(new byte[0], new byte[0]);

  private final byte[] start;
  private final byte[] end;

  public ByteRange(byte[] start, byte[] end) {
    this.start = start;
    this.end = end;
  }

  public static ByteRange withPrefix(byte[] prefix) {
    return new ByteRange(prefix, afterPrefix(prefix));
  }

  /** The least key above all that start with the prefix; empty if there is none. */
  public static byte[] afterPrefix(byte[] prefix) {
    int length = prefix.length;
    while (length > 0 && prefix[length - 1] == -1) {
      length--;
    }
    byte[] after = Arrays.copyOf(prefix, length);
    if (length > 0) {
      after[length - 1]++;
    }
    return after;
  }

  /** The least key above this one. */
  public static byte[] after(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }

  public byte[] start() {
    return start;
  }

  public byte[] end() {
    return end;
  }

  public boolean isEmpty() {
    return endsBy(start);
  }

  /** Whether the key is at or past the end. */
  public boolean endsBy(byte[] key) {
    return end.length > 0 && Bytes.compareTo(key, end) >= 0;
  }

  public boolean contains(byte[] key) {
    return Bytes.compareTo(key, start) >= 0 && !endsBy(key);
  }

  /** The keys in both, which may be none. */
  public ByteRange intersect(ByteRange other) {
    return new ByteRange(
        Bytes.compareTo(start, other.start) >= 0 ? start : other.start,
        end.length == 0 || other.endsBy(end) ? other.end : end);
  }

  /** The same keys, each behind a prefix. */
  public ByteRange under(byte[] prefix) {
    return new ByteRange(
        Bytes.add(prefix, start), end.length == 0 ? afterPrefix(prefix) : Bytes.add(prefix, end));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ByteRange
        && Arrays.equals(start, ((ByteRange) other).start)
        && Arrays.equals(end, ((ByteRange) other).end);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(start) + Arrays.hashCode(end);
  }

  @Override
  public String toString() {
    return "[" + Bytes.toStringBinary(start) + ", " + Bytes.toStringBinary(end) + ")";
  }
}
