package dev.sidekey.condition;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * An interval of canonical values. A null bound is no bound, and is never inclusive. The lists that
 * the static methods take and give are sorted and disjoint.
 */
public final class ValueRange {
  public static final ValueRange ALL = new ValueRange(Cut.FIRST, Cut.LAST);

  private final Cut from;
  private final Cut to;

  private ValueRange(Cut from, Cut to) {
    this.from = from;
    this.to = to;
  }

  public static ValueRange point(byte[] value) {
    return new ValueRange(new Cut(value, false), new Cut(value, true));
  }

  /** The values that start with these bytes. */
  public static ValueRange prefix(byte[] prefix) {
    int length = prefix.length;
    while (length > 0 && prefix[length - 1] == (byte) 0xFF) {
      length--;
    }
    if (length == 0) {
      return prefix.length == 0 ? ALL : new ValueRange(new Cut(prefix, false), Cut.LAST);
    }
    byte[] successor = Arrays.copyOf(prefix, length);
    successor[length - 1]++;
    return new ValueRange(new Cut(prefix, false), new Cut(successor, false));
  }

  /** One range, or none if the bounds leave no room. */
  public static List<ValueRange> between(
      byte @Nullable [] low, boolean lowInclusive, byte @Nullable [] high, boolean highInclusive) {
    List<ValueRange> ranges = new ArrayList<>(1);
    add(
        ranges,
        low == null ? Cut.FIRST : new Cut(low, !lowInclusive),
        high == null ? Cut.LAST : new Cut(high, highInclusive));
    return ranges;
  }

  public byte @Nullable [] low() {
    return from.value;
  }

  public boolean lowInclusive() {
    return from.value != null && !from.after;
  }

  public byte @Nullable [] high() {
    return to.value;
  }

  public boolean highInclusive() {
    return to.value != null && to.after;
  }

  public boolean isPoint() {
    return from.value != null && Arrays.equals(from.value, to.value);
  }

  /** The only value, if {@link #isPoint}. */
  public byte[] point() {
    return Objects.requireNonNull(from.value);
  }

  public boolean contains(byte[] value) {
    return from.isBelow(value) && !to.isBelow(value);
  }

  public static boolean anyContains(List<ValueRange> ranges, byte[] value) {
    int low = 0;
    int high = ranges.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (ranges.get(middle).to.isBelow(value)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < ranges.size() && ranges.get(low).from.isBelow(value);
  }

  public static List<ValueRange> intersect(List<ValueRange> a, List<ValueRange> b) {
    List<ValueRange> common = new ArrayList<>();
    int i = 0;
    int j = 0;
    while (i < a.size() && j < b.size()) {
      ValueRange x = a.get(i);
      ValueRange y = b.get(j);
      Cut start = x.from.compareTo(y.from) > 0 ? x.from : y.from;
      if (x.to.compareTo(y.to) < 0) {
        add(common, start, x.to);
        i++;
      } else {
        add(common, start, y.to);
        j++;
      }
    }
    return common;
  }

  /** This alone also takes lists that are unsorted or overlap. */
  public static List<ValueRange> union(List<ValueRange> a, List<ValueRange> b) {
    List<ValueRange> all = new ArrayList<>(a);
    all.addAll(b);
    all.sort((x, y) -> x.from.compareTo(y.from));
    List<ValueRange> merged = new ArrayList<>(all.size());
    for (ValueRange next : all) {
      int last = merged.size() - 1;
      if (last < 0 || merged.get(last).to.compareTo(next.from) < 0) {
        merged.add(next);
      } else if (merged.get(last).to.compareTo(next.to) < 0) {
        merged.set(last, new ValueRange(merged.get(last).from, next.to));
      }
    }
    return merged;
  }

  public static List<ValueRange> complement(List<ValueRange> ranges) {
    List<ValueRange> gaps = new ArrayList<>(ranges.size() + 1);
    Cut start = Cut.FIRST;
    for (ValueRange range : ranges) {
      add(gaps, start, range.from);
      start = range.to;
    }
    add(gaps, start, Cut.LAST);
    return gaps;
  }

  /** Whether every byte string in {@code inner} is also in {@code outer}. */
  public static boolean covers(List<ValueRange> outer, List<ValueRange> inner) {
    return intersect(complement(outer), inner).isEmpty();
  }

  static List<ValueRange> all() {
    return Collections.singletonList(ALL);
  }

  private static void add(List<ValueRange> ranges, Cut from, Cut to) {
    // Nothing sorts before the empty string, so a range that ends there is that point or nothing.
    boolean endsAtEmpty = to.value != null && to.value.length == 0;
    Cut start = endsAtEmpty && from.value == null && !from.after ? new Cut(to.value, false) : from;
    if (start.compareTo(to) < 0) {
      ranges.add(new ValueRange(start, to));
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ValueRange
        && from.compareTo(((ValueRange) other).from) == 0
        && to.compareTo(((ValueRange) other).to) == 0;
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(from.value) + Arrays.hashCode(to.value);
  }

  @Override
  public String toString() {
    return (lowInclusive() ? "[" : "(")
        + (from.value == null ? "*" : Bytes.toHex(from.value))
        + ","
        + (to.value == null ? "*" : Bytes.toHex(to.value))
        + (highInclusive() ? "]" : ")");
  }

  /** A place just before or just after a value, or with no value, before or after them all. */
  private static final class Cut implements Comparable<Cut> {
    static final Cut FIRST = new Cut(null, false);
    static final Cut LAST = new Cut(null, true);

    final byte @Nullable [] value;
    final boolean after;

    Cut(byte @Nullable [] value, boolean after) {
      this.value = value;
      this.after = after;
    }

    boolean isBelow(byte[] other) {
      int order = value == null ? 0 : Bytes.compareTo(value, other);
      return order == 0 ? !after : order < 0;
    }

    @Override
    public int compareTo(Cut other) {
      if (value == null && other.value != null) {
        return after ? 1 : -1;
      }
      if (value != null && other.value == null) {
        return other.after ? -1 : 1;
      }
      int order = value == null ? 0 : Bytes.compareTo(value, other.value);
      return order != 0 ? order : Boolean.compare(after, other.after);
    }
  }
}
