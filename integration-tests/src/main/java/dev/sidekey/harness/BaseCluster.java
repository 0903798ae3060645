package dev.sidekey.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sidekey.cli.Main;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The client's side of a cluster, which is the same however its servers run. */
abstract class BaseCluster implements Cluster {
  final Scratch scratch = new Scratch();
  private final Path confDir = scratch.directory("conf");
  private final AtomicInteger uploads = new AtomicInteger();
  private @Nullable Connection connection;
  private @Nullable FileSystem fileSystem;
  private @Nullable String coprocessorJar;

  BaseCluster() throws IOException {}

  /** Settings that keep a cluster on loopback and take the idle waits out of administration. */
  final Map<String, String> commonSettings() throws IOException {
    Map<String, String> settings = new HashMap<>();
    settings.put("hadoop.tmp.dir", scratch.directory("hadoop").toString());
    settings.put("hbase.tmp.dir", scratch.directory("hbase").toString());
    settings.put("hbase.zookeeper.quorum", "127.0.0.1");
    settings.put("hbase.master.hostname", "localhost");
    settings.put("hbase.master.ipc.address", "127.0.0.1");
    settings.put("hbase.master.info.port", "-1");
    settings.put("hbase.unsafe.regionserver.hostname", "localhost");
    settings.put("hbase.regionserver.ipc.address", "127.0.0.1");
    settings.put("hbase.regionserver.info.port", "-1");
    settings.put("dfs.replication", "1");
    settings.put("dfs.heartbeat.interval", "1");
    settings.put("dfs.namenode.safemode.extension", "0");
    // Closing a file often beats the DataNode's report of its block, and would then sleep 400 ms.
    settings.put("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "5");
    settings.put("dfs.client.block.write.locateFollowingBlock.retries", "13");
    settings.put("hbase.lease.recovery.first.pause", "500");
    settings.put("hbase.assignment.dispatch.wait.msec", "5");
    settings.put("hbase.procedure.remote.dispatcher.delay.msec", "5");
    // A daughter cannot split until its compacted reference files are archived.
    settings.put("hbase.hfile.compaction.discharger.interval", "500");
    // Regions stay where a test put them.
    settings.put("hbase.balancer.period", Integer.toString(Integer.MAX_VALUE));
    settings.put("mapreduce.client.completion.pollinterval", "200");
    settings.put("mapreduce.jobtracker.staging.root.dir", scratch.directory("jobs").toString());
    return settings;
  }

  /** Writes the files that other processes read. Hadoop's daemons look only in the first. */
  final void writeConfDir(Map<String, String> settings) throws IOException {
    Configuration site = new Configuration(false);
    settings.forEach(site::set);
    for (String name :
        List.of("core-site.xml", "hdfs-site.xml", "mapred-site.xml", "hbase-site.xml")) {
      try (OutputStream out = Files.newOutputStream(confDir.resolve(name))) {
        site.writeXml(out);
      }
    }
    try (InputStream in = BaseCluster.class.getResourceAsStream("/cluster-log4j2.properties")) {
      Files.copy(requireNonNull(in), confDir.resolve("cluster-log4j2.properties"));
    }
    Files.writeString(confDir.resolve("shell-log4j.properties"), "log4j.rootLogger=OFF\n");
  }

  /** Call once the servers are up. */
  final void connect() throws IOException {
    fileSystem = FileSystem.newInstance(configuration());
    connection = ConnectionFactory.createConnection(configuration());
  }

  /** A JVM that has this cluster's settings and the given jars. */
  final Jvm jvm(List<Path> jars) throws IOException {
    return Jvm.quick(List.of(confDir))
        .withClasspath(jars)
        .withOptions("-Djava.io.tmpdir=" + scratch.directory("tmp"));
  }

  /** A JVM of the stock distribution, which logs to a file. */
  final Jvm stockJvm(Path log) throws IOException {
    return jvm(Build.serverClasspath())
        .withOptions(
            "-Dlog4j2.configurationFile=cluster-log4j2.properties",
            "-Dsidekey.log=" + log,
            "-Dsidekey.log.append=true");
  }

  abstract void stopServers() throws IOException;

  @Override
  public final Connection connection() {
    return requireNonNull(connection);
  }

  @Override
  public final FileSystem fileSystem() {
    return requireNonNull(fileSystem);
  }

  @Override
  public final Path confDir() {
    return confDir;
  }

  @Override
  public final String upload(Path file) throws IOException {
    return upload(file.getFileName().toString(), Files.newInputStream(file));
  }

  @Override
  public final String upload(String name, String text) throws IOException {
    return upload(name, new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  private String upload(String name, InputStream content) throws IOException {
    var path = new org.apache.hadoop.fs.Path("/uploads/" + uploads.incrementAndGet(), name);
    try (content;
        OutputStream out = fileSystem().create(path, false)) {
      content.transferTo(out);
    }
    return fileSystem().makeQualified(path).toString();
  }

  @Override
  public final synchronized String coprocessorJar() throws IOException {
    if (coprocessorJar == null) {
      coprocessorJar = upload(Build.coprocessorJar());
    }
    return coprocessorJar;
  }

  @Override
  public final String shell(String script) throws IOException {
    return run(shellCommand("--noninteractive"), script + "\n").orFail().out();
  }

  @Override
  public final int interactiveShell(String firstScript) throws IOException {
    Path script = Files.writeString(scratch.directory("tmp").resolve("first.rb"), firstScript);
    return Jvm.start(shellCommand(script.toString()).inheritIO()).onExit().join().exitValue();
  }

  private ProcessBuilder shellCommand(String argument) throws IOException {
    return jvm(Build.shellClasspath())
        .withOptions("-Dlog4j.configuration=shell-log4j.properties", "-Djruby.compile.mode=OFF")
        .command(
            "org.jruby.Main", List.of("-X+O", "-e", "load 'jar-bootstrap.rb'", "--", argument));
  }

  @Override
  public final Output tool(Class<?> mainClass, String... arguments) throws IOException {
    Path log = Files.createTempFile(scratch.directory("tmp"), "tool", ".log");
    Output output = run(stockJvm(log).command(mainClass.getName(), List.of(arguments)), "");
    // An operator sees a tool's log, with a job's counters, on standard error.
    return new Output(output.exitCode(), output.out(), output.err() + Output.read(log));
  }

  private Output run(ProcessBuilder command, String input) throws IOException {
    return Output.of(command, input, scratch.directory("tmp"));
  }

  @Override
  public final Output sidekeyWithInput(String input, String... arguments) {
    System.setProperty("sidekey.coprocessor.jar", Build.coprocessorJar().toString());
    List<String> all = new ArrayList<>(List.of(arguments));
    all.addAll(Math.min(1, all.size()), List.of("--conf", confDir.toString()));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int exitCode =
        Main.run(
            all.toArray(String[]::new),
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8));
    return new Output(exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }

  @Override
  public final void close() throws IOException {
    try (scratch) {
      IOUtils.closeStreams(connection, fileSystem);
      stopServers();
    }
  }
}
