package dev.sidekey.client.run;

import dev.sidekey.client.plan.Path;
import dev.sidekey.client.plan.Plan;
import dev.sidekey.client.stream.KeyRanges;
import dev.sidekey.field.RowValues;
import dev.sidekey.format.ByteRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a query scans because an index cannot be relied on for them. All their entries are
 * ignored.
 *
 * <p>In an ordered query they are merged in by rank. Otherwise they come in a second phase, in one
 * scan, which leaves out each row that the index had already passed when it became a stray.
 */
final class Strays {
  private static final byte[] INDEXED = {0};
  private static final byte[] SCANNED = {1};

  /** By the last position that was returned before they became strays; empty for none. */
  final Map<byte[], KeyRanges> groups = new TreeMap<>(Bytes.BYTES_COMPARATOR);

  private KeyRanges all = KeyRanges.NONE;

  /** In one sort, where adding them in turn would take quadratic time. They must be disjoint. */
  static Strays of(Map<byte[], KeyRanges> groups) {
    Strays strays = new Strays();
    strays.groups.putAll(groups);
    List<ByteRange> ranges = new ArrayList<>();
    groups.values().forEach(group -> ranges.addAll(group.list()));
    strays.all = KeyRanges.of(ranges);
    return strays;
  }

  static byte[][] indexed(byte[] position) {
    return new byte[][] {INDEXED, position};
  }

  static byte[][] scanned(byte[] row) {
    return new byte[][] {SCANNED, row};
  }

  static boolean isScanned(byte[][] rank) {
    return Arrays.equals(rank[0], SCANNED);
  }

  /** Whether a query whose last row had this rank is in its second phase. */
  static boolean isScanning(Plan plan, byte @Nullable [][] last) {
    return plan.order == null && last != null && isScanned(last);
  }

  KeyRanges all() {
    return all;
  }

  /** Those that may match. */
  KeyRanges within(Plan plan) {
    return all.intersect(plan.rows);
  }

  void add(KeyRanges rows, byte[] since) {
    KeyRanges added = rows.minus(all);
    if (!added.isEmpty()) {
      groups.merge(since, added, KeyRanges::union);
      all = all.union(added);
    }
  }

  /** Whether a matching stray was not among the rows that the index gave. */
  boolean isOwed(RowValues row, Path path) {
    for (Map.Entry<byte[], KeyRanges> group : groups.entrySet()) {
      if (group.getKey().length > 0 && group.getValue().contains(row.key())) {
        byte[] position = path.positionOf(row);
        return position == null
            || position == Path.UNKNOWN
            || Bytes.compareTo(position, group.getKey()) > 0;
      }
    }
    return true;
  }
}
