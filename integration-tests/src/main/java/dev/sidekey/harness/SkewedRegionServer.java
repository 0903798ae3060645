package dev.sidekey.harness;

import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.util.EnvironmentEdge;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;

/**
 * A stock region server whose clock is wrong: the one by which HBase stamps and expires cells. This
 * class is put on the server's classpath alone, so it can use no other of the project's.
 */
public final class SkewedRegionServer implements EnvironmentEdge {
  static final String MILLIS = "harness.clock.skew";

  private final long skew = Long.getLong(MILLIS);

  private SkewedRegionServer() {}

  public static void main(String[] arguments) throws Exception {
    EnvironmentEdgeManager.injectEdge(new SkewedRegionServer());
    HRegionServer.main(arguments);
  }

  @Override
  public long currentTime() {
    return System.currentTimeMillis() + skew;
  }
}
