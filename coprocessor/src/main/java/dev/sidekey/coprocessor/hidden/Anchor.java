package dev.sidekey.coprocessor.hidden;

import dev.sidekey.coprocessor.adapter.Blocks;
import dev.sidekey.coprocessor.adapter.CellSieve;
import dev.sidekey.coprocessor.adapter.ReadPoints;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.ByteRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellBuilderFactory;
import org.apache.hadoop.hbase.CellBuilderType;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.IsolationLevel;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.RegionScanner;

/** One anchor row of a region. */
public final class Anchor {
  /** Is handed cells in order. They are valid only during the call. */
  public interface Visitor {
    /** Returns false to stop. */
    boolean visit(Cell cell) throws IOException;
  }

  private static final int CELLS_PER_STEP = 32;

  private final Region region;
  private final byte[] row;

  private Anchor(Region region, byte[] row) {
    this.region = region;
    this.row = row;
  }

  public static Anchor ownOf(Region region) {
    return new Anchor(region, AnchorLayout.anchor(region.getRegionInfo().getStartKey()));
  }

  /** The anchors of regions that were merged into this one. */
  public List<Anchor> others() throws IOException {
    List<Anchor> others = new ArrayList<>();
    Scan scan = rawScan().withStartRow(row, false).setFilter(new FirstKeyOnlyFilter());
    try (RegionScanner scanner = region.getScanner(scan)) {
      List<Cell> cells = new ArrayList<>();
      for (boolean more = true; more; cells.clear()) {
        more = scanner.next(cells);
        if (!cells.isEmpty()) {
          others.add(new Anchor(region, CellUtil.cloneRow(cells.get(0))));
        }
      }
    }
    return others;
  }

  public byte[] row() {
    return row;
  }

  /** False only for a first region that ends at the least possible row, and so holds none. */
  public boolean isInRegion() {
    return region.getRegionInfo().containsRow(row);
  }

  public Cell cell(byte[] qualifier, long timestamp, byte[] value) {
    return CellBuilderFactory.create(CellBuilderType.DEEP_COPY)
        .setRow(row)
        .setFamily(AnchorLayout.FAMILY)
        .setQualifier(qualifier)
        .setTimestamp(timestamp)
        .setType(Cell.Type.Put)
        .setValue(value)
        .build();
  }

  /** The cell of a local entry. */
  public Cell entry(int instance, byte[] key, long timestamp, byte[] value) {
    return cell(AnchorLayout.qualifier(AnchorLayout.ENTRY, instance, key), timestamp, value);
  }

  /** Writes cells through the WAL. A server that has lost the region cannot. */
  public void write(List<Cell> cells) throws IOException {
    OwnPut put = new OwnPut(row);
    put.getFamilyCellMap().put(AnchorLayout.FAMILY, new ArrayList<>(cells));
    region.put(put);
  }

  /** Leaves a trace in the region's files, and shows that the region is still this server's. */
  public void mark() throws IOException {
    List<Cell> marker = new ArrayList<>();
    marker.add(
        cell(AnchorLayout.qualifier(AnchorLayout.MARKER, 0), AnchorLayout.TIMESTAMP, new byte[0]));
    write(marker);
  }

  /** The sequence id of the region's latest readable write. */
  public long readPoint() throws IOException {
    try (RegionScanner scanner = region.getScanner(rowScan())) {
      return scanner.getMvccReadPoint();
    }
  }

  /** Visits the newest cell of each qualifier in some ascending, disjoint and bounded ranges. */
  public void read(List<ByteRange> qualifiers, IsolationLevel isolation, Visitor visitor)
      throws IOException {
    read(rowScan().setIsolationLevel(isolation), qualifiers, visitor);
  }

  /** The same at a read point, which an open scanner must be keeping; 0 stands for now. */
  public void readAt(long readPoint, List<ByteRange> qualifiers, Visitor visitor)
      throws IOException {
    Scan scan = rowScan();
    if (readPoint > 0) {
      ReadPoints.set(scan, readPoint);
    }
    read(scan, qualifiers, visitor);
  }

  private void read(Scan scan, List<ByteRange> qualifiers, Visitor visitor) throws IOException {
    scan.setFilter(new QualifierRanges(qualifiers)).setBatch(CELLS_PER_STEP);
    try (RegionScanner scanner = region.getScanner(scan)) {
      List<Cell> cells = new ArrayList<>();
      for (boolean more = true; more; cells.clear()) {
        more = scanner.next(cells);
        for (Cell cell : cells) {
          if (!visitor.visit(cell)) {
            return;
          }
        }
        Blocks.release(scanner);
      }
    }
  }

  private Scan rowScan() {
    return rawScan().withStartRow(row).withStopRow(row, true);
  }

  private static Scan rawScan() {
    return new Scan().addFamily(AnchorLayout.FAMILY).setRaw(true).setReadType(Scan.ReadType.PREAD);
  }

  private static final class QualifierRanges extends CellSieve {
    private final List<ByteRange> ranges;
    private int current;

    QualifierRanges(List<ByteRange> ranges) {
      this.ranges = ranges;
    }

    @Override
    public ReturnCode filterCell(Cell cell) {
      while (!filterAllRemaining() && compareQualifier(cell, ranges.get(current).end()) >= 0) {
        current++;
      }
      if (filterAllRemaining()) {
        return ReturnCode.SKIP;
      }
      if (compareQualifier(cell, ranges.get(current).start()) < 0) {
        return ReturnCode.SEEK_NEXT_USING_HINT;
      }
      return CellUtil.isDelete(cell) ? ReturnCode.SKIP : ReturnCode.INCLUDE;
    }

    @Override
    public Cell getNextCellHint(Cell cell) {
      return startOfColumn(cell, ranges.get(current).start());
    }

    @Override
    public boolean filterAllRemaining() {
      return current == ranges.size();
    }
  }
}
