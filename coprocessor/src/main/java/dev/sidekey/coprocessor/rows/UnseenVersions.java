package dev.sidekey.coprocessor.rows;

import dev.sidekey.coprocessor.adapter.StoreCells;
import dev.sidekey.coprocessor.live.Rewrites;
import dev.sidekey.entry.Version;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Completes what one raw scanner reads with the puts that it leaves out and that still matter.
 *
 * <p>A put that was overwritten at its own timestamp shows again when the later put expires, or is
 * dropped as a surplus version and those above it then go. A put that has just expired still makes
 * surplus versions in a flush or compaction that is under way.
 */
final class UnseenVersions {
  private final Region region;
  private final long readPoint;
  private final long horizon;
  private final boolean expiredCount;
  private final Rewrites rewrites;
  private final long loads;

  /** The scanner must have been opened after the horizon and the loads were taken. */
  UnseenVersions(Region region, long readPoint, Rewrites rewrites, long horizon, long loads) {
    this.rewrites = rewrites;
    this.loads = loads;
    this.region = region;
    this.readPoint = readPoint;
    this.horizon = horizon;
    expiredCount = rewrites.ranSince(horizon);
  }

  /**
   * The scanned versions of a row, with every column that needs it read again from its store. After
   * a bulk load the store no longer holds the row that was scanned, which is then left as it is.
   */
  List<Version> complete(byte[] row, List<Version> scanned, List<Version> write)
      throws IOException {
    if (scanned.isEmpty()) {
      return scanned;
    }
    Set<Version> uncovering = new TreeSet<>(Version.BY_COLUMN);
    boolean inAnyColumn = false;
    for (List<Version> versions : Arrays.asList(scanned, write)) {
      for (Version version : versions) {
        if (version.mayUncoverOlder()) {
          uncovering.add(version);
          inAnyColumn |= version.isFamilyWide();
        }
      }
    }
    if (uncovering.isEmpty() && !expiredCount) {
      return scanned;
    }
    List<Version> all = new ArrayList<>();
    Map<byte[], Map<Version, List<Version>>> families = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (Version version : scanned) {
      if (!version.isFamilyWide()
          && (expiredCount || inAnyColumn || uncovering.contains(version))) {
        families
            .computeIfAbsent(version.family(), family -> new TreeMap<>(Version.BY_COLUMN))
            .computeIfAbsent(version, column -> new ArrayList<>())
            .add(version);
      } else {
        all.add(version);
      }
    }
    region.startRegionOperation(Region.Operation.SCAN);
    try {
      for (Map.Entry<byte[], Map<Version, List<Version>>> family : families.entrySet()) {
        try (StoreCells cells = new StoreCells(region.getStore(family.getKey()), row, readPoint)) {
          for (List<Version> column : family.getValue().values()) {
            Version newest = column.get(0);
            cells.seek(newest.qualifier());
            boolean settled = column.size() == 1 && !inAnyColumn && !uncovering.contains(newest);
            all.addAll(readColumn(cells, settled ? column : Collections.emptyList()));
          }
        }
      }
    } finally {
      region.closeRegionOperation(Region.Operation.SCAN);
    }
    return rewrites.loads() == loads ? all : scanned;
  }

  /**
   * @param settled if not empty, all there is to know if nothing else lies on top. A much rewritten
   *     column is then not read to its end
   */
  private List<Version> readColumn(StoreCells cells, List<Version> settled) throws IOException {
    List<Version> column = new ArrayList<>();
    for (Cell cell = cells.next(); cell != null; cell = cells.next()) {
      Version version = Version.stored(cell);
      if (version.isFamilyWide() || version.ttlEndedBefore(horizon)) {
        continue;
      }
      if (column.isEmpty()
          && !settled.isEmpty()
          && !version.hasTtl()
          && version.order() == settled.get(0).order()) {
        return settled;
      }
      column.add(version);
    }
    return column;
  }
}
