package dev.sidekey.mapreduce;

import dev.sidekey.client.admin.Failures;
import dev.sidekey.client.admin.OfflineInstance;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.SnapshotDescription;
import org.apache.hadoop.hbase.client.SnapshotType;
import org.apache.hadoop.hbase.snapshot.HBaseSnapshotException;

/**
 * The snapshot and the directory of one build, which have the same name. The snapshot is made first
 * and deleted last, so whatever a killed build leaves can be found by it.
 */
final class Workspace implements Closeable {
  private static final String PREFIX = "sidekey-build-";

  /** A snapshot fails if a region moves, splits or merges meanwhile, or another is being taken. */
  private static final int SNAPSHOT_ATTEMPTS = 5;

  final String name;
  final FileSystem fileSystem;
  private final Connection connection;
  private final Path directory;

  Workspace(Connection connection, Configuration conf, int instance) throws IOException {
    this.connection = connection;
    name = PREFIX + String.format("%08x", instance);
    Configuration own = new Configuration(conf);
    // Otherwise Hadoop closes it as the JVM ends, while an interrupted build is still cleaning up.
    own.setBoolean("fs.automatic.close", false);
    fileSystem = FileSystem.newInstance(new Path(conf.get(HConstants.HBASE_DIR)).toUri(), own);
    String parent =
        conf.get(
            HConstants.TEMPORARY_FS_DIRECTORY_KEY, HConstants.DEFAULT_TEMPORARY_HDFS_DIRECTORY);
    directory = fileSystem.makeQualified(new Path(parent, name));
  }

  /** Deletes the workspaces of a table that no instance waits for. */
  static void sweep(Connection connection, Configuration conf, TableName table) throws IOException {
    // Listed first: an instance is in the catalog before its snapshot is taken.
    List<SnapshotDescription> snapshots = snapshots(connection, PREFIX + "[0-7][0-9a-f]{7}");
    Set<Integer> waiting = OfflineInstance.waiting(connection, table);
    for (SnapshotDescription snapshot : snapshots) {
      int instance = Integer.parseInt(snapshot.getName().substring(PREFIX.length()), 16);
      if (snapshot.getTableName().equals(table) && !waiting.contains(instance)) {
        new Workspace(connection, conf, instance).close();
      }
    }
  }

  /** Also makes the directory, which only its owner can read. */
  void takeSnapshot(TableName table) throws IOException {
    for (int attempt = 1; !hasSnapshot(); attempt++) {
      try (Admin admin = connection.getAdmin()) {
        admin.snapshot(name, table, SnapshotType.FLUSH);
      } catch (HBaseSnapshotException e) {
        if (attempt == SNAPSHOT_ATTEMPTS) {
          throw e;
        }
        OfflineBuild.pause(1_000L << attempt);
      }
    }
    try {
      fileSystem.mkdirs(directory);
      fileSystem.setPermission(directory, new FsPermission("700"));
    } catch (IOException e) {
      throw new IOException(
          String.format(
              "Cannot make %s (%s); set %s to a directory that you may write",
              directory, Failures.describe(e), HConstants.TEMPORARY_FS_DIRECTORY_KEY),
          e);
    }
  }

  Path scratch() {
    return new Path(directory, "scratch");
  }

  Path output() {
    return new Path(directory, "output");
  }

  @Override
  public void close() throws IOException {
    OfflineBuild.uninterrupted(this::delete);
  }

  private void delete() throws IOException {
    try (FileSystem files = fileSystem;
        Admin admin = connection.getAdmin()) {
      files.delete(directory, true);
      if (hasSnapshot()) {
        admin.deleteSnapshot(name);
      }
    }
  }

  private boolean hasSnapshot() throws IOException {
    return !snapshots(connection, name).isEmpty();
  }

  private static List<SnapshotDescription> snapshots(Connection connection, String pattern)
      throws IOException {
    try (Admin admin = connection.getAdmin()) {
      return admin.listSnapshots(Pattern.compile(pattern));
    }
  }
}
