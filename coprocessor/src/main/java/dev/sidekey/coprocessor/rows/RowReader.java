package dev.sidekey.coprocessor.rows;

import dev.sidekey.coprocessor.adapter.Blocks;
import dev.sidekey.coprocessor.adapter.ReadPoints;
import dev.sidekey.coprocessor.adapter.ServerClock;
import dev.sidekey.coprocessor.live.Families;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.entry.RowHistory;
import dev.sidekey.entry.Version;
import dev.sidekey.format.ByteRange;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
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
  /** How many of a row's latest writes with a cell TTL are looked under. */
  private static final int MAX_LOOKS_UNDER = 16;

  private static final List<Version> NO_WRITE = Collections.emptyList();

  private final Region region;
  private final Families families;

  public RowReader(LiveIndexes live) {
    region = live.region;
    families = live.families;
  }

  /** A row that the caller has locked, with all that is needed to apply a write on top. */
  public List<Version> readLocked(byte[] row, Footprint footprint, List<Version> write)
      throws IOException {
    // A write that failed late may be in the memstore and not yet readable.
    Scan scan = rowScan(row, footprint, write).setIsolationLevel(IsolationLevel.READ_UNCOMMITTED);
    List<Version> versions = read(scan);
    addOverwritten(row, footprint, versions);
    return versions;
  }

  /** The rows of a range, as they are now. */
  public Rows scan(ByteRange range, Footprint footprint) throws IOException {
    Scan scan = rawScan(footprint, NO_WRITE).withStartRow(range.start()).withStopRow(range.end());
    return new Rows(
        scan.hasFamilies() ? region.getScanner(scan.setCacheBlocks(false)) : null, footprint);
  }

  public RowHistory history(byte[] row, List<Version> versions) {
    return new RowHistory(row, versions, families::retention, ServerClock.now());
  }

  /** A scan in progress. */
  public final class Rows implements Closeable {
    private final @Nullable RegionScanner scanner;
    private final Footprint footprint;
    private final List<Cell> cells = new ArrayList<>();
    private boolean more = true;
    private long bytes;
    private @Nullable RowHistory ahead;

    private Rows(@Nullable RegionScanner scanner, Footprint footprint) {
      this.scanner = scanner;
      this.footprint = footprint;
    }

    /** The next row that has cells in the footprint, or null at the end. */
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
      addOverwritten(row, footprint, versions);
      return history(row, versions);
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

  /**
   * Adds puts that were overwritten at their own timestamp by a put with a cell TTL. They show
   * again when that one expires, and even a raw scan reaches them only from before it was written.
   */
  private void addOverwritten(byte[] row, Footprint footprint, List<Version> versions)
      throws IOException {
    NavigableMap<Long, List<Version>> byWrite = new TreeMap<>();
    versions.forEach(version -> noteIfExpiring(version, byWrite));
    for (int looks = 0; looks < MAX_LOOKS_UNDER && !byWrite.isEmpty(); looks++) {
      long sequenceId = byWrite.lastKey();
      List<Version> expiring = byWrite.pollLastEntry().getValue();
      Set<Version> wanted = new TreeSet<>(Version.BY_CELL);
      wanted.addAll(expiring);
      Scan scan = rowScan(row, footprint, expiring);
      scan.setTimeRange(
          expiring.stream().mapToLong(Version::timestamp).min().orElse(0),
          expiring.stream().mapToLong(Version::timestamp).max().orElse(0) + 1);
      ReadPoints.set(scan, sequenceId - 1);
      for (Version earlier : read(scan)) {
        if (earlier.isPut() && earlier.order() < sequenceId && wanted.contains(earlier)) {
          versions.add(earlier);
          noteIfExpiring(earlier, byWrite);
        }
      }
    }
  }

  private static void noteIfExpiring(Version version, NavigableMap<Long, List<Version>> byWrite) {
    if (version.hasTtl() && version.order() > 1) {
      byWrite.computeIfAbsent(version.order(), id -> new ArrayList<>()).add(version);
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
    return scan.setFilter(new FootprintFilter(footprint, families, write));
  }
}
