package dev.sidekey.client.admin;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerMetrics;
import org.apache.hadoop.hbase.Size;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The sizes of regions, in whole megabytes and a few seconds old. They come from the master, so a
 * server that is down holds nothing up.
 */
final class RegionLoads {
  private final List<RegionMetrics> regions = new ArrayList<>();

  RegionLoads(Admin admin) throws IOException {
    ClusterMetrics cluster =
        admin.getClusterMetrics(EnumSet.of(ClusterMetrics.Option.LIVE_SERVERS));
    for (ServerMetrics server : cluster.getLiveServerMetrics().values()) {
      regions.addAll(server.getRegionMetrics().values());
    }
  }

  /** Files and memstores. */
  long storedBytes(TableName table) {
    return sum(table, RegionMetrics::getStoreFileSize);
  }

  /** The same, before compression. */
  long rawBytes(TableName table) {
    return sum(table, RegionMetrics::getUncompressedStoreFileSize);
  }

  private long sum(TableName table, Function<RegionMetrics, Size> files) {
    byte[] prefix = Bytes.toBytes(table + ",");
    double bytes = 0;
    for (RegionMetrics region : regions) {
      if (Bytes.startsWith(region.getRegionName(), prefix)) {
        bytes += files.apply(region).get(Size.Unit.BYTE);
        bytes += region.getMemStoreSize().get(Size.Unit.BYTE);
      }
    }
    return (long) bytes;
  }
}
