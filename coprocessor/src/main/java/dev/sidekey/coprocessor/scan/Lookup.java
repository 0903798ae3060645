package dev.sidekey.coprocessor.scan;

import dev.sidekey.condition.ValueRange;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.serve.LocalEntries;
import dev.sidekey.field.Column;
import dev.sidekey.field.Field;
import dev.sidekey.field.Transform;
import dev.sidekey.field.ValueType;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.KeyFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Key ranges of local indexes that hold an entry for every covered row that meets a demand. */
final class Lookup {
  private final Map<LiveIndex, List<ByteRange>> keys = new LinkedHashMap<>();

  private Lookup() {}

  /** Null if some row could meet the demand and have no entry. */
  static @Nullable Lookup of(Demand demand, List<LiveIndex> indexes) {
    Lookup lookup = new Lookup();
    for (Map.Entry<Column, List<ValueRange>> part : demand.values.entrySet()) {
      if (!lookup.add(part.getKey(), part.getValue(), indexes)) {
        return null;
      }
    }
    return lookup;
  }

  Set<LiveIndex> indexes() {
    return keys.keySet();
  }

  /** The rows of a range as they were at a read point, or null if that takes too many entries. */
  @Nullable Candidates read(LiveIndexes live, ByteRange rows, long readPoint, int maxEntries)
      throws IOException {
    Candidates.Collector collector = new Candidates.Collector(maxEntries);
    for (Map.Entry<LiveIndex, List<ByteRange>> part : keys.entrySet()) {
      LocalEntries entries = new LocalEntries(live, part.getKey(), rows);
      if (!entries.coversAny()) {
        return null;
      }
      entries.uncovered().forEach(collector::add);
      entries.readAt(
          readPoint,
          part.getValue(),
          (key, entry, value) -> collector.add(entry == null ? null : entry.row()));
      if (collector.isOverfull()) {
        return null;
      }
    }
    return collector.finish();
  }

  private boolean add(Column column, List<ValueRange> stored, List<LiveIndex> indexes) {
    for (LiveIndex index : indexes) {
      Field field = index.index.key().get(0).field();
      if (index.index.where() == null
          && field.source() == Field.Source.COLUMN
          && field.column().equals(column)) {
        List<ValueRange> values = indexed(field, stored);
        if (values != null) {
          keys.put(index, keyRanges(index.entries.keys(), values));
          return true;
        }
      }
    }
    return false;
  }

  /** The indexed values that stand for some stored ones, or null if any may not be indexed. */
  private static @Nullable List<ValueRange> indexed(Field field, List<ValueRange> stored) {
    if (field.type() == ValueType.BYTES && !field.isList() && field.transform() == Transform.NONE) {
      return stored;
    }
    // Any range of bytes holds some that no other type decodes, such as broken UTF-8.
    List<ValueRange> points = new ArrayList<>();
    for (ValueRange range : stored) {
      List<byte[]> values = new ArrayList<>();
      if (range.isPoint()) {
        field.decode(range.point(), values);
      }
      if (values.isEmpty()) {
        return null;
      }
      // Equal bytes decode alike, and a list has an entry for each of its items.
      points.add(ValueRange.point(values.get(0)));
    }
    return points;
  }

  private static List<ByteRange> keyRanges(KeyFormat format, List<ValueRange> values) {
    List<ByteRange> ranges = new ArrayList<>();
    ranges.add(format.recheckRange());
    values.forEach(range -> ranges.add(format.range(new byte[0], 0, range)));
    ranges.sort(Comparator.comparing(ByteRange::start, Bytes.BYTES_COMPARATOR));
    // Values that are cut, or that decode alike, give ranges that overlap.
    List<ByteRange> disjoint = new ArrayList<>();
    for (ByteRange range : ranges) {
      ByteRange rest =
          disjoint.isEmpty()
              ? range
              : range.intersect(
                  new ByteRange(disjoint.get(disjoint.size() - 1).end(), new byte[0]));
      if (!rest.isEmpty()) {
        disjoint.add(rest);
      }
    }
    return disjoint;
  }
}
