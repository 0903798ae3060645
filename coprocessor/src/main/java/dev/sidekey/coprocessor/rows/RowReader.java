package dev.sidekey.coprocessor.rows;

import dev.sidekey.coprocessor.adapter.Blocks;
import dev.sidekey.coprocessor.adapter.ServerClock;
import dev.sidekey.coprocessor.live.Families;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.live.Rewrites;
import dev.sidekey.entry.RowHistory;
import dev.sidekey.entry.Version;
import dev.sidekey.format.ByteRange;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.IsolationLevel;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Reads a region's rows raw, tombstones and all, as far as a footprint needs them. */
public final class RowReader {
  private static final List<Version> NO_WRITE = Collections.emptyList();

  private final Region region;
  private final Families families;
  private final Rewrites rewrites;
  private final boolean guarded;

  public RowReader(LiveIndexes live) {
    region = live.region;
    families = live.families;
    rewrites = live.rewrites;
    guarded = live.guarded;
  }

  /** A row that the caller has locked, with all that is needed to apply a write on top. */
  public List<Version> readLocked(byte[] row, Footprint footprint, List<Version> write)
      throws IOException {
    // A write that failed late may be in the memstore and not yet readable.
    Scan scan = rowScan(row, footprint, write).setIsolationLevel(IsolationLevel.READ_UNCOMMITTED);
    long horizon = rewrites.horizon();
    List<Version> scanned = read(scan);
    return new UnseenVersions(region, Long.MAX_VALUE, rewrites, horizon, rewrites.loads())
        .complete(row, scanned, write);
  }

  /** The rows of a range, as they are now. */
  public Rows scan(ByteRange range, Footprint footprint) throws IOException {
    Scan scan = rawScan(footprint, NO_WRITE).withStartRow(range.start()).withStopRow(range.end());
    scan.setFilter(new FootprintFilter(footprint, families, NO_WRITE, guarded).showingEveryRow());
    long horizon = rewrites.horizon();
    long loads = rewrites.loads();
    RegionScanner scanner =
        scan.hasFamilies() ? region.getScanner(scan.setCacheBlocks(false)) : null;
    long readPoint = scanner == null ? 0 : scanner.getMvccReadPoint();
    return new Rows(scanner, new UnseenVersions(region, readPoint, rewrites, horizon, loads));
  }

  public RowHistory history(byte[] row, List<Version> versions) {
    return new RowHistory(row, versions, families::retention, ServerClock.now());
  }

  /** A scan in progress. */
  public final class Rows implements Closeable {
    private final @Nullable RegionScanner scanner;
    private final UnseenVersions unseen;
    private final List<Cell> cells = new ArrayList<>();
    private boolean more = true;
    private long bytes;
    private @Nullable RowHistory ahead;

    private Rows(@Nullable RegionScanner scanner, UnseenVersions unseen) {
      this.scanner = scanner;
      this.unseen = unseen;
    }

    /** The next row that has cells in the footprint's families, or null at the end. */
    public @Nullable RowHistory next() throws IOException {
      cells.clear();
      while (scanner != null && more && cells.isEmpty()) {
        // Unlike nextRaw, this fails once the region closes, and so never seems to end early.
        more = scanner.next(cells);
      }
      if (scanner == null || cells.isEmpty()) {
        return null;
      }
      for (Cell cell : cells) {
        bytes += cell.getSerializedSize();
      }
      byte[] row = CellUtil.cloneRow(cells.get(0));
      List<Version> versions = copy(cells);
      Blocks.release(scanner);
      return history(row, unseen.complete(row, versions, NO_WRITE));
    }

    /** A row beyond all that were asked for before, or null if it has no cells in the footprint. */
    public @Nullable RowHistory skipTo(byte[] row) throws IOException {
      RowHistory found = ahead;
      if (found == null || Bytes.compareTo(found.row(), row) < 0) {
        if (scanner != null && more) {
          scanner.reseek(row);
        }
        found = next();
        ahead = found;
      }
      return found != null && Bytes.equals(found.row(), row) ? found : null;
    }

    /** The size of the cells read so far. */
    public long bytes() {
      return bytes;
    }

    @Override
    public void close() throws IOException {
      if (scanner != null) {
        scanner.close();
      }
    }
  }

  private List<Version> read(Scan scan) throws IOException {
    if (!scan.hasFamilies()) {
      return new ArrayList<>();
    }
    try (RegionScanner scanner = region.getScanner(scan)) {
      List<Cell> cells = new ArrayList<>();
      scanner.nextRaw(cells);
      return copy(cells);
    }
  }

  /** Cells may point into blocks that are released with their scanner. */
  private static List<Version> copy(List<Cell> cells) {
    List<Version> versions = new ArrayList<>(cells.size() + 4);
    for (Cell cell : cells) {
      versions.add(Version.stored(cell));
    }
    return versions;
  }

  /** A scan of one row, unlike one scanner for a whole batch, is helped by Bloom filters. */
  private Scan rowScan(byte[] row, Footprint footprint, List<Version> write) {
    return rawScan(footprint, write).withStartRow(row).withStopRow(row, true);
  }

  private Scan rawScan(Footprint footprint, List<Version> write) {
    Scan scan = new Scan().setRaw(true).readAllVersions().setReadType(Scan.ReadType.PREAD);
    footprint.families(families).forEach(scan::addFamily);
    return scan.setFilter(new FootprintFilter(footprint, families, write, guarded));
  }
}
