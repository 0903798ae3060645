package dev.sidekey.coprocessor.adapter;

import java.io.IOException;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.Shipper;

/** A scanner holds on to every off-heap block that it has read until it is told otherwise. */
public final class Blocks {
  private Blocks() {}

  /** The cells that the scanner has returned so far are no longer in use. */
  public static void release(InternalScanner scanner) throws IOException {
    if (scanner instanceof Shipper) {
      ((Shipper) scanner).shipped();
    }
  }
}
