package dev.sidekey.client.region;

import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/**
 * Spots the results of HBASE-29254, which are to be read again. If a flush ends while a read is
 * passing over a deleted row, the read takes one family of the next row for that row's.
 */
final class TornRows {
  private TornRows() {}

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
