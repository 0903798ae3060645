package dev.sidekey.field;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.jspecify.annotations.Nullable;

/** One row as a Get shows it: the newest visible cell of each column. */
public final class RowValues {
  private static final Cell[] NO_CELLS = {};

  private final byte[] key;
  private final Cell[] cells;

  private RowValues(byte[] key, Cell[] cells) {
    this.key = key;
    this.cells = cells;
  }

  /**
   * A view that copies nothing.
   *
   * @param sortedCells one for each column, in HBase's order; null, as in an empty Result, is none
   */
  public static RowValues of(byte[] key, Cell @Nullable [] sortedCells) {
    return new RowValues(key, sortedCells == null ? NO_CELLS : sortedCells);
  }

  public byte[] key() {
    return key;
  }

  public List<Cell> cells() {
    return Arrays.asList(cells);
  }

  public @Nullable Cell cell(Column column) {
    int at = firstWhere(cell -> compare(cell, column) >= 0);
    return at < cells.length && compare(cells[at], column) == 0 ? cells[at] : null;
  }

  /** The family's cells, in the order of their qualifiers. */
  public List<Cell> family(byte[] family) {
    int from = firstWhere(cell -> compareFamily(cell, family) >= 0);
    int to = firstWhere(cell -> compareFamily(cell, family) > 0);
    return cells().subList(from, to);
  }

  private int firstWhere(Predicate<Cell> reached) {
    int low = 0;
    int high = cells.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (reached.test(cells[middle])) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private static int compare(Cell cell, Column column) {
    int order = compareFamily(cell, column.family());
    byte[] qualifier = column.qualifier();
    return order != 0 ? order : CellUtil.compareQualifiers(cell, qualifier, 0, qualifier.length);
  }

  private static int compareFamily(Cell cell, byte[] family) {
    return CellUtil.compareFamilies(cell, family, 0, family.length);
  }
}
