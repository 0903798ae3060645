package dev.sidekey.coprocessor.rows;

import dev.sidekey.coprocessor.adapter.CellSieve;
import dev.sidekey.coprocessor.live.Families;
import dev.sidekey.entry.Version;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.RawCell;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Narrows a raw scan, which cannot name columns, to a footprint. Of each column it passes versions
 * only down to one that hides all older ones for good, so a much rewritten row stays cheap.
 */
final class FootprintFilter extends CellSieve {
  /** Stepping over a few cells is cheaper than a seek. */
  private static final int STEPS_BEFORE_SEEK = 8;

  private static final NavigableSet<byte[]> NONE = new TreeSet<>(Bytes.BYTES_COMPARATOR);

  private final Footprint footprint;
  private final Families families;
  private final List<Version> write;

  private final boolean allVersions;
  private boolean everyRow;
  private boolean existenceKnown;
  private byte[] family = new byte[0];
  private NavigableSet<byte[]> columns = NONE;
  private boolean wholeFamily;
  private long deletedThrough;
  private byte @Nullable [] qualifier;
  private boolean wanted;
  private byte[] hint = new byte[0];
  private int steps;

  /**
   * @param write the one about to be applied on top of what is read, if any
   * @param guarded whether labels may be in force: any delete then spares older, labelled versions
   */
  FootprintFilter(Footprint footprint, Families families, List<Version> write, boolean guarded) {
    this.footprint = footprint;
    this.families = families;
    this.write = write;
    boolean uncovers = false;
    for (Version cell : write) {
      uncovers |= cell.mayUncoverOlder() || (guarded && !cell.isPut());
    }
    allVersions = uncovers;
    existenceKnown = !footprint.needsExistence();
  }

  /** Also passes each row's first cell, so that no one step of a scan runs over many rows. */
  FootprintFilter showingEveryRow() {
    everyRow = true;
    return this;
  }

  @Override
  public void reset() {
    existenceKnown = !footprint.needsExistence();
    family = new byte[0];
  }

  @Override
  public ReturnCode filterCell(Cell cell) {
    boolean showsRow = everyRow && family.length == 0;
    if (!CellUtil.matchingFamily(cell, family)) {
      enterFamily(CellUtil.cloneFamily(cell));
    }
    if (cell.getQualifierLength() == 0) {
      // A family's tombstones sort among the cells of the empty qualifier.
      if (cell.getType() == Cell.Type.DeleteFamily
          || cell.getType() == Cell.Type.DeleteFamilyVersion) {
        deletedThrough = Math.max(deletedThrough, cell.getTimestamp());
      }
      return ReturnCode.INCLUDE;
    }
    byte[] current = qualifier;
    if (current != null && CellUtil.matchingQualifier(cell, current)) {
      return wanted ? ReturnCode.INCLUDE : pass(current);
    }
    current = CellUtil.cloneQualifier(cell);
    qualifier = current;
    wanted = wholeFamily || !existenceKnown || columns.contains(current);
    if (!wanted) {
      return showsRow ? ReturnCode.INCLUDE : pass(current);
    }
    steps = 0;
    if (hidesOlder(cell)) {
      wanted = allVersions;
      existenceKnown |= !families.retention(family).expires() && survivesWrite(current);
    }
    return ReturnCode.INCLUDE;
  }

  @Override
  public Cell getNextCellHint(Cell cell) {
    return startOfColumn(cell, hint);
  }

  private void enterFamily(byte[] name) {
    family = name;
    NavigableSet<byte[]> named = footprint.columnsIn(name);
    columns = named != null ? named : NONE;
    wholeFamily = footprint.isWhole(name);
    deletedThrough = -1;
    qualifier = null;
    steps = 0;
  }

  private boolean hidesOlder(Cell newest) {
    return !CellUtil.isDelete(newest)
        && newest.getTimestamp() > deletedThrough
        && !((RawCell) newest).getTags().hasNext();
  }

  private boolean survivesWrite(byte[] column) {
    for (Version cell : write) {
      if (Bytes.equals(cell.family(), family)
          && (cell.isFamilyWide() || Bytes.equals(cell.qualifier(), column))) {
        return false;
      }
    }
    return true;
  }

  private ReturnCode pass(byte[] current) {
    if (++steps < STEPS_BEFORE_SEEK) {
      return ReturnCode.SKIP;
    }
    if (wholeFamily || !existenceKnown) {
      return ReturnCode.NEXT_COL;
    }
    byte[] next = columns.higher(current);
    if (next == null) {
      return ReturnCode.NEXT_ROW;
    }
    hint = next;
    return ReturnCode.SEEK_NEXT_USING_HINT;
  }
}
