package dev.sidekey.coprocessor.adapter;

import java.io.IOException;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.filter.FilterBase;

/** The base of filters that never leave the server. Filter itself cannot be extended from here. */
public abstract class CellSieve extends FilterBase {
  @Override
  public boolean filterRowKey(Cell first) throws IOException {
    return false;
  }

  /** A seek hint: the start of a column, in the row and family of a cell. */
  protected static Cell startOfColumn(Cell cell, byte[] qualifier) {
    return PrivateCellUtil.createFirstOnRowCol(cell, qualifier, 0, qualifier.length);
  }

  /** A seek hint: the start of a row. */
  protected static Cell startOfRow(byte[] row) {
    return PrivateCellUtil.createFirstOnRow(row);
  }

  protected static int compareQualifier(Cell cell, byte[] qualifier) {
    return CellUtil.compareQualifiers(cell, qualifier, 0, qualifier.length);
  }
}
