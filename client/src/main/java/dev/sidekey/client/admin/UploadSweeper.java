package dev.sidekey.client.admin;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.SnapshotDescription;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.security.User;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the files that were uploaded for a table. A server aborts when it opens a region whose
 * jar is gone, so a file that anything may still name is kept.
 */
final class UploadSweeper {
  private final Admin admin;
  private final TableName table;
  private final Consumer<String> steps;
  private final Path defaultDirectory;
  private final Set<Path> directories = new LinkedHashSet<>();

  UploadSweeper(Admin admin, TableName table, @Nullable String directory, Consumer<String> steps)
      throws IOException {
    this.admin = admin;
    this.table = table;
    this.steps = steps;
    Uploads uploads = new Uploads(admin.getConfiguration());
    defaultDirectory = uploads.qualify(null);
    directories.add(defaultDirectory);
    directories.add(uploads.qualify(directory));
  }

  static List<String> namedBy(TableDescriptor descriptor) {
    List<String> files = new ArrayList<>();
    Installation installed = Installation.of(descriptor);
    if (installed != null) {
      files.add(installed.jar);
      files.add(Objects.toString(installed.spec(), ""));
    }
    return files;
  }

  /** Also looks beside those of {@code known} that are uploads. */
  void sweep(List<String> known) throws IOException {
    for (String file : known) {
      Path name = withoutHost(file);
      if (Uploads.isJar(name) || Uploads.isSpec(name)) {
        directories.add(new Path(file).getParent());
      }
    }
    // Without scheme and host, because one file system goes by several.
    Set<Path> named = new HashSet<>();
    for (TableDescriptor other : admin.listTableDescriptors()) {
      namedBy(other).forEach(file -> named.add(withoutHost(file)));
    }
    // Any table's snapshot may name the files, through a clone. Under grants, not all are listed.
    long lastSnapshot =
        admin.getConfiguration().getBoolean(User.HBASE_SECURITY_AUTHORIZATION_CONF_KEY, false)
            ? Long.MAX_VALUE
            : 0;
    for (SnapshotDescription snapshot : admin.listSnapshots()) {
      lastSnapshot = Math.max(lastSnapshot, snapshot.getCreationTime());
    }
    for (Path directory : directories) {
      sweep(directory, named, lastSnapshot);
    }
  }

  private void sweep(Path directory, Set<Path> named, long lastSnapshot) throws IOException {
    FileSystem fs = directory.getFileSystem(admin.getConfiguration());
    if (!fs.exists(directory)) {
      return;
    }
    for (FileStatus file : fs.listStatus(directory)) {
      if (Uploads.isSpecOf(table, file.getPath())) {
        deleteIfUnused(fs, file, named, lastSnapshot);
      }
    }
    // A spec that is left stands for a table that descriptors may not show: one that is being
    // installed, is hidden from the caller, is in a snapshot or is on another cluster.
    FileStatus[] left = fs.listStatus(directory);
    if (Arrays.stream(left).noneMatch(file -> Uploads.isSpec(file.getPath()))) {
      for (FileStatus file : left) {
        if (Uploads.isJar(file.getPath())) {
          deleteIfUnused(fs, file, named, lastSnapshot);
        }
      }
    }
    if (directory.equals(defaultDirectory)
        && left.length > 0
        && fs.listStatus(directory).length == 0) {
      fs.delete(directory, false);
    }
  }

  private void deleteIfUnused(FileSystem fs, FileStatus file, Set<Path> named, long lastSnapshot)
      throws IOException {
    Path path = file.getPath();
    if (named.contains(withoutHost(path.toString()))) {
      steps.accept("Keeping " + path + ", which another table names");
    } else if (lastSnapshot >= file.getModificationTime()) {
      steps.accept("Keeping " + path + ", which a snapshot may name");
    } else {
      steps.accept("Deleting " + path);
      fs.delete(path, false);
    }
  }

  private static Path withoutHost(String file) {
    return new Path("/" + file.replaceFirst("^[^/]*:(//[^/]*)?", "").replaceFirst("^/+", ""));
  }
}
