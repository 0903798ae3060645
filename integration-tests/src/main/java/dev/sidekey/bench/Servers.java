package dev.sidekey.bench;

import dev.sidekey.harness.Build;
import dev.sidekey.harness.ProcessCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.TableName;

/** The cluster under test: making it the same for every contestant, and watching what it spends. */
record Servers(ProcessCluster cluster, Tables tables) implements AutoCloseable {
  static final Path LOGS = Build.logs().resolve("bench");

  static Servers start() throws IOException {
    ProcessCluster cluster =
        ProcessCluster.builder()
            .name(LOGS.getFileName().toString())
            .regionServerJvm(
                (server, jvm) ->
                    jvm.withOptions(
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
      jcmd(
          processes.get(i),
          "JFR.start name=" + measure + " settings=profile filename=\"" + file + "\"");
    }
  }

  void stopRecording(Measure measure) throws IOException {
    for (ProcessHandle process : profiled()) {
      jcmd(process, "JFR.stop name=" + measure);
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

  private static void jcmd(ProcessHandle process, String command) throws IOException {
    Path log = LOGS.resolve("jcmd.log");
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process running =
        new ProcessBuilder(jcmd, Long.toString(process.pid()), command)
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.toFile()))
            .start();
    if (running.onExit().join().exitValue() != 0) {
      throw new IOException(command + " failed; see " + log);
    }
  }

  @Override
  public void close() throws IOException {
    cluster.close();
  }
}
