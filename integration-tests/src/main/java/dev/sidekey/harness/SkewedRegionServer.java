package dev.sidekey.harness;

import org.apache.hadoop.hbase.ipc.RpcCall;
import org.apache.hadoop.hbase.ipc.RpcServer;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.CoprocessorServiceRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.MultiRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.MutateRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos.RegionSpecifier;
import org.apache.hadoop.hbase.util.EnvironmentEdge;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;

/**
 * A stock region server whose clock is ahead: the one by which HBase stamps and expires cells. This
 * class is put on the server's classpath alone, so it can use no other of the project's.
 */
public final class SkewedRegionServer implements EnvironmentEdge {
  static final String MILLIS = "harness.clock.skew";
  private static final ByteString META = ByteString.copyFromUtf8("hbase:meta,");

  private final long skew = Long.getLong(MILLIS);

  private SkewedRegionServer() {}

  public static void main(String[] arguments) throws Exception {
    EnvironmentEdgeManager.injectEdge(new SkewedRegionServer());
    HRegionServer.main(arguments);
  }

  @Override
  public long currentTime() {
    boolean exempt = RpcServer.getCurrentCall().map(SkewedRegionServer::writesMeta).orElse(false);
    return System.currentTimeMillis() + (exempt ? 0 : skew);
  }

  /**
   * A merge stamps hbase:meta by the clock of its server, and all else by the master's. If those
   * differ by minutes, HBase loses track of the regions of any table.
   */
  private static boolean writesMeta(RpcCall call) {
    RegionSpecifier region = RegionSpecifier.getDefaultInstance();
    if (call.getParam() instanceof CoprocessorServiceRequest request) {
      region = request.getRegion();
    } else if (call.getParam() instanceof MutateRequest request) {
      region = request.getRegion();
    } else if (call.getParam() instanceof MultiRequest many && many.getRegionActionCount() > 0) {
      region = many.getRegionAction(0).getRegion();
    }
    return region.getValue().startsWith(META);
  }
}
