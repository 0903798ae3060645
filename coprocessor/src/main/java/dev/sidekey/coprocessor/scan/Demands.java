package dev.sidekey.coprocessor.scan;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.Collections.unmodifiableList;

import dev.sidekey.condition.ValueRange;
import dev.sidekey.field.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.BinaryPrefixComparator;
import org.apache.hadoop.hbase.filter.ByteArrayComparable;
import org.apache.hadoop.hbase.filter.ColumnValueFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.io.TimeRange;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.jspecify.annotations.Nullable;

/** Proves what a scan's filter demands of every row that it passes. */
final class Demands {
  /**
   * HBase asks a filter about each cell, and then about the row. An OR list is asked each question
   * apart, so one that mixes the two kinds of filter passes rows that none of its members would.
   */
  private enum Verdict {
    ON_CELLS,
    ON_ROW
  }

  private final Scan scan;
  private final TableDescriptor table;
  private final Predicate<Demand> usable;
  private final boolean picksVersions;

  private Demands(Scan scan, TableDescriptor table, Predicate<Demand> usable) {
    this.scan = scan;
    this.table = table;
    this.usable = usable;
    picksVersions = Filters.picksVersions(scan.getFilter());
  }

  /** Usable demands that each row of the scan's result meets all of, equalities first. */
  static List<Demand> of(Scan scan, TableDescriptor table, Predicate<Demand> usable) {
    if (!Filters.isModest(scan.getFilter())) {
      return emptyList();
    }
    List<Filter> conjuncts = Filters.conjuncts(scan.getFilter());
    if (scan.isRaw() || !Filters.judgeRowsAlone(conjuncts) || Filters.maySkipVerdict(scan)) {
      return emptyList();
    }
    // The cure is to cut replies only between rows, which a batch forbids.
    if (scan.getBatch() > 0 && Filters.mayLoseRowAtCut(scan)) {
      return emptyList();
    }
    if (namesColumnsOfRowColFamily(scan, table)) {
      return emptyList();
    }
    Demands proof = new Demands(scan, table, usable);
    List<Demand> all = new ArrayList<>();
    for (Filter filter : conjuncts) {
      all.addAll(proof.of(filter, Verdict.ON_CELLS, true));
      all.addAll(proof.of(filter, Verdict.ON_ROW, true));
    }
    return proof.best(all);
  }

  /** HBase can then step backwards among a row's cells, so other seeks might give other cells. */
  private static boolean namesColumnsOfRowColFamily(Scan scan, TableDescriptor table) {
    return Arrays.stream(table.getColumnFamilies())
        .filter(family -> family.getBloomFilterType() == BloomType.ROWCOL)
        .map(family -> scan.getFamilyMap().get(family.getName()))
        .anyMatch(columns -> columns != null && columns.size() > 1);
  }

  /**
   * What holds of a row for which a filter's verdict is yes.
   *
   * @param seesAll whether the filter is asked about every cell that the scan returns
   */
  private List<Demand> of(Filter filter, Verdict verdict, boolean seesAll) {
    if (filter instanceof FilterList) {
      return ofList((FilterList) filter, verdict, seesAll);
    }
    if (verdict == Verdict.ON_CELLS && filter instanceof ColumnValueFilter) {
      ColumnValueFilter test = (ColumnValueFilter) filter;
      Column column = new Column(test.getFamily(), test.getQualifier());
      return ofValue(column, test.getCompareOperator(), test.getComparator(), true);
    }
    if (verdict == Verdict.ON_ROW && filter instanceof SingleColumnValueFilter) {
      SingleColumnValueFilter test = (SingleColumnValueFilter) filter;
      byte[] qualifier = test.getQualifier();
      Column column = new Column(test.getFamily(), qualifier == null ? new byte[0] : qualifier);
      if (test.getFilterIfMissing() || (seesAll && selectsOnly(column))) {
        boolean anyVersion = picksVersions || !test.getLatestVersionOnly();
        return ofValue(column, test.getCompareOperator(), test.getComparator(), anyVersion);
      }
    }
    return emptyList();
  }

  private List<Demand> ofList(FilterList list, Verdict verdict, boolean seesAll) {
    List<Demand> demands = new ArrayList<>();
    if (list.getOperator() == FilterList.Operator.MUST_PASS_ALL) {
      // It is inside an OR list, which may return a cell that this list stopped asking about.
      list.getFilters().forEach(member -> demands.addAll(of(member, verdict, false)));
      return unmodifiableList(demands);
    }
    for (Filter member : list.getFilters()) {
      List<Demand> choices = best(of(member, verdict, seesAll));
      if (choices.isEmpty()) {
        return emptyList();
      }
      demands.add(choices.get(0));
    }
    return demands.isEmpty() ? emptyList() : singletonList(Demand.anyOf(demands));
  }

  private List<Demand> best(List<Demand> demands) {
    List<Demand> best = Demand.tighten(demands);
    best.removeIf(usable.negate());
    best.sort(Comparator.comparing(demand -> !demand.isEquality()));
    return best;
  }

  private List<Demand> ofValue(
      Column column, CompareOperator operator, ByteArrayComparable comparator, boolean anyVersion) {
    List<ValueRange> ranges = seesNewest(column, anyVersion) ? ranges(operator, comparator) : null;
    return ranges == null ? emptyList() : singletonList(Demand.of(column, ranges));
  }

  /** Whether the only value that the filter can match is the one that an index holds. */
  private boolean seesNewest(Column column, boolean anyVersion) {
    ColumnFamilyDescriptor family = table.getColumnFamily(column.family());
    TimeRange times =
        scan.getColumnFamilyTimeRange().getOrDefault(column.family(), scan.getTimeRange());
    return family != null
        // A filter is shown a MOB cell's reference in place of its value.
        && !family.isMobEnabled()
        // It is shown all the versions that the family keeps, however few the scan asks for.
        && (!anyVersion || family.getMaxVersions() == 1)
        && times.getMax() == Long.MAX_VALUE;
  }

  /** If so, a row that lacks the column has nothing to return. */
  private boolean selectsOnly(Column column) {
    NavigableSet<byte[]> qualifiers = scan.getFamilyMap().get(column.family());
    return scan.numFamilies() == 1
        && qualifiers != null
        && qualifiers.size() == 1
        && Arrays.equals(qualifiers.first(), column.qualifier());
  }

  /** The values that pass a comparison, or null if it does not go by their bytes. */
  private static @Nullable List<ValueRange> ranges(
      CompareOperator operator, ByteArrayComparable comparator) {
    boolean prefix = comparator.getClass() == BinaryPrefixComparator.class;
    if (!prefix && comparator.getClass() != BinaryComparator.class) {
      return null;
    }
    byte[] value = comparator.getValue();
    List<ValueRange> equal =
        singletonList(prefix ? ValueRange.prefix(value) : ValueRange.point(value));
    List<ValueRange> less = ValueRange.between(null, false, value, false);
    switch (operator) {
      case EQUAL:
        return equal;
      case NOT_EQUAL:
        return ValueRange.complement(equal);
      case LESS:
        return less;
      case GREATER_OR_EQUAL:
        return ValueRange.complement(less);
      case LESS_OR_EQUAL:
        return ValueRange.union(less, equal);
      case GREATER:
        return ValueRange.complement(ValueRange.union(less, equal));
      default:
        return null;
    }
  }
}
