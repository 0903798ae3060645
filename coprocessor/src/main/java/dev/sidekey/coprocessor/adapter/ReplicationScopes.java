package dev.sidekey.coprocessor.adapter;

import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.Region;

/** The families whose WAL cells a region marks for shipping to peers. */
public final class ReplicationScopes {
  private ReplicationScopes() {}

  /**
   * Keeps a family's cells at home, whatever its descriptor says. Only for a region that is
   * opening.
   */
  public static void exclude(Region region, byte[] family) {
    ((HRegion) region).getReplicationScope().remove(family);
  }
}
