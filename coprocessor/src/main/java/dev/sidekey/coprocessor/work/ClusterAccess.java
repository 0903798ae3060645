package dev.sidekey.coprocessor.work;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AdvancedScanResultConsumer;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A server's one connection to its cluster. It is not the server's own, which would run a local
 * call on the caller's thread, as the end user and with no deadline.
 */
public final class ClusterAccess {
  /** Reaches handlers of its own, so such a call never waits for the handlers that wait for it. */
  public static final int URGENT = HConstants.HIGH_QOS;

  private static final Logger LOG = LoggerFactory.getLogger(ClusterAccess.class);
  private static final long CONNECT_MILLIS = 10_000;
  private static final long META_MILLIS = 3_000;
  private static final long RETRY_PAUSE_MILLIS = 20;

  private final Configuration conf;
  private @Nullable CompletableFuture<AsyncConnection> connection;
  private boolean closed;
  private int procedures;

  public ClusterAccess(Configuration serverConf) {
    conf = new Configuration(serverConf);
  }

  public Configuration configuration() {
    return conf;
  }

  /** A table whose calls, retries included, end within a deadline. */
  public AsyncTable<AdvancedScanResultConsumer> table(TableName name, long deadlineMillis)
      throws IOException {
    return connection()
        .getTableBuilder(name)
        .setOperationTimeout(deadlineMillis, TimeUnit.MILLISECONDS)
        .setScanTimeout(deadlineMillis, TimeUnit.MILLISECONDS)
        .setRetryPause(RETRY_PAUSE_MILLIS, TimeUnit.MILLISECONDS)
        .build();
  }

  /** The same for a caller that does its own retrying. */
  public AsyncTable<?> tableWithoutRetries(TableName name, long deadlineMillis) throws IOException {
    return connection()
        .getTableBuilder(name)
        .setOperationTimeout(deadlineMillis, TimeUnit.MILLISECONDS)
        .setMaxAttempts(1)
        .build();
  }

  /**
   * HBase's asynchronous client overlooks a table whose state is stamped later than this server's
   * clock, both in {@code tableExists} and when it explains a failed call. This does not.
   */
  public boolean exists(TableName name) throws IOException {
    Get state =
        new Get(name.getName())
            .addColumn(HConstants.TABLE_FAMILY, HConstants.TABLE_STATE_QUALIFIER);
    return Futures.await(table(TableName.META_TABLE_NAME, META_MILLIS).exists(state), META_MILLIS);
  }

  public AsyncAdmin admin() throws IOException {
    return connection()
        .getAdminBuilder()
        .setRetryPause(RETRY_PAUSE_MILLIS, TimeUnit.MILLISECONDS)
        .build();
  }

  /**
   * Has the master run a procedure, and keeps the connection open until that ends. On a closed
   * connection HBase would ask for the result, and log its failure, for as long as the server runs.
   */
  public CompletableFuture<Void> procedure(Function<AsyncAdmin, CompletableFuture<Void>> start)
      throws IOException {
    countProcedures(1);
    try {
      return start.apply(admin()).whenComplete((result, failure) -> countProcedures(-1));
    } catch (IOException | RuntimeException e) {
      countProcedures(-1);
      throw e;
    }
  }

  public AsyncConnection connection() throws IOException {
    return Futures.await(connecting(), CONNECT_MILLIS);
  }

  public synchronized void close() {
    closed = true;
    closeIfUnused();
  }

  private synchronized void countProcedures(int change) {
    procedures += change;
    closeIfUnused();
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private synchronized void closeIfUnused() {
    if (closed && procedures == 0 && connection != null) {
      connection.thenAccept(ClusterAccess::close);
      connection = null;
    }
  }

  private synchronized CompletableFuture<AsyncConnection> connecting() throws IOException {
    if (closed) {
      throw new IOException("Sidekey has stopped on this server");
    }
    if (connection == null || connection.isCompletedExceptionally()) {
      connection = ConnectionFactory.createAsyncConnection(conf);
    }
    return connection;
  }

  private static void close(AsyncConnection open) {
    try {
      open.close();
    } catch (IOException e) {
      LOG.warn("Could not close Sidekey's connection", e);
    }
  }
}
