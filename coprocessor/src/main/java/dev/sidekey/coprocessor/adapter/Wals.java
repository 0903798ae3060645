package dev.sidekey.coprocessor.adapter;

import java.io.IOException;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.Region;

/** The WALs behind regions. A sync makes every earlier edit of its WAL durable, of any region. */
public final class Wals {
  private Wals() {}

  public static boolean areShared(Region one, Region other) {
    return ((HRegion) one).getWAL().equals(((HRegion) other).getWAL());
  }

  public static void sync(Region region) throws IOException {
    ((HRegion) region).getWAL().sync();
  }
}
