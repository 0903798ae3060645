package dev.sidekey.client.plan;

import dev.sidekey.client.stream.KeyRanges;
import dev.sidekey.condition.Condition;
import dev.sidekey.condition.ValueRange;
import dev.sidekey.field.Canonical;
import dev.sidekey.field.Field;
import dev.sidekey.field.Transform;
import dev.sidekey.field.ValueType;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.KeyFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The row keys that some facts allow, from bounds on the whole key and on its leading fields. */
final class RowKeyMatch {
  private static final byte[] EMPTY = {};

  /** HBase cannot look up the region of a much longer row. */
  private static final int MAX_BOUND_BYTES = 32_000;

  final List<Condition> uses = new ArrayList<>(0);
  KeyRanges rows = KeyRanges.ALL;
  double share = 1;

  /** What all keys start with, if that is made of fixed-length fields; otherwise null. */
  byte @Nullable [] fixedPrefix = EMPTY;

  private final Facts facts;
  private final int room;

  RowKeyMatch(Facts facts, int room) {
    this.facts = facts;
    this.room = room;
    if (facts.isImpossible()) {
      rows = KeyRanges.NONE;
      return;
    }
    for (Bound bound : facts.bounds) {
      Field field = bound.item.field;
      if (field.source() != Field.Source.ROW_KEY || bound.missing) {
        continue;
      }
      if (field.isWholeRowKey()) {
        narrowWhole(bound);
      } else if (field.rowKeyOffset() == 0) {
        narrowFixed(bound, Collections.singletonList(EMPTY));
      } else if (field.rowKeyDelimiter() != null
          && field.firstPart() == 0
          && field.lastPart() >= 0) {
        narrowParts(bound, Collections.singletonList(EMPTY));
      }
    }
  }

  /** Whether a field's values sort as their bytes do. */
  static boolean isPlain(Field field) {
    return field.type().isStringOrBytes()
        && !field.ignoreCase()
        && field.transform() == Transform.NONE;
  }

  /**
   * Whether it is a binary integer that sorts as its bytes do, on each side of zero or inverted.
   */
  static boolean isCounting(Field field) {
    return (field.type().isInteger() || field.type() == ValueType.TIMESTAMP)
        && !field.isText()
        && (field.transform() == Transform.NONE || field.transform() == Transform.INVERT);
  }

  private void narrowWhole(Bound bound) {
    Field field = bound.item.field;
    List<byte[]> raws = raws(bound, 1);
    List<ByteRange> ranges = new ArrayList<>();
    if (raws != null) {
      raws.forEach(raw -> ranges.add(KeyRanges.only(raw)));
      share *= 1e-6;
    } else if (isPlain(field)) {
      for (ValueRange range : bound.ranges) {
        byte[] high = range.high();
        ranges.add(
            new ByteRange(
                start(range),
                high == null ? EMPTY : range.highInclusive() ? ByteRange.after(high) : high));
      }
    } else if (isCounting(field)) {
      bound.ranges.forEach(range -> addIntegers(field, range, ranges));
    } else {
      return;
    }
    keep(bound, ranges, Collections.singletonList(EMPTY));
  }

  private void narrowFixed(Bound bound, List<byte[]> prefixes) {
    Field field = bound.item.field;
    int length = field.rowKeyLength();
    List<byte[]> raws = raws(bound, prefixes.size());
    List<ByteRange> ranges = new ArrayList<>();
    if (raws != null) {
      raws.removeIf(raw -> raw.length != length);
      raws.forEach(raw -> ranges.add(ByteRange.withPrefix(raw)));
    } else if (isPlain(field)) {
      bound.ranges.forEach(range -> ranges.add(new ByteRange(low(range), fixedEnd(range, length))));
    } else if (isCounting(field)) {
      bound.ranges.forEach(range -> addIntegers(field, range, ranges));
    } else {
      return;
    }
    keep(bound, ranges, prefixes);
    if (raws != null) {
      List<byte[]> longer = extend(prefixes, raws, EMPTY);
      fixedPrefix = longer.size() == 1 ? longer.get(0) : null;
      Bound next = find(other -> other.rowKeyOffset() == field.rowKeyOffset() + length);
      if (next != null && length > 0 && !longer.isEmpty()) {
        narrowFixed(next, longer);
      }
    }
  }

  private void narrowParts(Bound bound, List<byte[]> prefixes) {
    Field field = bound.item.field;
    byte[] delimiter = Objects.requireNonNull(field.rowKeyDelimiter());
    List<byte[]> raws = raws(bound, prefixes.size());
    List<ByteRange> ranges = new ArrayList<>();
    if (raws != null) {
      for (byte[] raw : raws) {
        ranges.add(KeyRanges.only(raw));
        ranges.add(ByteRange.withPrefix(Bytes.add(raw, delimiter)));
      }
    } else if (isPlain(field)) {
      bound.ranges.forEach(range -> addParts(range, delimiter, ranges));
    } else {
      return;
    }
    keep(bound, ranges, prefixes);
    Bound next =
        find(
            other ->
                Arrays.equals(other.rowKeyDelimiter(), delimiter)
                    && other.firstPart() == field.lastPart() + 1
                    && other.lastPart() >= other.firstPart());
    if (raws != null && next != null && next != bound) {
      narrowParts(next, extend(prefixes, raws, delimiter));
    }
  }

  /** A value that is a prefix of the upper bound can, with its delimiter, sort above that bound. */
  private static void addParts(ValueRange range, byte[] delimiter, List<ByteRange> out) {
    byte[] high = range.high();
    if (high == null || KeyFormat.isCut(high)) {
      out.add(new ByteRange(low(range), EMPTY));
      return;
    }
    out.add(new ByteRange(low(range), ByteRange.after(high)));
    for (int length = 0; length <= high.length; length++) {
      byte[] value = Arrays.copyOf(high, length);
      if (range.contains(value)) {
        out.add(ByteRange.withPrefix(Bytes.add(value, delimiter)));
      }
    }
  }

  private static void addIntegers(Field field, ValueRange range, List<ByteRange> out) {
    int width = field.type().width();
    long max = Canonical.maxOfWidth(width);
    long low = range.low() == null ? ~max : Canonical.toLong(range.low());
    long high = range.high() == null ? max : Canonical.toLong(range.high());
    boolean withLow = range.low() == null || range.lowInclusive();
    boolean withHigh = range.high() == null || range.highInclusive();
    if ((!withLow && low == max) || (!withHigh && high == ~max)) {
      return;
    }
    low += withLow ? 0 : 1;
    high -= withHigh ? 0 : 1;
    addIntegers(field, low, Math.min(high, -1), out);
    addIntegers(field, Math.max(low, 0), high, out);
  }

  private static void addIntegers(Field field, long low, long high, List<ByteRange> out) {
    if (low <= high) {
      boolean inverted = field.transform() == Transform.INVERT;
      out.add(
          new ByteRange(
              raw(field, inverted ? high : low),
              ByteRange.afterPrefix(raw(field, inverted ? low : high))));
    }
  }

  private static byte[] raw(Field field, long value) {
    return Objects.requireNonNull(field.rawOf(Canonical.ofLong(value, field.type().width())));
  }

  private static byte[] low(ValueRange range) {
    return range.low() == null ? EMPTY : range.low();
  }

  private static byte[] start(ValueRange range) {
    return range.low() == null || range.lowInclusive() ? low(range) : ByteRange.after(low(range));
  }

  private static byte[] fixedEnd(ValueRange range, int length) {
    byte[] high = range.high();
    if (high == null) {
      return EMPTY;
    }
    return range.highInclusive() || high.length > length
        ? ByteRange.afterPrefix(Arrays.copyOf(high, length))
        : high;
  }

  /** The stored forms of a bound's values; null unless they are few, and each has just one. */
  private @Nullable List<byte[]> raws(Bound bound, int prefixes) {
    if (!bound.isPoints() || (long) prefixes * bound.ranges.size() > room) {
      return null;
    }
    List<byte[]> raws = new ArrayList<>(bound.ranges.size());
    for (ValueRange range : bound.ranges) {
      byte[] raw = bound.item.field.rawOf(range.point());
      if (raw == null) {
        return null;
      }
      raws.add(raw);
    }
    return raws;
  }

  private @Nullable Bound find(Predicate<Field> wanted) {
    for (Bound bound : facts.bounds) {
      if (!bound.missing && wanted.test(bound.item.field)) {
        return bound;
      }
    }
    return null;
  }

  private static List<byte[]> extend(List<byte[]> prefixes, List<byte[]> raws, byte[] end) {
    List<byte[]> longer = new ArrayList<>();
    prefixes.forEach(prefix -> raws.forEach(raw -> longer.add(Bytes.add(prefix, raw, end))));
    return longer;
  }

  private void keep(Bound bound, List<ByteRange> suffixes, List<byte[]> prefixes) {
    KeyRanges merged = KeyRanges.of(suffixes);
    List<ByteRange> kept = merged.list();
    if (!kept.isEmpty() && (long) prefixes.size() * kept.size() > 2L * room) {
      kept = Collections.singletonList(merged.hull());
    }
    List<ByteRange> ranges = new ArrayList<>();
    for (byte[] prefix : prefixes) {
      kept.forEach(range -> ranges.add(shorten(range.under(prefix))));
    }
    if (!merged.isAll()) {
      rows = rows.intersect(KeyRanges.of(ranges));
      uses.addAll(bound.sources);
      share *= bound.share();
    }
  }

  private static ByteRange shorten(ByteRange range) {
    byte[] start = range.start();
    byte[] end = range.end();
    return new ByteRange(
        start.length > MAX_BOUND_BYTES ? Arrays.copyOf(start, MAX_BOUND_BYTES) : start,
        end.length > MAX_BOUND_BYTES
            ? ByteRange.afterPrefix(Arrays.copyOf(end, MAX_BOUND_BYTES))
            : end);
  }
}
