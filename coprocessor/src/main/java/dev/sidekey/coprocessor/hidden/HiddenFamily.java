package dev.sidekey.coprocessor.hidden;

import dev.sidekey.format.AnchorLayout;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.MemoryCompactionPolicy;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.regionserver.ScanOptions;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.util.Bytes;

/** What keeps the hidden family out of users' sight and reach, and its cells on disk. */
public final class HiddenFamily {
  private HiddenFamily() {}

  /** Gives a family the settings that its born-expired cells rely on, whatever the table's are. */
  public static ColumnFamilyDescriptorBuilder configure(ColumnFamilyDescriptorBuilder family) {
    return family
        .setTimeToLive(1)
        .setMinVersions(0)
        .setMaxVersions(1)
        .setScope(0)
        .setInMemoryCompaction(MemoryCompactionPolicy.NONE)
        .setConfiguration("hbase.store.delete.expired.storefile", "false")
        .setConfiguration(
            "hbase.hstore.engine.class", "org.apache.hadoop.hbase.regionserver.DefaultStoreEngine")
        .setConfiguration(
            "hbase.hstore.defaultengine.compactionpolicy.class",
            "org.apache.hadoop.hbase.regionserver.compactions.ExploringCompactionPolicy");
  }

  public static boolean is(Store store) {
    return Bytes.equals(store.getColumnFamilyDescriptor().getName(), AnchorLayout.FAMILY);
  }

  /**
   * Keeps a flush or compaction from dropping cells as expired, or as deleted with a user's row.
   */
  public static void keepCells(Store store, ScanOptions options) {
    if (is(store)) {
      options.setTTL(Long.MAX_VALUE);
      options.setKeepDeletedCells(KeepDeletedCells.TRUE);
    }
  }

  /** Only a raw scan could see the family, but every other read is faster without it too. */
  public static void hideFrom(Scan scan) {
    if (!removeFrom(scan.getFamilyMap())) {
      scan.setRaw(false);
    }
  }

  public static void hideFrom(Get get) {
    removeFrom(get.getFamilyMap());
  }

  /** HBase has expanded a whole-row Delete to all families. Any other mention is a user's own. */
  public static void protectFrom(Mutation mutation) throws IOException {
    Map<byte[], ?> families = mutation.getFamilyCellMap();
    if (families.containsKey(AnchorLayout.FAMILY)
        && !(mutation instanceof Delete && removeFrom(families))) {
      throw refusal();
    }
  }

  public static IOException refusal() {
    return new NoSuchColumnFamilyException(
        "Column family " + AnchorLayout.FAMILY_NAME + " belongs to Sidekey and cannot be written");
  }

  /** False if it is the only family named: HBase would take an empty map for all families. */
  private static boolean removeFrom(Map<byte[], ?> families) {
    if (families.size() > 1) {
      families.remove(AnchorLayout.FAMILY);
    }
    return !families.containsKey(AnchorLayout.FAMILY);
  }
}
