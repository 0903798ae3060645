package dev.sidekey.coprocessor.adapter;

import org.apache.hadoop.hbase.client.PackagePrivateFieldAccessor;
import org.apache.hadoop.hbase.client.Scan;

/** Lets a scan see a region as it was. */
public final class ReadPoints {
  private ReadPoints() {}

  /** Hides from the scan every cell with a higher sequence id, which must be positive. */
  public static void set(Scan scan, long sequenceId) {
    PackagePrivateFieldAccessor.setMvccReadPoint(scan, sequenceId);
  }

  public static boolean isSet(Scan scan) {
    return PackagePrivateFieldAccessor.getMvccReadPoint(scan) > 0;
  }
}
