package dev.sidekey.bench.sweep;

import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.Scratch;
import dev.sidekey.harness.Tables;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** What all cases share: the cluster, its clients, and the tables that are only read. */
final class Rig implements Closeable {
  final Cluster cluster;
  final Tables tables;
  final double scale;
  final JavaClient java = new JavaClient();
  final CommandClient command;
  final ShellClient shell;
  final Scratch scratch = new Scratch();
  private final Map<String, FutureTask<Twins>> shared = new ConcurrentHashMap<>();
  private final TableDescriptor model;

  Rig(Cluster cluster, double scale) throws IOException {
    this.cluster = cluster;
    this.scale = scale;
    tables = new Tables(cluster);
    command = new CommandClient(cluster.confDir());
    shell = new ShellClient(cluster);
    TableName first = tables.create("model", "d");
    tables.install(first, Twins.spec(first, "local: {key: [v], scope: local}"));
    tables.awaitReady(first);
    model = tables.admin().getDescriptor(first);
  }

  /**
   * Creates a table that has Sidekey and its family from the start. An install would open every
   * region twice more, which on a small machine takes longer than all the steps.
   */
  void createIndexed(TableName name, String spec, byte[][] splits) throws IOException {
    TableDescriptor table =
        TableDescriptorBuilder.newBuilder(name)
            .setColumnFamilies(List.of(model.getColumnFamilies()))
            .setCoprocessor(
                CoprocessorDescriptorBuilder.newBuilder(Tables.OBSERVER)
                    .setJarPath(cluster.coprocessorJar())
                    .setProperty("spec", cluster.upload("spec.yaml", spec))
                    .build())
            .build();
    tables.admin().createTable(table, splits);
  }

  Client client(Step.Via via) {
    return switch (via) {
      case JAVA -> java;
      case COMMAND -> command;
      case SHELL -> shell;
    };
  }

  /** The first case to ask for a name makes the tables, and the others wait for it. */
  Twins shared(String name, Callable<Twins> make) throws Exception {
    FutureTask<Twins> twins = shared.computeIfAbsent(name, unused -> new FutureTask<>(make));
    twins.run();
    return twins.get();
  }

  @Override
  public void close() throws IOException {
    try (scratch) {
      shell.close();
    }
  }
}
