package dev.sidekey.coprocessor.adapter;

import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.hadoop.hbase.ipc.RpcCall;
import org.apache.hadoop.hbase.ipc.RpcServer;
import org.apache.hadoop.hbase.security.Superusers;

/** The remote call that this thread is handling, if any. */
public final class CurrentCall {
  private CurrentCall() {}

  /** Servers count as superusers, and so does a thread that is handling no call. */
  public static boolean isSuperusers() {
    return RpcServer.getRequestUser().map(Superusers::isSuperUser).orElse(true);
  }

  /** Does some work as a thread that is handling no call. */
  public static <T> T asServer(Callable<T> work) throws Exception {
    Optional<RpcCall> call = RpcServer.unsetCurrentCall();
    try {
      return work.call();
    } finally {
      call.ifPresent(RpcServer::setCurrentCall);
    }
  }

  /** Whether it is a client's batch, in which only the operations on one row can be atomic. */
  public static boolean isClientBatch() {
    return RpcServer.getCurrentCall()
        .map(call -> call.getHeader().getMethodName().equals("Multi"))
        .orElse(false);
  }

  /** How long a handler has spent on it. One call can hold requests to many regions. */
  public static long ageMillis() {
    return RpcServer.getCurrentCall()
        .map(call -> ServerClock.now() - call.getStartTime())
        .orElse(0L);
  }
}
