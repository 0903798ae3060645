package dev.sidekey.coprocessor.adapter;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.ipc.RpcCall;
import org.apache.hadoop.hbase.ipc.RpcCallback;
import org.apache.hadoop.hbase.ipc.RpcServer;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.wal.WAL;

/**
 * Syncs the WAL once for a call that writes to many regions, where HBase would sync for each in
 * turn. The call is as durable as before when it is answered: its callback runs before its reply is
 * sent.
 */
public final class SharedSync implements RpcCallback {
  /**
   * Reaches the priority handlers, and marks a call that holds only puts. Gets would need the
   * callback for themselves.
   */
  public static final int PRIORITY = HConstants.HIGH_QOS + 1;

  private static final ThreadLocal<SharedSync> CURRENT = new ThreadLocal<>();

  private final RpcCall call;
  private final List<WAL> wals = new ArrayList<>(1);

  private SharedSync(RpcCall call) {
    this.call = call;
  }

  /** Puts off the sync for a put, if its call asks for that. */
  public static void include(Region region, Mutation put) {
    RpcCall call = RpcServer.getCurrentCall().orElse(null);
    if (call == null || call.getPriority() != PRIORITY) {
      return;
    }
    SharedSync sync = CURRENT.get();
    if (sync == null || !sync.call.equals(call)) {
      sync = new SharedSync(call);
      call.setCallBack(sync);
      CURRENT.set(sync);
    }
    WAL wal = ((HRegion) region).getWAL();
    if (!sync.wals.contains(wal)) {
      sync.wals.add(wal);
    }
    put.setDurability(Durability.ASYNC_WAL);
  }

  /** Beside a put, a Get would never have its scanner closed, or the put its WAL synced. */
  public static void refuseGet() throws DoNotRetryIOException {
    if (RpcServer.getCurrentCall().filter(call -> call.getPriority() == PRIORITY).isPresent()) {
      throw new DoNotRetryIOException(
          "On a Sidekey index table the priority " + PRIORITY + " is for puts; use any other");
    }
  }

  @Override
  public void run() {
    CURRENT.remove();
    try {
      while (!wals.isEmpty()) {
        wals.remove(0).sync();
      }
    } catch (IOException | RuntimeException e) {
      // HBase would only log what a callback throws, and report success.
      wals.clear();
      call.setResponse(null, null, new IOException("could not sync the WAL", e), e.toString());
    }
  }
}
