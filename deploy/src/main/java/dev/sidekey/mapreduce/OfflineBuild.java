package dev.sidekey.mapreduce;

import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.client.admin.OfflineInstance;
import dev.sidekey.client.admin.Sampler;
import dev.sidekey.entry.Entries;
import dev.sidekey.format.proto.OfflineLoad;
import dev.sidekey.spec.Index;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Bytes;

/** One offline build of one index. The steps are in docs/offline-builds.md. */
public final class OfflineBuild {
  private static final long POLL_MILLIS = 250;
  private static final int POLLS_PER_CHECK = 8;

  /** Follows a build, on the thread that runs it. */
  public interface Listener {
    /** A step begins, or something is worth knowing. */
    void note(String message);

    /** How far a step is, in rows of the data table. */
    void progress(String step, long done, long total);
  }

  private final Connection connection;
  private final Configuration conf;
  private final TableName table;
  private final String index;
  private final Listener listener;

  /** The settings are Hadoop's and HBase's, and go on top of the connection's. */
  public OfflineBuild(
      Connection connection,
      Map<String, String> settings,
      TableName table,
      String index,
      Listener listener) {
    this.connection = connection;
    this.table = table;
    this.index = index;
    this.listener = listener;
    conf = new Configuration(connection.getConfiguration());
    settings.forEach(conf::set);
  }

  /**
   * Returns once the entries are loaded; the servers make the index ready soon after. If it fails
   * or its thread is interrupted, it withdraws the build and deletes its snapshot and files.
   *
   * @throws IllegalArgumentException if the index cannot be built this way
   */
  public void run() throws IOException {
    Index definition = new IndexAdmin(connection).status(table).index(index).definition();
    if (definition != null) {
      refuseUnfit(definition);
    }
    OfflineInstance instance = new OfflineInstance(connection, table, index);
    try (Closeable withdrawal = () -> uninterrupted(instance::withdraw);
        Workspace workspace = new Workspace(connection, conf, instance.id())) {
      OfflineInstance.Target target = instance.start();
      Workspace.sweep(connection, conf, table);
      // The spec or the table may have changed since it was checked.
      refuseUnfit(target.index);

      listener.note("Taking a snapshot of " + table);
      long asOf = System.currentTimeMillis();
      workspace.takeSnapshot(table);
      try (EntryJob job = new EntryJob(connection, conf, descriptor(), target, workspace)) {
        listener.note("Running " + job.submit());
        follow(job, instance);
      }
      OfflineLoad load = Findings.gather(workspace).setAsOfMillis(asOf).build();

      listener.note("Loading the files into " + target.table);
      instance.check();
      bulkLoad(target.table, workspace);
      instance.finish(load);
      if (load.getSpansList().stream().anyMatch(span -> !span.getCovered())) {
        listener.note("The servers will read the ranges that have cell TTLs themselves");
      }
    }
  }

  /** Deletes the snapshots and files of a table's offline builds that were given up. */
  public static void sweep(Connection connection, TableName table) throws IOException {
    Workspace.sweep(connection, connection.getConfiguration(), table);
  }

  private void refuseUnfit(Index definition) throws IOException {
    if (definition.scope() == Index.Scope.LOCAL) {
      throw refusal("it is local, and only its regions can write its entries");
    }
    TableDescriptor data = descriptor();
    for (byte[] name : SnapshotRows.families(new Entries(definition), data)) {
      ColumnFamilyDescriptor family = data.getColumnFamily(name);
      if (family.getEncryptionType() != null) {
        throw refusal(
            "family "
                + Bytes.toStringBinary(name)
                + " is encrypted, and the job would write its values to disk in the clear");
      }
    }
  }

  private IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException(
        index + " cannot be built with MapReduce: " + reason + ". Rebuild it without --mapreduce");
  }

  private TableDescriptor descriptor() throws IOException {
    try (Admin admin = connection.getAdmin()) {
      return admin.getDescriptor(table);
    }
  }

  private void follow(EntryJob job, OfflineInstance instance) throws IOException {
    long estimate = Sampler.estimateRows(connection, table);
    for (int poll = 0; !job.isComplete(); poll++) {
      if (poll % POLLS_PER_CHECK == 0) {
        instance.check();
        job.report(listener, estimate);
      }
      pause(POLL_MILLIS);
    }
    // If a later rebuild has deleted the job's input, that is the reason to give.
    instance.check();
    job.requireSuccess();
  }

  private void bulkLoad(TableName indexTable, Workspace workspace) throws IOException {
    Configuration loading = new Configuration(conf);
    loading.set("create.table", "no");
    // A large index has many files for each region, until HBase has split it.
    loading.setInt("hbase.mapreduce.bulkload.max.hfiles.perRegion.perFamily", Integer.MAX_VALUE);
    BulkLoadHFiles.create(loading).bulkLoad(indexTable, workspace.output());
  }

  static void pause(long millis) throws InterruptedIOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  static InterruptedIOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("The offline build was interrupted");
  }

  /** Cleans up on a thread that may have been interrupted, where HBase's calls fail at once. */
  static void uninterrupted(Closeable step) throws IOException {
    boolean interrupted = Thread.interrupted();
    try {
      step.close();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
