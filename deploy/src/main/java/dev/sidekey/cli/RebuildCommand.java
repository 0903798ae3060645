package dev.sidekey.cli;

import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.mapreduce.OfflineBuild;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.hbase.client.Connection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "rebuild", description = "Builds an index afresh, while the old one answers.")
final class RebuildCommand extends BuildCommand {
  @Option(
      names = "--mapreduce",
      description = "Build from a snapshot, with a MapReduce job and a bulk load.")
  private boolean mapreduce;

  @Option(
      names = "-D",
      paramLabel = "KEY=VALUE",
      description = "A Hadoop or HBase setting for --mapreduce.")
  private Map<String, String> settings = new LinkedHashMap<>();

  @Override
  void start(Connection connection) throws IOException {
    if (mapreduce) {
      try (OfflineRun run = new OfflineRun(main.terminal)) {
        new OfflineBuild(connection, settings, table, index, run).run();
      }
      return;
    }
    if (!settings.isEmpty()) {
      throw new IllegalArgumentException("-D applies only with --mapreduce");
    }
    new IndexAdmin(connection).rebuild(table, index);
    OfflineBuild.sweep(connection, table);
  }
}
