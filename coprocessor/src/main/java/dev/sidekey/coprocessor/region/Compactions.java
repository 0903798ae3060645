package dev.sidekey.coprocessor.region;

import java.io.IOException;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;

/** The compactions that Sidekey asks for, unless the operator has switched them off. */
final class Compactions {
  private Compactions() {}

  /** Asks again for those that were put off while the region was not admitted. */
  static void resume(Region region) throws IOException {
    for (Store store : region.getStores()) {
      if (store.hasReferences() || store.needsCompaction()) {
        request(region, store, false);
      }
    }
  }

  static void request(Region region, Store store, boolean major) throws IOException {
    if (region.getTableDescriptor().isCompactionEnabled()) {
      region.requestCompaction(
          store.getColumnFamilyDescriptor().getName(),
          "Sidekey",
          Store.NO_PRIORITY,
          major,
          CompactionLifeCycleTracker.DUMMY);
    }
  }
}
