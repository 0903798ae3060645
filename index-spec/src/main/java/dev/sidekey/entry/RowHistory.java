package dev.sidekey.entry;

import dev.sidekey.field.Column;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.hbase.util.Bytes;

/** A row's raw cells, resolved into the states that each column can reach. */
public final class RowHistory {
  /** By family; its tombstones first; then by column, newest first. */
  private static final Comparator<Version> STORE_ORDER =
      (a, b) -> {
        int order = Bytes.compareTo(a.family, b.family);
        if (order == 0) {
          order = Boolean.compare(b.isFamilyWide(), a.isFamilyWide());
        }
        if (order == 0) {
          order = Bytes.compareTo(a.qualifier, b.qualifier);
        }
        return order != 0 ? order : Version.NEWEST_FIRST.compare(a, b);
      };

  private final byte[] row;

  /** One version of each column, for its name, and that column's states. In HBase's order. */
  private final List<Version> names = new ArrayList<>();

  private final List<ColumnStates> columns = new ArrayList<>();

  /**
   * Resolves versions, in any order. The list is sorted in place.
   *
   * @param now only decides which cells expired so long ago that no clock can still see them
   */
  public RowHistory(
      byte[] row, List<Version> versions, Function<byte[], Retention> retention, long now) {
    this.row = row;
    versions.sort(STORE_ORDER);
    List<Version> familyWide = new ArrayList<>();
    int start = 0;
    while (start < versions.size()) {
      Version first = versions.get(start);
      if (!familyWide.isEmpty() && !Bytes.equals(familyWide.get(0).family, first.family)) {
        familyWide.clear();
      }
      int end = start + 1;
      if (first.isFamilyWide()) {
        familyWide.add(first);
      } else {
        while (end < versions.size() && versions.get(end).sameColumn(first)) {
          end++;
        }
        List<Version> column = versions.subList(start, end);
        if (!familyWide.isEmpty()) {
          column = new ArrayList<>(column);
          column.addAll(familyWide);
          column.sort(Version.NEWEST_FIRST);
        }
        names.add(first);
        columns.add(ColumnStates.of(column, retention.apply(first.family), now));
      }
      start = end;
    }
  }

  public byte[] row() {
    return row;
  }

  boolean isEmpty() {
    return columns.isEmpty();
  }

  ColumnStates column(Column column) {
    int at = firstFrom(column.family(), column.qualifier());
    return at < names.size()
            && Bytes.equals(names.get(at).qualifier, column.qualifier())
            && Bytes.equals(names.get(at).family, column.family())
        ? columns.get(at)
        : ColumnStates.ABSENT;
  }

  List<ColumnStates> family(byte[] family) {
    int start = firstFrom(family, new byte[0]);
    int end = start;
    while (end < names.size() && Bytes.equals(names.get(end).family, family)) {
      end++;
    }
    return columns.subList(start, end);
  }

  /** Whether the row exists, as a column that shows something while any other does. */
  ColumnStates existence() {
    return ColumnStates.anyOf(columns);
  }

  private int firstFrom(byte[] family, byte[] qualifier) {
    int low = 0;
    int high = names.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      Version name = names.get(middle);
      int order = Bytes.compareTo(name.family, family);
      if (order < 0 || (order == 0 && Bytes.compareTo(name.qualifier, qualifier) < 0)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
