package dev.sidekey.client.region;

import dev.sidekey.field.Column;
import dev.sidekey.format.ByteRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.FamilyFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The cells to read of each row. A read may return more. */
public final class Columns {
  private final Set<byte[]> families = new TreeSet<>(Bytes.BYTES_COMPARATOR);
  private final Set<Column> columns = new TreeSet<>();
  private boolean all;
  private boolean existence;

  public static Columns all() {
    Columns columns = new Columns();
    columns.all = true;
    return columns;
  }

  public void addFamily(byte[] family) {
    families.add(family);
  }

  public void add(Column column) {
    columns.add(column);
  }

  /** Asks for some cell of a row that has none of the others, to show that it exists. */
  public void addExistence() {
    existence = true;
  }

  public boolean showsExistence() {
    return all || existence || (families.isEmpty() && columns.isEmpty());
  }

  /** Whether a cell of this column was asked for. */
  public boolean contains(Column column) {
    return all || families.contains(column.family()) || columns.contains(column);
  }

  /** The same cells, picked by a filter and so without naming any family. */
  Columns byFilter() {
    Columns copy = new Columns();
    copy.families.addAll(families);
    copy.columns.addAll(columns);
    copy.all = all;
    copy.existence = true;
    return copy;
  }

  Get get(byte[] row) {
    Get get = new Get(row);
    if (showsExistence()) {
      return get.setFilter(filter());
    }
    // Last, because naming a column narrows its family.
    columns.forEach(column -> get.addColumn(column.family(), column.qualifier()));
    families.forEach(get::addFamily);
    return get;
  }

  Scan scan(List<ByteRange> ranges) {
    Scan scan =
        new Scan()
            .withStartRow(ranges.get(0).start())
            .withStopRow(ranges.get(ranges.size() - 1).end());
    Filter filter = null;
    if (showsExistence()) {
      filter = filter();
    } else {
      columns.forEach(column -> scan.addColumn(column.family(), column.qualifier()));
      families.forEach(scan::addFamily);
    }
    if (ranges.size() > 1) {
      List<MultiRowRangeFilter.RowRange> rows = new ArrayList<>(ranges.size());
      for (ByteRange range : ranges) {
        rows.add(new MultiRowRangeFilter.RowRange(range.start(), true, range.end(), false));
      }
      Filter skip = new MultiRowRangeFilter(rows);
      filter = filter == null ? skip : new FilterList(skip, filter);
    }
    return scan.setFilter(filter);
  }

  /** Keeps the row's first cell, and those that were asked for. */
  private @Nullable Filter filter() {
    if (all) {
      return null;
    }
    List<Filter> any = new ArrayList<>();
    any.add(new FirstKeyOnlyFilter());
    for (byte[] family : families) {
      any.add(new FamilyFilter(CompareOperator.EQUAL, new BinaryComparator(family)));
    }
    Set<byte[]> qualifiers = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    columns.forEach(column -> qualifiers.add(column.qualifier()));
    for (byte[] qualifier : qualifiers) {
      any.add(new QualifierFilter(CompareOperator.EQUAL, new BinaryComparator(qualifier)));
    }
    return any.size() == 1 ? any.get(0) : new FilterList(FilterList.Operator.MUST_PASS_ONE, any);
  }
}
