package dev.sidekey.coprocessor.adapter;

import java.io.IOException;
import org.apache.hadoop.hbase.Coprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.HRegion;

/** A region's list of coprocessors, which is safe to change while HBase walks it. */
public final class RegionObservers {
  private RegionObservers() {}

  /** Loads a coprocessor ahead of the others, for this opening of the region only. */
  public static void addFirst(
      RegionCoprocessorEnvironment env, Class<? extends RegionCoprocessor> observer)
      throws IOException {
    ((HRegion) env.getRegion())
        .getCoprocessorHost()
        .load(observer, Coprocessor.PRIORITY_HIGHEST, env.getConfiguration());
  }
}
