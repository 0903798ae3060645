package dev.sidekey.coprocessor.adapter;

import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValueUtil;

/** Cells that HBase can no longer change. */
public final class CellCopies {
  private CellCopies() {}

  /** A copy, tags included. */
  public static Cell of(Cell cell) {
    return KeyValueUtil.copyToNewKeyValue(cell);
  }
}
