package dev.sidekey.scans;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.sidekey.scans.RandomData.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.BinaryPrefixComparator;
import org.apache.hadoop.hbase.filter.ByteArrayComparable;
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
import org.apache.hadoop.hbase.filter.SkipFilter;
import org.apache.hadoop.hbase.filter.SubstringComparator;
import org.apache.hadoop.hbase.filter.TimestampsFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.filter.WhileMatchFilter;
import org.apache.hadoop.hbase.mob.MobConstants;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Random gets and scans of {@link RandomData}, most of which an index might be tempted to serve.
 */
final class RandomReads {
  private static final List<CompareOperator> OPERATORS =
      List.of(
          CompareOperator.LESS,
          CompareOperator.LESS_OR_EQUAL,
          CompareOperator.EQUAL,
          CompareOperator.NOT_EQUAL,
          CompareOperator.GREATER_OR_EQUAL,
          CompareOperator.GREATER);

  private final RandomData data;
  private final Random random;

  /** The column that most of one read's filters are about, so that they bear on each other. */
  private Column subject = RandomData.COLUMNS.get(0);

  RandomReads(RandomData data) {
    this.data = data;
    random = data.random;
  }

  Get get() throws IOException {
    chooseSubject();
    Get get = new Get(data.row()).readVersions(1 + random.nextInt(3));
    if (data.oneIn(3)) {
      get.setFilter(filter(2));
    }
    if (data.oneIn(4)) {
      get.setTimeRange(0, timestamp());
    }
    if (data.oneIn(4)) {
      get.addFamily(subject.family());
    }
    return get.setCheckExistenceOnly(data.oneIn(6));
  }

  Scan scan(boolean mayBeRaw) throws IOException {
    chooseSubject();
    Scan scan = new Scan().setReversed(data.oneIn(3)).setRaw(mayBeRaw && data.oneIn(12));
    if (!data.oneIn(15)) {
      scan.setFilter(filter(2));
    }
    chooseRows(scan);
    chooseCells(scan);
    if (data.oneIn(6)) {
      scan.setLimit(1 + random.nextInt(6));
    }
    if (data.oneIn(6)) {
      scan.setCaching(1 + random.nextInt(10));
    }
    if (data.oneIn(2) && !(scan.hasFilter() && scan.getFilter().hasFilterRow())) {
      scan.setBatch(1 + random.nextInt(3));
    }
    if (data.oneIn(10)) {
      scan.setMaxResultSize(data.oneIn(4) ? 1 : 3000).setAllowPartialResults(random.nextBoolean());
    }
    // HBase refuses this for a reversed scan, and it is the default.
    scan.setLoadColumnFamiliesOnDemand(!scan.isReversed() && random.nextBoolean());
    chooseReadType(scan);
    // HBase's client counts a row twice if a region's last reply is empty and follows a part of
    // that row. Where sizes cut the replies, it so miscounts at random, on any table.
    boolean cut = scan.getMaxResultSize() > 0 || scan.getReadType() == Scan.ReadType.DEFAULT;
    if (cut && (scan.getBatch() > 0 || scan.getAllowPartialResults())) {
      scan.setLimit(-1);
    }
    // Otherwise each MOB cell is a read from HDFS.
    return scan.setAttribute(MobConstants.MOB_CACHE_BLOCKS, toBytes(!data.oneIn(16)));
  }

  /** Mostly by position, since a stream opens every file anew. The default switches to one. */
  private void chooseReadType(Scan scan) throws IOException {
    scan.setReadType(Scan.ReadType.PREAD);
    if (data.oneIn(16) && !scan.isReversed()) {
      scan.setReadType(Scan.ReadType.STREAM);
    } else if (data.oneIn(6) && !losesRowAtSwitch(scan)) {
      scan.setReadType(Scan.ReadType.DEFAULT);
    }
  }

  /** On any table, and which row depends on the sizes of cells: see StockScanFaultsIT. */
  private static boolean losesRowAtSwitch(Scan scan) throws IOException {
    return scan.doLoadColumnFamiliesOnDemand()
        && scan.hasFilter()
        && !scan.getFilter().hasFilterRow()
        && !scan.getFilter().isFamilyEssential(toBytes("any other"));
  }

  private void chooseSubject() {
    subject =
        switch (random.nextInt(5)) {
          case 0 -> data.any(RandomData.COLUMNS);
          // Those that equalities can be served on.
          case 1 -> data.any(RandomData.COLUMNS.subList(0, 7));
          // Those that ranges can be served on too, one of them with several versions.
          default -> RandomData.COLUMNS.get(data.any(List.of(0, 1, 9, 12)));
        };
  }

  private void chooseRows(Scan scan) {
    List<byte[]> ends = new ArrayList<>(List.of(data.row(), data.row()));
    ends.sort(Bytes.BYTES_COMPARATOR);
    if (scan.isReversed()) {
      Collections.reverse(ends);
    }
    if (data.oneIn(3)) {
      scan.withStartRow(ends.get(0), random.nextBoolean());
    }
    if (data.oneIn(3)) {
      scan.withStopRow(ends.get(1), random.nextBoolean());
    }
  }

  private void chooseCells(Scan scan) throws IOException {
    if (data.oneIn(3)) {
      scan.readVersions(1 + random.nextInt(4));
    }
    long time = timestamp();
    switch (random.nextInt(16)) {
      case 0 -> scan.setTimeRange(0, time);
      case 1 -> scan.setTimeRange(time, Long.MAX_VALUE);
      case 2 -> scan.setColumnFamilyTimeRange(subject.family(), time / 2, time);
      case 3 -> scan.setMaxResultsPerColumnFamily(3).setRowOffsetPerColumnFamily(random.nextInt(2));
      default -> {}
    }
    while (data.oneIn(4)) {
      Column column = column();
      // On any table, naming two columns of a ROWCOL family can trip an assertion of HBase's: it
      // steps on from the cell that stands for a column which a file lacks, to an earlier one.
      boolean aside = Bytes.equals(column.qualifier(), toBytes("aside"));
      if (scan.isRaw() || aside || data.oneIn(3)) {
        scan.addFamily(column.family());
      } else {
        scan.addColumn(column.family(), column.qualifier());
      }
    }
  }

  private Filter filter(int depth) {
    if (random.nextInt(10) >= List.of(0, 2, 5).get(depth)) {
      return depth < 2 && data.oneIn(4) ? bystander() : valueFilter();
    }
    boolean and = random.nextBoolean();
    FilterList list =
        new FilterList(and ? FilterList.Operator.MUST_PASS_ALL : FilterList.Operator.MUST_PASS_ONE);
    for (int members = data.oneIn(20) ? 0 : 2 + random.nextInt(4) / 3; members > 0; members--) {
      list.addFilter(filter(depth - 1));
    }
    if (and && data.oneIn(8)) {
      list.addFilter(new PageFilter(1 + random.nextInt(5)));
    }
    return list;
  }

  private Filter valueFilter() {
    Column column = column();
    CompareOperator operator = data.oneIn(3) ? data.any(OPERATORS) : CompareOperator.EQUAL;
    ByteArrayComparable comparator = comparator(data.any(column.values()));
    if (data.oneIn(30)) {
      operator = CompareOperator.EQUAL;
      comparator = new SubstringComparator("b");
    }
    if (data.oneIn(4)) {
      return new ColumnValueFilter(column.family(), column.qualifier(), operator, comparator);
    }
    SingleColumnValueFilter filter =
        data.oneIn(10)
            ? new SingleColumnValueExcludeFilter(
                column.family(), column.qualifier(), operator, comparator)
            : new SingleColumnValueFilter(
                column.family(), column.qualifier(), operator, comparator);
    filter.setFilterIfMissing(!data.oneIn(7));
    filter.setLatestVersionOnly(!data.oneIn(7));
    return filter;
  }

  private Filter bystander() {
    CompareOperator operator = data.any(OPERATORS);
    byte[] value = data.any(subject.values());
    return switch (random.nextInt(14)) {
      case 0 -> new PrefixFilter(toBytes(data.any(List.of("r", "r0", "r1", "r15"))));
      case 1 -> new RowFilter(operator, comparator(data.row()));
      case 2 -> new FamilyFilter(operator, comparator(column().family()));
      case 3 -> new QualifierFilter(operator, comparator(column().qualifier()));
      case 4 -> new ColumnPrefixFilter(column().qualifier());
      case 5 -> new MultipleColumnPrefixFilter(new byte[][] {toBytes("o"), toBytes("ra")});
      case 6 -> new ColumnRangeFilter(toBytes("c"), true, toBytes("s"), false);
      case 7 -> new KeyOnlyFilter(random.nextBoolean());
      case 8 -> new FirstKeyOnlyFilter();
      case 9 -> new ValueFilter(operator, comparator(value));
      case 10 ->
          new TimestampsFilter(random.longs(20, 1, RandomData.MAX_TIMESTAMP).boxed().toList());
      case 11 -> new PageFilter(1 + random.nextInt(15));
      case 12 -> new SkipFilter(new ValueFilter(CompareOperator.NOT_EQUAL, comparator(value)));
      default ->
          new WhileMatchFilter(new RowFilter(CompareOperator.NOT_EQUAL, comparator(data.row())));
    };
  }

  private ByteArrayComparable comparator(byte[] value) {
    return data.oneIn(5) ? new BinaryPrefixComparator(value) : new BinaryComparator(value);
  }

  private Column column() {
    return data.oneIn(5) ? data.any(RandomData.COLUMNS) : subject;
  }

  private long timestamp() {
    return 2L + random.nextInt(RandomData.MAX_TIMESTAMP);
  }
}
