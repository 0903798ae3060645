package dev.sidekey.harness;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Bytes;

/** Loads cells with HBase's stock tool, from one file for each family. */
public final class BulkLoad {
  private BulkLoad() {}

  /** The tool connects with the given settings. */
  public static void run(Cluster cluster, Configuration client, TableName table, List<Cell> cells)
      throws IOException {
    Path directory = cluster.fileSystem().makeQualified(new Path("/loads/" + UUID.randomUUID()));
    Map<String, TreeSet<Cell>> byFamily = new TreeMap<>();
    for (Cell cell : cells) {
      String family = Bytes.toString(CellUtil.cloneFamily(cell));
      byFamily.computeIfAbsent(family, it -> new TreeSet<>(CellComparator.getInstance())).add(cell);
    }
    for (Map.Entry<String, TreeSet<Cell>> family : byFamily.entrySet()) {
      try (HFile.Writer writer =
          HFile.getWriterFactoryNoCache(client)
              .withPath(cluster.fileSystem(), new Path(directory, family.getKey() + "/file"))
              .withFileContext(new HFileContextBuilder().build())
              .create()) {
        for (Cell cell : family.getValue()) {
          writer.append(cell);
        }
      }
    }
    BulkLoadHFiles.create(client).bulkLoad(table, directory);
  }
}
