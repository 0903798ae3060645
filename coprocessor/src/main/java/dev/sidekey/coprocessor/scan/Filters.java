package dev.sidekey.coprocessor.scan;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.ColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.ColumnValueFilter;
import org.apache.hadoop.hbase.filter.FamilyFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultipleColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.PageFilter;
import org.apache.hadoop.hbase.filter.PrefixFilter;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueExcludeFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.filter.TimestampsFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.jspecify.annotations.Nullable;

/**
 * What is known of HBase's own filters. Classes are matched exactly, since a subclass can do
 * anything.
 *
 * <p>The filters of access control and visibility labels are left out on purpose. Beside them, the
 * rows that a scan visits, which it can count, would tell what values the hidden cells have.
 */
final class Filters {
  /** They keep or drop all the versions of a column alike. */
  private static final List<Class<?>> BLIND_TO_VERSIONS =
      Arrays.asList(
          SingleColumnValueFilter.class,
          SingleColumnValueExcludeFilter.class,
          PrefixFilter.class,
          RowFilter.class,
          FamilyFilter.class,
          QualifierFilter.class,
          ColumnPrefixFilter.class,
          MultipleColumnPrefixFilter.class,
          ColumnRangeFilter.class,
          KeyOnlyFilter.class,
          FirstKeyOnlyFilter.class);

  /** The filters behind one of these may take an older version for the newest. */
  private static final List<Class<?>> PICK_VERSIONS =
      Arrays.asList(ColumnValueFilter.class, ValueFilter.class, TimestampsFilter.class);

  /** A part counts once for each list around it. */
  private static final int MAX_PARTS = 20_000;

  private static final int MAX_DEPTH = 16;

  private Filters() {}

  /** Each level of lists sorts the values below it again, so only such a filter is looked into. */
  static boolean isModest(Filter filter) {
    List<Filter> level =
        Collections.singletonList(
            filter instanceof SeekFilter ? ((SeekFilter) filter).clients : filter);
    long parts = 0;
    for (int depth = 0; depth < MAX_DEPTH && !level.isEmpty(); depth++) {
      parts += (long) depth * level.size();
      List<Filter> below = new ArrayList<>();
      for (Filter part : level) {
        if (part instanceof FilterList) {
          below.addAll(((FilterList) part).getFilters());
        }
      }
      level = below;
    }
    return level.isEmpty() && parts <= MAX_PARTS;
  }

  /** The filters that must all pass, in the order in which they are asked. */
  static List<Filter> conjuncts(Filter filter) {
    List<Filter> conjuncts = new ArrayList<>();
    addConjuncts(filter, conjuncts);
    return conjuncts;
  }

  /** Whether leaving out rows that fail them cannot change what they make of the others. */
  static boolean judgeRowsAlone(List<Filter> conjuncts) {
    int count = conjuncts.size();
    // In the last place, it counts only rows that pass.
    if (count > 0 && conjuncts.get(count - 1).getClass() == PageFilter.class) {
      count--;
    }
    Predicate<Class<?>> unknown =
        type -> !BLIND_TO_VERSIONS.contains(type) && !PICK_VERSIONS.contains(type);
    return conjuncts.stream().limit(count).noneMatch(filter -> holds(filter, unknown));
  }

  /**
   * HBase does not ask for a verdict on a row whose cells an exclude filter has all taken out, and
   * then returns the families that it loads on demand. Alone, such a filter rejects the row sooner.
   */
  static boolean maySkipVerdict(Scan scan) {
    Filter filter = scan.getFilter();
    return scan.doLoadColumnFamiliesOnDemand()
        && scan.numFamilies() != 1
        && holds(filter, SingleColumnValueExcludeFilter.class::equals)
        && !(filter instanceof SingleColumnValueFilter
            && ((SingleColumnValueFilter) filter).getLatestVersionOnly());
  }

  /**
   * If a reply's time runs out just as HBase has read the last of a row's families that it loads on
   * demand, it takes the row for unfinished, and throws away the next one in its place. It also
   * ends a reply so to switch to streaming, four blocks into a scan. A filter that judges whole
   * rows is safe, since time then counts only between rows. That leaves ColumnValueFilter.
   */
  static boolean mayLoseRowAtCut(Scan scan) {
    Filter filter = scan.getFilter();
    if (!scan.doLoadColumnFamiliesOnDemand() || filter.hasFilterRow()) {
      return false;
    }
    try {
      for (byte[] family : scan.getFamilyMap().keySet()) {
        if (!filter.isFamilyEssential(family)) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean picksVersions(Filter filter) {
    return holds(filter, PICK_VERSIONS::contains);
  }

  /** The seek filter of a scan, which another coprocessor may have put in a list. */
  static @Nullable SeekFilter seekFilter(@Nullable Filter filter) {
    if (filter instanceof FilterList) {
      for (Filter member : ((FilterList) filter).getFilters()) {
        SeekFilter found = seekFilter(member);
        if (found != null) {
          return found;
        }
      }
    }
    return filter instanceof SeekFilter ? (SeekFilter) filter : null;
  }

  private static void addConjuncts(Filter filter, List<Filter> conjuncts) {
    if (filter instanceof SeekFilter) {
      addConjuncts(((SeekFilter) filter).clients, conjuncts);
    } else if (filter instanceof FilterList
        && ((FilterList) filter).getOperator() == FilterList.Operator.MUST_PASS_ALL) {
      ((FilterList) filter).getFilters().forEach(member -> addConjuncts(member, conjuncts));
    } else {
      conjuncts.add(filter);
    }
  }

  private static boolean holds(Filter filter, Predicate<Class<?>> kind) {
    for (Filter part : conjuncts(filter)) {
      if (part instanceof FilterList
          ? ((FilterList) part).getFilters().stream().anyMatch(member -> holds(member, kind))
          : kind.test(part.getClass())) {
        return true;
      }
    }
    return false;
  }
}
