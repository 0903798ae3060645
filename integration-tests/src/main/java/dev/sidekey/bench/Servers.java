package dev.sidekey.bench;

import dev.sidekey.harness.Await;
import dev.sidekey.harness.Build;
import dev.sidekey.harness.Jcmd;
import dev.sidekey.harness.ProcessCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.RandomRowFilter;

/** The cluster under test: making it the same for every contestant, and watching what it spends. */
record Servers(ProcessCluster cluster, Tables tables) implements AutoCloseable {
  static final Path LOGS = Build.logs().resolve("bench");

  static Servers start() throws IOException {
    return start(ProcessCluster.builder());
  }

  static Servers start(ProcessCluster.Builder plan) throws IOException {
    return start(plan, List.of());
  }

  /** With a peer's jars last on the classpath of the master and the region servers. */
  static Servers start(ProcessCluster.Builder plan, List<Path> jars) throws IOException {
    ProcessCluster cluster =
        plan.name(LOGS.getFileName().toString())
            .masterJvm(jvm -> jvm.withClasspath(jars))
            .regionServerJvm(
                (server, jvm) ->
                    jvm.withClasspath(jars)
                        .withOptions(
                            "-Xms4g",
                            "-Xmx4g",
                            "-XX:TieredStopAtLevel=4",
                            "-XX:-UseSerialGC",
                            "-XX:+UseG1GC",
                            // Without these, a profile blames the nearest safepoint.
                            "-XX:+UnlockDiagnosticVMOptions",
                            "-XX:+DebugNonSafepoints"))
            .start();
    return new Servers(cluster, new Tables(cluster));
  }

  /** Gives each server the same share of each table. */
  void spread(List<TableName> names) throws Exception {
    Together.map(
        names,
        table -> {
          tables.spread(table);
          return table;
        });
  }

  /** Leaves each region with one file for each family, and returns the size of them all. */
  long compact(List<TableName> names) throws Exception {
    List<Long> sizes =
        Together.map(
            names,
            table -> {
              tables.flush(table);
              tables.majorCompact(table);
              return tables.bytesOnDisk(table);
            });
    return sizes.stream().mapToLong(Long::longValue).sum();
  }

  /** Reads every block of the tables into the block cache. */
  void cache(List<TableName> names) throws Exception {
    Together.map(
        names,
        table ->
            new OrderTable(cluster.connection(), table)
                .scan(new Scan().setFilter(new RandomRowFilter(-1))));
  }

  /** Bytes of live objects on all region servers, and those of Sidekey's own classes among them. */
  record Heap(long all, long sidekey) {}

  /** After a full collection, with none of the tables' cells in a memstore or the block cache. */
  Heap heap(List<TableName> names) throws Exception {
    Together.map(
        names,
        table -> {
          tables.flush(table);
          return table;
        });
    for (TableName table : names) {
      Await.until(
          "the compactions of " + table + " to end",
          () -> tables.admin().getCompactionState(table) == CompactionState.NONE);
      tables.admin().clearBlockCache(table);
    }
    long all = 0;
    long sidekey = 0;
    for (int server = 0; server < cluster.regionServerCount(); server++) {
      for (var live : Jcmd.liveObjects(cluster.process(server)).entrySet()) {
        all += live.getValue().bytes();
        sidekey += live.getKey().contains("dev.sidekey.") ? live.getValue().bytes() : 0;
      }
    }
    return new Heap(all, sidekey);
  }

  /** The CPU time that the region servers and the DataNode have used so far. */
  long cpuNanos() {
    long total = cpuNanos(cluster.dataNodeProcess());
    for (int server = 0; server < cluster.regionServerCount(); server++) {
      total += cpuNanos(cluster.process(server));
    }
    return total;
  }

  private static long cpuNanos(ProcessHandle process) {
    return process.info().totalCpuDuration().orElseThrow().toNanos();
  }

  /** Starts a flight recording on each region server and in this JVM. */
  void startRecording(Measure measure) throws IOException {
    List<ProcessHandle> processes = profiled();
    for (int i = 0; i < processes.size(); i++) {
      String who = i == cluster.regionServerCount() ? "client" : "regionserver-" + i;
      Path file = LOGS.resolve(measure + "-" + who + ".jfr");
      Jcmd.run(
          processes.get(i),
          "JFR.start name=" + measure + " settings=profile filename=\"" + file + "\"");
    }
  }

  void stopRecording(Measure measure) throws IOException {
    for (ProcessHandle process : profiled()) {
      Jcmd.run(process, "JFR.stop name=" + measure);
    }
  }

  private List<ProcessHandle> profiled() {
    List<ProcessHandle> processes = new ArrayList<>();
    for (int server = 0; server < cluster.regionServerCount(); server++) {
      processes.add(cluster.process(server));
    }
    processes.add(ProcessHandle.current());
    return processes;
  }

  @Override
  public void close() throws IOException {
    cluster.close();
  }
}
