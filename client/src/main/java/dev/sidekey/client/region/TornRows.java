package dev.sidekey.client.region;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/**
 * Spots the results of HBASE-29254, which are to be read again. If a flush ends while a read is
 * passing over a deleted row, the read takes one family of the next row for that row's.
 */
final class TornRows {
  /** Each torn read needs a flush of its own, so this many in a row have some other cause. */
  static final int MAX_READS = 10;

  interface Attempt<T> {
    /** Null if a row came torn. */
    @Nullable T read() throws IOException;
  }

  private TornRows() {}

  /** Repeats a read until its rows come whole. */
  static <T> T readWhole(TableName table, Attempt<T> attempt) throws IOException {
    for (int reads = 0; reads < MAX_READS; reads++) {
      T whole = attempt.read();
      if (whole != null) {
        return whole;
      }
    }
    throw new IOException(
        MAX_READS
            + " reads of "
            + table
            + " in a row mixed up the cells of different rows;"
            + " check whether another coprocessor changes its results");
  }

  /** The result after the rows is given too, if there is one. */
  static boolean inScan(List<Result> rows, @Nullable Result next) {
    byte[] previous = null;
    for (Result row : rows) {
      if (!isOf(row.getRow(), row) || Arrays.equals(row.getRow(), previous)) {
        return true;
      }
      previous = row.getRow();
    }
    return next != null && Arrays.equals(next.getRow(), previous);
  }

  static boolean inGets(List<byte[]> rows, Result[] results) {
    for (int i = 0; i < results.length; i++) {
      if (!results[i].isEmpty() && !isOf(rows.get(i), results[i])) {
        return true;
      }
    }
    return false;
  }

  private static boolean isOf(byte[] row, Result result) {
    for (Cell cell : result.rawCells()) {
      if (!CellUtil.matchingRows(cell, row)) {
        return false;
      }
    }
    return true;
  }
}
