package dev.sidekey.coprocessor.steward;

import dev.sidekey.coprocessor.work.ClusterAccess;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.entry.Entries;
import dev.sidekey.entry.Entry;
import dev.sidekey.format.IndexTableLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/** Where to pre-split an index table: into as many regions as the data has, from a sample of it. */
final class SplitKeys {
  private static final int MAX_REGIONS = 64;
  private static final int ROWS_PER_REGION = 200;
  private static final int KEYS_PER_ROW = 20;
  private static final int CELLS_PER_FAMILY = 1_000;

  /** With fewer samples for each region, the split keys would be guesses. */
  private static final int MIN_KEYS_PER_SPLIT = 50;

  private static final long DEADLINE_MILLIS = 10_000;

  private SplitKeys() {}

  static byte[][] of(Entries entries, TableName data, ClusterAccess cluster) throws IOException {
    Set<byte[]> splits = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    int buckets = entries.index().buckets();
    if (buckets > 1) {
      int regions = Math.min(buckets, MAX_REGIONS);
      for (int region = 1; region < regions; region++) {
        splits.add(entries.keys().bucketPrefix(region * buckets / regions));
      }
      return splits.toArray(new byte[0][]);
    }
    List<HRegionLocation> all =
        new ArrayList<>(
            Futures.await(
                cluster.connection().getRegionLocator(data).getAllRegionLocations(),
                DEADLINE_MILLIS));
    all.removeIf(location -> location.getRegion().getReplicaId() != RegionInfo.DEFAULT_REPLICA_ID);
    int regions = Math.min(all.size(), MAX_REGIONS);
    List<byte[]> keys = new ArrayList<>();
    for (int i = 0; regions > 1 && i < regions; i++) {
      sample(all.get(i * all.size() / regions).getRegion(), entries, cluster, keys);
    }
    keys.sort(Bytes.BYTES_COMPARATOR);
    regions = Math.min(regions, keys.size() / MIN_KEYS_PER_SPLIT);
    for (int region = 1; region < regions; region++) {
      splits.add(IndexTableLayout.row(keys.get(region * keys.size() / regions)));
    }
    return splits.toArray(new byte[0][]);
  }

  private static void sample(
      RegionInfo region, Entries entries, ClusterAccess cluster, List<byte[]> keys)
      throws IOException {
    Scan scan =
        new Scan()
            .withStartRow(region.getStartKey())
            .withStopRow(region.getEndKey())
            .setLimit(ROWS_PER_REGION)
            .setMaxResultsPerColumnFamily(CELLS_PER_FAMILY)
            .setCacheBlocks(false);
    try (ResultScanner rows = cluster.table(region.getTable(), DEADLINE_MILLIS).getScanner(scan)) {
      for (Result row = rows.next(); row != null; row = rows.next()) {
        List<Entry> ofRow = new ArrayList<>(entries.ofVisible(row.getRow(), row.rawCells()).all());
        for (int i = 0; i < ofRow.size(); i += ofRow.size() / KEYS_PER_ROW + 1) {
          keys.add(ofRow.get(i).key());
        }
      }
    }
  }
}
