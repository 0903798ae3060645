package dev.sidekey.client.admin;

import dev.sidekey.format.ByteRange;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;
import org.jspecify.annotations.Nullable;

/**
 * Internal: reads a bounded number of a table's rows: short runs, at places spread over its regions
 * and over the keys within each. A region with no more than its share of rows is read whole.
 */
public final class Sampler {
  public static final int DEFAULT_ROWS = 10_000;

  private static final int ESTIMATE_ROWS = 2_000;
  private static final int MAX_ROWS = 1_000_000;
  private static final int MAX_REGIONS = 50;
  private static final int RUNS = 100;

  /** Rows that are larger than this on average make for a smaller sample. */
  private static final long BYTES_PER_ROW = 16 << 10;

  /** What a sample says of the table's size. */
  public static final class Extent {
    private int regions;
    private long sampledRows;
    private long sampledBytes;
    private long tableBytes;
    private boolean whole = true;

    public int regions() {
      return regions;
    }

    public long sampledRows() {
      return sampledRows;
    }

    /** Whether every row was read. */
    public boolean isWhole() {
      return whole;
    }

    /** From the sizes that HBase reports, which include old versions and deleted rows. */
    public long estimatedRows() {
      return whole || sampledBytes == 0
          ? sampledRows
          : Math.max(sampledRows, (long) ((double) tableBytes / sampledBytes * sampledRows));
    }
  }

  private final Connection connection;
  private final TableName name;
  private final int maxRows;

  public Sampler(Connection connection, TableName name, int maxRows) {
    if (maxRows < 1 || maxRows > MAX_ROWS) {
      throw new IllegalArgumentException("A sample has from 1 to 1,000,000 rows, not " + maxRows);
    }
    this.connection = connection;
    this.name = name;
    this.maxRows = maxRows;
  }

  /** About how many rows a table has, from a sample that is quick to take. */
  public static long estimateRows(Connection connection, TableName name) throws IOException {
    return new Sampler(connection, name, ESTIMATE_ROWS).read(row -> {}).estimatedRows();
  }

  public int maxRows() {
    return maxRows;
  }

  /** Hands over each sampled row once, in key order. */
  public Extent read(Consumer<Result> each) throws IOException {
    Extent extent = new Extent();
    try (Table table = connection.getTable(name);
        RegionLocator locator = connection.getRegionLocator(name);
        Admin admin = connection.getAdmin()) {
      Pair<byte[][], byte[][]> bounds = locator.getStartEndKeys();
      extent.regions = bounds.getFirst().length;
      int chosen = Math.min(extent.regions, Math.min(MAX_REGIONS, maxRows));
      extent.whole = chosen == extent.regions;
      for (int i = 0; i < chosen; i++) {
        int at = (int) ((long) i * extent.regions / chosen);
        ByteRange region = new ByteRange(bounds.getFirst()[at], bounds.getSecond()[at]);
        int share = (int) ((maxRows - extent.sampledRows) / (chosen - i));
        readRegion(table, region, share, Math.max(1, RUNS / chosen), extent, each);
      }
      extent.tableBytes = extent.whole ? 0 : new RegionLoads(admin).rawBytes(name);
    }
    return extent;
  }

  private static void readRegion(
      Table table, ByteRange region, int share, int runs, Extent extent, Consumer<Result> each)
      throws IOException {
    byte[] first = null;
    int count = 0;
    try (ResultScanner keys = table.getScanner(keysOnly(scan(region, share + 1)))) {
      for (Result row = keys.next(); row != null; row = keys.next()) {
        first = first == null ? row.getRow() : first;
        count++;
      }
    }
    if (first == null) {
      return;
    }
    byte[] last = count > share ? lastRow(table, region) : null;
    if (last == null) {
      readRun(table, region, share, extent, each);
      return;
    }
    extent.whole = false;
    long goal = extent.sampledRows + share;
    byte[] unread = first;
    for (int run = 0; run < runs && extent.sampledRows < goal; run++) {
      byte[] place = between(first, last, run, runs);
      byte[] start = Bytes.compareTo(place, unread) > 0 ? place : unread;
      int rows = (int) Math.max(1, (goal - extent.sampledRows) / (runs - run));
      unread = readRun(table, new ByteRange(start, region.end()), rows, extent, each);
    }
  }

  /** Returns the key to go on from. */
  private static byte[] readRun(
      Table table, ByteRange range, int rows, Extent extent, Consumer<Result> each)
      throws IOException {
    byte[] unread = range.start();
    if (range.isEmpty()) {
      return unread;
    }
    long allowed = rows * BYTES_PER_ROW;
    long byteLimit = extent.sampledBytes + allowed;
    try (ResultScanner scanner =
        table.getScanner(scan(range, rows).setMaxResultSize(Math.min(allowed, 2 << 20)))) {
      for (Result row = scanner.next(); row != null; row = scanner.next()) {
        each.accept(row);
        unread = ByteRange.after(row.getRow());
        extent.sampledRows++;
        for (Cell cell : row.rawCells()) {
          extent.sampledBytes += cell.getSerializedSize();
        }
        if (extent.sampledBytes > byteLimit) {
          extent.whole = false;
          break;
        }
      }
    }
    return unread;
  }

  private static byte @Nullable [] lastRow(Table table, ByteRange region) throws IOException {
    Scan backwards =
        scan(ByteRange.ALL, 1)
            .setReversed(true)
            .withStartRow(region.end(), region.end().length == 0)
            .withStopRow(region.start(), true);
    try (ResultScanner scanner = table.getScanner(keysOnly(backwards))) {
      Result row = scanner.next();
      return row == null ? null : row.getRow();
    }
  }

  /**
   * The key that is {@code step / steps} of the way from one key to another.
   *
   * <p>Text keys use few of a byte's values, so most of the space between two of them is empty. Two
   * keys of digits are therefore read as decimal numbers.
   */
  static byte[] between(byte[] first, byte[] last, int step, int steps) {
    int common = 0;
    while (common < Math.min(first.length, last.length) && first[common] == last[common]) {
      common++;
    }
    int length = common + 3;
    byte[] low = Arrays.copyOf(first, length);
    byte[] high = Arrays.copyOf(last, length);
    boolean digits = isDigit(low[common]) && isDigit(high[common]);
    int zero = digits ? '0' : 0;
    int base = digits ? 10 : 256;
    long from = 0;
    long to = 0;
    for (int i = common; i < length; i++) {
      from = from * base + Math.max(0, Math.min(base - 1, (low[i] & 0xFF) - zero));
      to = to * base + Math.max(0, Math.min(base - 1, (high[i] & 0xFF) - zero));
    }
    long place = from + (to - from) * step / steps;
    for (int i = length - 1; i >= common; i--) {
      low[i] = (byte) (zero + place % base);
      place /= base;
    }
    return step == 0 ? first : low;
  }

  private static boolean isDigit(byte value) {
    return value >= '0' && value <= '9';
  }

  private static Scan scan(ByteRange range, int rows) {
    return new Scan()
        .withStartRow(range.start())
        .withStopRow(range.end())
        .setLimit(rows)
        .setCacheBlocks(false);
  }

  private static Scan keysOnly(Scan scan) {
    return scan.setFilter(new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter()));
  }
}
