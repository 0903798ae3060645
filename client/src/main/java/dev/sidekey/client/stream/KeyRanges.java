package dev.sidekey.client.stream;

import dev.sidekey.format.ByteRange;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;

/** A set of keys, as ascending ranges that neither touch nor are empty. Immutable. */
public final class KeyRanges {
  public static final KeyRanges NONE = new KeyRanges(Collections.emptyList());
  public static final KeyRanges ALL = new KeyRanges(Collections.singletonList(ByteRange.ALL));

  private final List<ByteRange> ranges;

  private KeyRanges(List<ByteRange> ranges) {
    this.ranges = ranges;
  }

  public static KeyRanges of(ByteRange range) {
    return range.isEmpty() ? NONE : new KeyRanges(Collections.singletonList(range));
  }

  /** The keys in any of these ranges, which may come in any order and overlap. */
  public static KeyRanges of(Collection<ByteRange> any) {
    List<ByteRange> sorted = new ArrayList<>(any);
    sorted.removeIf(ByteRange::isEmpty);
    sorted.sort((a, b) -> Bytes.compareTo(a.start(), b.start()));
    List<ByteRange> merged = new ArrayList<>(sorted.size());
    for (ByteRange next : sorted) {
      ByteRange last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
      if (last == null || (last.endsBy(next.start()) && !Arrays.equals(last.end(), next.start()))) {
        merged.add(next);
      } else if (last.end().length > 0 && !next.endsBy(last.end())) {
        merged.set(merged.size() - 1, new ByteRange(last.start(), next.end()));
      }
    }
    return new KeyRanges(merged);
  }

  public static ByteRange only(byte[] key) {
    return new ByteRange(key, ByteRange.after(key));
  }

  public List<ByteRange> list() {
    return ranges;
  }

  public boolean isEmpty() {
    return ranges.isEmpty();
  }

  public boolean isAll() {
    return ranges.equals(ALL.ranges);
  }

  public boolean contains(byte[] key) {
    int at = firstPast(key);
    return at < ranges.size() && ranges.get(at).contains(key);
  }

  /** The least range that holds every key. The set must not be empty. */
  public ByteRange hull() {
    return new ByteRange(ranges.get(0).start(), ranges.get(ranges.size() - 1).end());
  }

  /** The first few ranges of the keys from this one on. */
  public List<ByteRange> from(byte[] key, int max) {
    return within(new ByteRange(key, new byte[0]), max);
  }

  /** The first few ranges of the keys inside a window. */
  public List<ByteRange> within(ByteRange window, int max) {
    List<ByteRange> some = new ArrayList<>(1);
    for (int at = firstPast(window.start()); at < ranges.size() && some.size() < max; at++) {
      ByteRange range = ranges.get(at).intersect(window);
      if (range.isEmpty()) {
        break;
      }
      some.add(range);
    }
    return some;
  }

  /** The same keys, each behind a prefix. A view, because buckets multiply long lists. */
  public KeyRanges under(byte[] prefix) {
    if (prefix.length == 0) {
      return this;
    }
    if (ranges.size() == 1) {
      return of(ranges.get(0).under(prefix));
    }
    return new KeyRanges(
        new AbstractList<ByteRange>() {
          @Override
          public ByteRange get(int index) {
            return ranges.get(index).under(prefix);
          }

          @Override
          public int size() {
            return ranges.size();
          }
        });
  }

  public KeyRanges union(KeyRanges other) {
    if (other.isEmpty()) {
      return this;
    }
    List<ByteRange> both = new ArrayList<>(ranges);
    both.addAll(other.ranges);
    return of(both);
  }

  public KeyRanges intersect(KeyRanges other) {
    List<ByteRange> common = new ArrayList<>();
    for (ByteRange range : ranges) {
      common.addAll(other.within(range, Integer.MAX_VALUE));
    }
    return new KeyRanges(common);
  }

  public KeyRanges minus(KeyRanges other) {
    if (isEmpty()) {
      return this;
    }
    List<ByteRange> gaps = new ArrayList<>();
    byte[] start = new byte[0];
    for (ByteRange range : other.ranges) {
      if (range.start().length > 0) {
        gaps.add(new ByteRange(start, range.start()));
      }
      start = range.end();
    }
    if (other.isEmpty() || start.length > 0) {
      gaps.add(new ByteRange(start, new byte[0]));
    }
    return intersect(new KeyRanges(gaps));
  }

  /** The index of the first range that does not end by the key. */
  private int firstPast(byte[] key) {
    int low = 0;
    int high = ranges.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (ranges.get(middle).endsBy(key)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
