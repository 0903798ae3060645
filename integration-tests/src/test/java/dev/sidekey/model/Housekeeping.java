package dev.sidekey.model;

import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionConfiguration;
import org.apache.hadoop.hbase.util.Bytes;

/** What HBase does to a data table and its index tables, at random. */
final class Housekeeping {
  private static final int MAX_REGIONS = 4;

  private final Random random;
  private final EmbeddedCluster cluster;
  private final Tables tables;
  private final TableName data;
  private final List<TableName> indexTables;
  private final Consumer<String> log;

  Housekeeping(
      Random random,
      EmbeddedCluster cluster,
      TableName data,
      List<TableName> indexTables,
      Consumer<String> log)
      throws IOException {
    this.random = random;
    this.cluster = cluster;
    this.tables = new Tables(cluster);
    this.data = data;
    this.indexTables = indexTables;
    this.log = log;
  }

  void rewriteFiles() throws IOException {
    TableName table = anyTable();
    int kind = random.nextInt(10);
    log.accept(
        (kind < 4
                ? "  flush "
                : kind < 6
                    ? "  flush one family of "
                    : kind < 8 ? "  minor compaction of " : "  major compaction of ")
            + table);
    for (HRegion region : cluster.utility().getMiniHBaseCluster().getRegions(table)) {
      if (kind < 4) {
        region.flush(true);
      } else if (kind < 6) {
        byte[] family = pick(region.getStores()).getColumnFamilyDescriptor().getName();
        region.flushcache(List.of(family), false, FlushLifeCycleTracker.DUMMY);
      } else if (kind < 8) {
        compactTwoFiles(region);
      } else {
        region.compact(true);
      }
    }
  }

  void reshape() throws IOException {
    TableName table = anyTable();
    List<RegionInfo> regions = tables.regions(table);
    int kind = random.nextInt(5);
    if (kind == 0) {
      byte[] start = pick(regions).getStartKey();
      log.accept("  move " + table + " at " + Bytes.toStringBinary(start));
      tables.move(table, start);
    } else if (regions.size() >= MAX_REGIONS || (regions.size() > 1 && kind < 3)) {
      byte[] boundary = pick(regions.subList(1, regions.size())).getStartKey();
      log.accept("  merge " + table + " at " + Bytes.toStringBinary(boundary));
      tables.merge(table, boundary);
    } else {
      byte[] row = table.equals(data) ? ModelField.bytes(pick(RandomWrites.ROWS)) : rowOf(table);
      // The row itself, a prefix of it, or the next possible row.
      byte[] key =
          random.nextBoolean() ? row : Arrays.copyOf(row, random.nextInt(1, row.length + 2));
      log.accept("  split " + table + " at " + Bytes.toStringBinary(key));
      tables.split(table, key);
    }
  }

  /** Left to itself, HBase would take all of so few files, which makes a compaction major. */
  private void compactTwoFiles(HRegion region) throws IOException {
    Configuration usual = new Configuration(cluster.configuration());
    region
        .getTableDescriptor()
        .getValues()
        .forEach((k, v) -> usual.set(k.toString(), v.toString()));
    Configuration two = new Configuration(usual);
    two.setInt(CompactionConfiguration.HBASE_HSTORE_COMPACTION_MIN_KEY, 2);
    two.setInt(CompactionConfiguration.HBASE_HSTORE_COMPACTION_MAX_KEY, 2);
    for (HStore store : region.getStores()) {
      store.getStoreEngine().getCompactionPolicy().setConf(two);
    }
    region.compact(false);
    for (HStore store : region.getStores()) {
      store.getStoreEngine().getCompactionPolicy().setConf(usual);
    }
  }

  private byte[] rowOf(TableName index) throws IOException {
    List<byte[]> rows = new ArrayList<>(List.of(new byte[1]));
    try (Table table = cluster.connection().getTable(index);
        ResultScanner scanner = table.getScanner(new Scan().setRaw(true))) {
      for (Result row : scanner) {
        rows.add(row.getRow());
      }
    }
    // One draw however many rows there are, so that a seed gives the same later steps.
    return rows.get((int) (random.nextDouble() * rows.size()));
  }

  private TableName anyTable() {
    return random.nextInt(3) > 0 ? data : pick(indexTables);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
