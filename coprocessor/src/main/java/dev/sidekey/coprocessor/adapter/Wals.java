package dev.sidekey.coprocessor.adapter;

import java.io.IOException;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.wal.WALEdit;
import org.apache.hadoop.hbase.wal.WALKeyImpl;

/** The WALs behind regions. A sync makes every earlier edit of its WAL durable, of any region. */
public final class Wals {
  private static final byte[] MARKER = Bytes.toBytes("SIDEKEY::ALIVE");

  private Wals() {}

  public static boolean areShared(Region one, Region other) {
    return ((HRegion) one).getWAL().equals(((HRegion) other).getWAL());
  }

  /** Makes an edit durable that changes nothing, as HBase's own markers do. */
  public static void touch(Region region) throws IOException {
    HRegion own = (HRegion) region;
    RegionInfo info = region.getRegionInfo();
    WALKeyImpl key =
        new WALKeyImpl(
            info.getEncodedNameAsBytes(), info.getTable(), ServerClock.now(), own.getMVCC());
    Cell marker =
        new KeyValue(WALEdit.getRowForRegion(info), WALEdit.METAFAMILY, MARKER, 0, new byte[0]);
    long position;
    try {
      position = own.getWAL().appendMarker(info, key, new WALEdit().add(marker));
    } finally {
      // Before the sync, or the region's writes would wait for it to become readable.
      if (key.getWriteEntry() != null) {
        own.getMVCC().complete(key.getWriteEntry());
      }
    }
    own.getWAL().sync(position);
  }

  public static void sync(Region region) throws IOException {
    ((HRegion) region).getWAL().sync();
  }
}
