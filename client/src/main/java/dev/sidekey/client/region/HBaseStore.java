package dev.sidekey.client.region;

import dev.sidekey.client.IndexNotReadyException;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.proto.Reply;
import dev.sidekey.format.proto.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.jspecify.annotations.Nullable;

/** One query's reads from HBase. It counts the calls and keeps the query's time limit. */
public final class HBaseStore implements Store {
  private final Connection connection;
  private final TableName name;
  private final Deadline deadline;
  private final RegionCalls regions;
  private long calls;
  private boolean familyIsGone;

  public HBaseStore(Connection connection, TableName name, Deadline deadline) {
    this.connection = connection;
    this.name = name;
    this.deadline = deadline;
    regions = new RegionCalls(connection, name, deadline);
  }

  @Override
  public long calls() {
    return calls;
  }

  @Override
  public TableName name() {
    return name;
  }

  @Override
  public byte[] regionEnd(TableName table, byte[] row) throws IOException {
    try (RegionLocator locator = connection.getRegionLocator(table)) {
      return locator.getRegionLocation(row).getRegion().getEndKey();
    } catch (DoNotRetryIOException e) {
      throw explain(table, e);
    }
  }

  @Override
  public List<ByteRange> regions(ByteRange rows) throws IOException {
    return regions.regions(rows);
  }

  @Override
  public Batch scan(
      TableName table, List<ByteRange> ranges, Columns columns, int maxRows, long maxBytes)
      throws IOException {
    try {
      return read(table, columns, wanted -> scanOnce(table, ranges, wanted, maxRows, maxBytes));
    } catch (DoNotRetryIOException e) {
      throw explain(table, e);
    }
  }

  private @Nullable Batch scanOnce(
      TableName table, List<ByteRange> ranges, Columns columns, int maxRows, long maxBytes)
      throws IOException {
    // Only the row after it shows whether the last is whole. An index table has one family.
    int ahead = table.equals(name) && maxRows < Integer.MAX_VALUE ? 1 : 0;
    // With a limit, the server opens, reads and closes the scanner in one call.
    Scan scan =
        columns
            .scan(ranges)
            .setReadType(Scan.ReadType.PREAD)
            .setLimit(maxRows + ahead)
            .setCaching(maxRows + ahead)
            .setMaxResultSize(maxBytes)
            .setAsyncPrefetch(false);
    calls++;
    List<Result> rows = new ArrayList<>();
    boolean complete = false;
    Result next = null;
    try (Table source = deadline.table(connection, table);
        ResultScanner scanner = source.getScanner(scan)) {
      long bytes = 0;
      while (!complete && rows.size() < maxRows && bytes < maxBytes) {
        Result row = scanner.next();
        complete = row == null;
        if (row != null) {
          rows.add(row);
          bytes += Store.weight(row.listCells());
        }
      }
      if (!complete && ahead > 0) {
        next = scanner.next();
      }
    }
    return TornRows.inScan(rows, next) ? null : new Batch(rows, complete);
  }

  @Override
  public Result[] get(List<byte[]> rows, Columns columns) throws IOException {
    return read(name, columns, wanted -> getOnce(rows, wanted));
  }

  private Result @Nullable [] getOnce(List<byte[]> rows, Columns columns) throws IOException {
    List<Get> gets = new ArrayList<>(rows.size());
    for (byte[] row : rows) {
      gets.add(columns.get(row));
    }
    count(rows);
    Result[] results;
    try (Table table = deadline.table(connection, name)) {
      results = gets.size() == 1 ? new Result[] {table.get(gets.get(0))} : table.get(gets);
    }
    return TornRows.inGets(rows, results) ? null : results;
  }

  @Override
  public List<Reply> call(List<byte[]> rows, List<Request> requests) throws IOException {
    count(rows);
    return regions.call(rows, requests);
  }

  private interface Read<T> {
    /** Null if a row came torn. */
    @Nullable T of(Columns columns) throws IOException;
  }

  /** A family that was dropped from under the spec has no cells, but HBase refuses its name. */
  private <T> T read(TableName table, Columns columns, Read<T> read) throws IOException {
    try {
      Columns asked = familyIsGone ? columns.byFilter() : columns;
      return TornRows.readWhole(table, () -> read.of(asked));
    } catch (NoSuchColumnFamilyException | RetriesExhaustedWithDetailsException e) {
      Throwable cause =
          e instanceof RetriesExhaustedWithDetailsException
              ? ((RetriesExhaustedWithDetailsException) e).getCause(0)
              : e;
      if (familyIsGone || !(cause instanceof NoSuchColumnFamilyException)) {
        throw e;
      }
      familyIsGone = true;
      return read(table, columns, read);
    }
  }

  /** An index table that is gone, disabled or refusing reads is no fault of the query's. */
  private IOException explain(TableName table, DoNotRetryIOException failure) {
    if (table.equals(name) || failure instanceof AccessDeniedException) {
      return failure;
    }
    IOException notReady =
        new IndexNotReadyException(
            "The index in " + table + " is not ready: that table was disabled, deleted or changed");
    notReady.initCause(failure);
    return notReady;
  }

  private void count(List<byte[]> rows) throws IOException {
    if (rows.size() == 1) {
      calls++;
      return;
    }
    Set<ServerName> servers = new HashSet<>();
    try (RegionLocator locator = connection.getRegionLocator(name)) {
      for (byte[] row : rows) {
        servers.add(locator.getRegionLocation(row).getServerName());
      }
    }
    calls += servers.size();
  }
}
