package dev.sidekey.stored;

import static java.util.stream.Collectors.joining;

import dev.sidekey.format.LedgerLayout;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.Cluster;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.CommonFSUtils;

/**
 * Tables in a zip file: a snapshot of each, named like it, with its HFiles and its row of the
 * ledger. A snapshot that is cloned under its table's own name gives the same regions with the same
 * files, so they match their seals, as if the tables had only been disabled.
 */
final class Archive {
  private static final String SNAPSHOTS = ".hbase-snapshot";
  private static final String HFILES = "archive/data/default";
  private static final String LEDGER = "ledger.tsv";

  private final Cluster cluster;
  private final Path file;

  Archive(Cluster cluster, Path file) {
    this.cluster = cluster;
    this.file = file;
  }

  /** Moves disabled tables into the file, and leaves nothing of them on the cluster. */
  void pack(List<TableName> tables) throws IOException {
    Files.deleteIfExists(file);
    try (FileSystem zip = FileSystems.newFileSystem(file, Map.of("create", "true"));
        Admin admin = cluster.connection().getAdmin();
        Table ledger = cluster.connection().getTable(LedgerLayout.TABLE)) {
      List<String> cells = new ArrayList<>();
      for (TableName table : tables) {
        admin.snapshot(table.getNameAsString(), table);
        admin.deleteTable(table);
        copyOut(zip.getPath(SNAPSHOTS, table.getNameAsString()));
        copyOut(zip.getPath(HFILES, table.getNameAsString()));
        admin.deleteSnapshot(table.getNameAsString());
        cluster.fileSystem().delete(onCluster(HFILES + "/" + table), true);
        ledger.get(new Get(table.getName())).listCells().forEach(cell -> cells.add(line(cell)));
        ledger.delete(new Delete(table.getName()));
      }
      Files.write(zip.getPath(LEDGER), cells);
    }
  }

  /** Puts back the snapshots and the ledger's rows. Returns the tables, which are yet to clone. */
  List<TableName> unpack() throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(file);
        Table ledger = cluster.connection().getTable(LedgerLayout.TABLE)) {
      List<Put> cells = Files.readAllLines(zip.getPath(LEDGER)).stream().map(Archive::put).toList();
      ledger.put(cells);
      List<TableName> tables =
          cells.stream().map(cell -> TableName.valueOf(cell.getRow())).distinct().toList();
      for (TableName table : tables) {
        copyIn(zip.getPath(HFILES, table.getNameAsString()));
        copyIn(zip.getPath(SNAPSHOTS, table.getNameAsString()));
      }
      return tables;
    }
  }

  private void copyOut(Path directory) throws IOException {
    Files.createDirectories(directory);
    for (var child : cluster.fileSystem().listStatus(onCluster(directory.toString()))) {
      Path copy = directory.resolve(child.getPath().getName());
      if (child.isDirectory()) {
        copyOut(copy);
      } else {
        try (InputStream in = cluster.fileSystem().open(child.getPath())) {
          Files.copy(in, copy);
        }
      }
    }
  }

  /** In one rename, because the master and other tests look at these directories meanwhile. */
  private void copyIn(Path directory) throws IOException {
    var fs = cluster.fileSystem();
    var staged = new org.apache.hadoop.fs.Path("/staged", directory.toString());
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path stored : files.filter(Files::isRegularFile).toList()) {
        try (OutputStream out = fs.create(staged.suffix("/" + directory.relativize(stored)))) {
          Files.copy(stored, out);
        }
      }
    }
    var target = onCluster(directory.toString());
    // The cleaner removes directories that are empty, as the new parent is for a moment.
    Await.until(
        target + " to be in place",
        () -> fs.mkdirs(target.getParent()) && fs.rename(staged, target));
  }

  private org.apache.hadoop.fs.Path onCluster(String relative) throws IOException {
    return new org.apache.hadoop.fs.Path(
        CommonFSUtils.getRootDir(cluster.configuration()), relative);
  }

  private static String line(Cell cell) {
    return Stream.of(
            CellUtil.cloneRow(cell), CellUtil.cloneQualifier(cell), CellUtil.cloneValue(cell))
        .map(Bytes::toStringBinary)
        .collect(joining("\t"));
  }

  private static Put put(String line) {
    List<byte[]> parts = Stream.of(line.split("\t", -1)).map(Bytes::toBytesBinary).toList();
    return new Put(parts.get(0)).addColumn(LedgerLayout.FAMILY, parts.get(1), parts.get(2));
  }
}
