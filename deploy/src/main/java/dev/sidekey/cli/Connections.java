package dev.sidekey.cli;

import dev.sidekey.client.admin.Failures;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Connects to the cluster with the patience of a person, not that of a service. */
final class Connections {
  private static final int CONNECT_SECONDS = 15;

  private Connections() {}

  /** Without a directory, the site files are those on the classpath. */
  static Connection open(@Nullable Path confDir) throws IOException {
    Configuration conf = HBaseConfiguration.create();
    if (confDir != null) {
      if (!Files.isRegularFile(confDir.resolve("hbase-site.xml"))) {
        throw new IllegalArgumentException("There is no hbase-site.xml in " + confDir);
      }
      for (String name :
          new String[] {
            "core-site.xml", "hdfs-site.xml", "mapred-site.xml", "yarn-site.xml", "hbase-site.xml"
          }) {
        if (Files.isRegularFile(confDir.resolve(name))) {
          conf.addResource(confDir.resolve(name).toUri().toURL());
        }
      }
    }
    conf.setInt("zookeeper.recovery.retry", 2);
    // About twenty seconds, which outlasts the move or reopening of a region.
    conf.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 8);
    // An alter reopens every region, which on a large table takes more than HBase's ten minutes.
    conf.setInt("hbase.client.sync.wait.timeout.msec", (int) TimeUnit.DAYS.toMillis(1));
    return connect(conf);
  }

  /** HBase has no one setting that bounds this, so it is done on a thread that can be abandoned. */
  private static Connection connect(Configuration conf) throws IOException {
    CompletableFuture<Connection> opened = new CompletableFuture<>();
    Thread thread = new Thread(() -> tryToConnect(conf, opened), "sidekey-connect");
    thread.setDaemon(true);
    thread.start();
    String reason;
    try {
      return opened.get(CONNECT_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      reason = Failures.describe(e);
    } catch (TimeoutException e) {
      reason = "no answer in " + CONNECT_SECONDS + " seconds";
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while connecting");
    } finally {
      opened.cancel(false);
    }
    throw new IOException(
        String.format(
            "Cannot reach HBase through ZooKeeper at %s (client port %s): %s."
                + " Check that it runs, and that --conf or HBASE_CONF_DIR names its site files",
            conf.get(HConstants.ZOOKEEPER_QUORUM),
            conf.get(HConstants.ZOOKEEPER_CLIENT_PORT),
            reason));
  }

  private static void tryToConnect(Configuration conf, CompletableFuture<Connection> opened) {
    try {
      Connection connection = ConnectionFactory.createConnection(conf);
      // HBase returns a connection even when nothing answered.
      if (connection.getClusterId() == null) {
        opened.completeExceptionally(new IOException("no cluster answers there"));
      }
      if (!opened.complete(connection)) {
        IOUtils.closeStream(connection);
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      opened.completeExceptionally(e);
    }
  }
}
