package dev.sidekey.field;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Which bytes of a row key or qualifier hold a field. Negative positions count from the end. */
public final class Slice {
  /** The length of a slice that runs to the end. */
  public static final int REST = -1;

  public static final Slice WHOLE = new Slice(0, REST, null, -1, -1);

  final int offset;
  final int length;
  final byte @Nullable [] delimiter;
  final int firstPart;
  final int lastPart;

  private Slice(int offset, int length, byte @Nullable [] delimiter, int firstPart, int lastPart) {
    this.offset = offset;
    this.length = length;
    this.delimiter = delimiter;
    this.firstPart = firstPart;
    this.lastPart = lastPart;
  }

  public static Slice ofBytes(int offset, int length) {
    return new Slice(offset, length, null, -1, -1);
  }

  /** The parts from first to last, inclusive, with the delimiters between them. */
  public static Slice ofParts(byte[] delimiter, int first, int last) {
    return new Slice(0, REST, delimiter, first, last);
  }

  boolean isWhole() {
    return delimiter == null && offset == 0 && length == REST;
  }

  boolean isFixedFromStart() {
    return offset >= 0 && length != REST;
  }

  /** Null unless all of the slice is there. */
  byte @Nullable [] cut(byte[] bytes) {
    if (isWhole()) {
      return bytes;
    }
    if (delimiter != null) {
      return cutParts(bytes, delimiter);
    }
    int from = offset < 0 ? bytes.length + offset : offset;
    int to = length == REST ? bytes.length : from + length;
    return from >= 0 && from < to && to <= bytes.length
        ? Arrays.copyOfRange(bytes, from, to)
        : null;
  }

  private byte @Nullable [] cutParts(byte[] bytes, byte[] separator) {
    int count = 0;
    if (firstPart < 0 || lastPart < 0) {
      for (int at = 0;
          at <= bytes.length;
          at = endOfPart(bytes, at, separator) + separator.length) {
        count++;
      }
    }
    int first = firstPart < 0 ? count + firstPart : firstPart;
    int last = lastPart < 0 ? count + lastPart : lastPart;
    int from = -1;
    int at = 0;
    for (int part = 0; part <= last && at <= bytes.length; part++) {
      int end = endOfPart(bytes, at, separator);
      if (part == first) {
        from = at;
      }
      if (part == last && from >= 0) {
        return Arrays.copyOfRange(bytes, from, end);
      }
      at = end + separator.length;
    }
    return null;
  }

  /** The parts that are not empty. */
  static List<byte[]> items(byte[] bytes, byte[] separator) {
    List<byte[]> items = new ArrayList<>();
    int at = 0;
    while (at < bytes.length) {
      int end = endOfPart(bytes, at, separator);
      if (end > at) {
        items.add(Arrays.copyOfRange(bytes, at, end));
      }
      at = end + separator.length;
    }
    return items;
  }

  private static int endOfPart(byte[] bytes, int from, byte[] separator) {
    for (int at = from; at <= bytes.length - separator.length; at++) {
      if (bytes[at] == separator[0]
          && Bytes.equals(bytes, at, separator.length, separator, 0, separator.length)) {
        return at;
      }
    }
    return bytes.length;
  }

  String definition() {
    if (delimiter != null) {
      return " split " + Words.exact(delimiter) + " part " + firstPart + ".." + lastPart;
    }
    return isWhole() ? "" : " offset " + offset + (length == REST ? "" : " length " + length);
  }
}
