package dev.sidekey.model;

import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.IndexTableLayout;
import dev.sidekey.format.KeyFormat;
import dev.sidekey.format.LedgerLayout;
import dev.sidekey.format.ParsedKey;
import dev.sidekey.format.ValueFormat;
import dev.sidekey.format.proto.Tenure;
import dev.sidekey.harness.EmbeddedCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.RegionScanner;

/** Reads what an index holds. Unlike a query, this makes no server mend anything. */
public final class StoredEntries {
  private StoredEntries() {}

  /** The keys that a reader would meet. */
  public static List<ParsedKey> keys(EmbeddedCluster cluster, TableName table, IndexStatus index)
      throws IOException {
    KeyFormat format = new KeyFormat(index.definition());
    List<ParsedKey> keys = new ArrayList<>();
    if (index.indexTable() == null) {
      for (HRegion region : cluster.utility().getMiniHBaseCluster().getRegions(table)) {
        addLocal(region, tenure(cluster, region), index.instance(), format, keys);
      }
      return keys;
    }
    try (Table entries = cluster.connection().getTable(index.indexTable());
        ResultScanner scanner = entries.getScanner(new Scan())) {
      for (Result row : scanner) {
        for (Cell cell : row.rawCells()) {
          if (!IndexTableLayout.isConfirmation(cell)) {
            keys.add(format.parse(IndexTableLayout.key(cell)));
          }
        }
      }
    }
    return keys;
  }

  /** Scans a region directly, past the coprocessor, so cells keep their tags and sequence ids. */
  public static List<Cell> cells(HRegion region, Scan scan) throws IOException {
    List<Cell> all = new ArrayList<>();
    try (RegionScanner scanner = region.getScanner(scan)) {
      List<Cell> row = new ArrayList<>();
      for (boolean more = true; more; row.clear()) {
        more = scanner.next(row);
        row.forEach(cell -> all.add(KeyValueUtil.copyToNewKeyValue(cell)));
      }
    }
    return all;
  }

  private static void addLocal(
      HRegion region, Tenure tenure, int instance, KeyFormat format, List<ParsedKey> keys)
      throws IOException {
    byte[] anchor = AnchorLayout.anchor(region.getRegionInfo().getStartKey());
    for (Cell cell : cells(region, new Scan().addFamily(AnchorLayout.FAMILY).setRaw(true))) {
      byte[] qualifier = CellUtil.cloneQualifier(cell);
      if (CellUtil.matchingRows(cell, anchor)
          && AnchorLayout.kind(qualifier) == AnchorLayout.ENTRY
          && AnchorLayout.instance(qualifier) == instance
          && !ValueFormat.isDead(CellUtil.cloneValue(cell))) {
        ParsedKey key = format.parse(AnchorLayout.key(qualifier));
        if (counts(tenure, instance, key.row(), AnchorLayout.epochOfEntry(cell.getTimestamp()))) {
          keys.add(key);
        }
      }
    }
  }

  private static boolean counts(Tenure tenure, int instance, byte[] row, long epoch) {
    return tenure.getClaimsList().stream()
        .filter(claim -> claim.getInstance() == instance)
        .flatMap(claim -> claim.getSpansList().stream())
        .anyMatch(
            span ->
                epoch >= span.getFloor()
                    && new ByteRange(span.getStart().toByteArray(), span.getEnd().toByteArray())
                        .contains(row));
  }

  /** What the ledger records of a region. */
  public static Tenure tenure(EmbeddedCluster cluster, HRegion region) throws IOException {
    byte[] qualifier =
        LedgerLayout.qualifier(LedgerLayout.TENURE, region.getRegionInfo().getEncodedName());
    Get get = new Get(LedgerLayout.row(region.getRegionInfo().getTable()));
    try (Table ledger = cluster.connection().getTable(LedgerLayout.TABLE)) {
      return Tenure.parseFrom(ledger.get(get.addColumn(LedgerLayout.FAMILY, qualifier)).value());
    }
  }
}
