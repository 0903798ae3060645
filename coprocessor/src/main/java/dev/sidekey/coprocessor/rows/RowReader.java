package dev.sidekey.coprocessor.rows;

import dev.sidekey.coprocessor.access.Guard;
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
import java.util.LongSummaryStatistics;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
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
  /** How many of a row's latest writes are looked under for puts that they overwrote. */
  private static final int MAX_LOOKS_UNDER = 16;

  private static final List<Version> NO_WRITE = Collections.emptyList();

  private final Region region;
  private final Families families;
  private final boolean guarded;

  public RowReader(LiveIndexes live) {
    region = live.region;
    families = live.families;
    guarded = Guard.isOn(region);
  }

  /** A row that the caller has locked, with all that is needed to apply a write on top. */
  public List<Version> readLocked(byte[] row, Footprint footprint, List<Version> write)
      throws IOException {
    // A write that failed late may be in the memstore and not yet readable.
    Scan scan = rowScan(row, footprint, write).setIsolationLevel(IsolationLevel.READ_UNCOMMITTED);
    List<Version> versions = read(scan);
    addOverwritten(row, footprint, versions, write);
    return versions;
  }

  /** The rows of a range, as they are now. */
  public Rows scan(ByteRange range, Footprint footprint) throws IOException {
    Scan scan = rawScan(footprint, NO_WRITE).withStartRow(range.start()).withStopRow(range.end());
    scan.setFilter(new FootprintFilter(footprint, families, NO_WRITE, guarded).showingEveryRow());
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
      addOverwritten(row, footprint, versions, NO_WRITE);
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
   * Adds puts that were overwritten at their own timestamp and can show again: when the later put
   * expires, or when it is dropped as a surplus version and those above it then go. Even a raw scan
   * reaches them only from before the later put was written.
   */
  private void addOverwritten(
      byte[] row, Footprint footprint, List<Version> versions, List<Version> write)
      throws IOException {
    NavigableSet<Version> uncovering = new TreeSet<>(Version.BY_CELL);
    Stream.concat(versions.stream(), write.stream())
        .filter(Version::mayUncoverOlder)
        .forEach(uncovering::add);
    if (uncovering.isEmpty()) {
      return;
    }
    boolean inAnyColumn = uncovering.stream().anyMatch(Version::isFamilyWide);
    NavigableMap<Long, List<Version>> byWrite = new TreeMap<>();
    for (Version version : versions) {
      Version above = uncovering.ceiling(version);
      if (inAnyColumn || (above != null && above.sameColumn(version))) {
        noteWriteOf(version, byWrite);
      }
    }
    for (int looks = 0; looks < MAX_LOOKS_UNDER && !byWrite.isEmpty(); looks++) {
      long sequenceId = byWrite.lastKey();
      List<Version> later = byWrite.pollLastEntry().getValue();
      Set<Version> wanted = new TreeSet<>(Version.BY_CELL);
      wanted.addAll(later);
      LongSummaryStatistics times =
          later.stream().mapToLong(Version::timestamp).summaryStatistics();
      Scan scan = rowScan(row, footprint, NO_WRITE).setTimeRange(0, times.getMax() + 1);
      scan.setFilter(
          new FootprintFilter(footprint, families, write, guarded).allVersionsFrom(times.getMin()));
      ReadPoints.set(scan, sequenceId - 1);
      for (Version earlier : read(scan)) {
        if (earlier.isPut() && earlier.order() < sequenceId && wanted.contains(earlier)) {
          versions.add(earlier);
          noteWriteOf(earlier, byWrite);
        }
      }
    }
  }

  private static void noteWriteOf(Version version, NavigableMap<Long, List<Version>> byWrite) {
    if (version.isPut() && version.order() > 1) {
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
    return scan.setFilter(new FootprintFilter(footprint, families, write, guarded));
  }
}
