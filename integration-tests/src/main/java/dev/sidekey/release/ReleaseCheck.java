package dev.sidekey.release;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.sidekey.harness.Build;
import dev.sidekey.harness.Output;
import dev.sidekey.harness.ProcessCluster;
import dev.sidekey.harness.Tables;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;

/**
 * The second half of {@code bin/release-check}, which has built the applications in the directory
 * that is the argument. The archive and each application index a table of their own.
 */
public final class ReleaseCheck {
  private static final String CONDITION = "remainder = '3'";
  private static final List<String> MATCHES = List.of("row13", "row23", "row3", "row33");

  private final Path work;
  private final ProcessCluster cluster;
  private final Installation release;
  private final Path jar;

  private ReleaseCheck(Path work, ProcessCluster cluster) throws IOException {
    this.work = work;
    this.cluster = cluster;
    release =
        new Installation(work, Build.serverClasspath()).set("HBASE_CONF_DIR", cluster.confDir());
    jar = release.home().resolve("coprocessor").resolve(Build.coprocessorJar().getFileName());
  }

  public static void main(String[] arguments) throws IOException {
    Path work = Path.of(arguments[0]);
    checkDependencies(work.resolve("plain-client/target/tree"));
    System.out.println("Starting the cluster");
    try (ProcessCluster cluster = ProcessCluster.builder().name("release-check").start()) {
      ReleaseCheck check = new ReleaseCheck(work, cluster);
      check.archive();
      check.plainClient();
      check.shadedClient();
      cluster.checkNoneCrashed();
    }
  }

  /** Sidekey is the project's first dependency, so all that it brings comes before HBase. */
  private static void checkDependencies(Path tree) throws IOException {
    List<String> brought =
        Files.readAllLines(tree).stream()
            .skip(1)
            .map(line -> line.split(":", -1)[1])
            .takeWhile(artifact -> !artifact.equals("hbase-client"))
            .toList();
    Expect.equal("The client's jars", List.of("sidekey-client", "sidekey-index-spec"), brought);
    System.out.println("PASSED an application gains only " + brought);
  }

  private void archive() throws IOException {
    release.sidekey("apply", createTable("archive").toString(), "--wait").orFail();
    checkAnswer("the archive", release.sidekey("query", "archive", CONDITION, "--format=keys"));
  }

  private void plainClient() throws IOException {
    String spec = cluster.upload(createTable("plain"));
    runApplication("plain-client", "plain", cluster.upload(jar), spec, CONDITION);
  }

  private void shadedClient() throws IOException {
    String spec = createTable("shaded").toString();
    String uploads = "file:" + work.resolve("uploads");
    runApplication("shaded-client", jar.toString(), spec, uploads, CONDITION);
  }

  /** Returns the file of a spec for it. */
  private Path createTable(String name) throws IOException {
    TableName table = TableName.valueOf(name);
    new Tables(cluster).create(table, List.of(ColumnFamilyDescriptorBuilder.of("d")));
    List<Put> rows = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      rows.add(
          new Put(toBytes("row" + i)).addColumn(toBytes("d"), toBytes("r"), toBytes("" + i % 10)));
    }
    try (Table data = cluster.connection().getTable(table)) {
      data.put(rows);
    }
    String spec =
        """
        table: %s
        fields:
          remainder: d:r
        indexes:
          by_remainder: {key: [remainder]}
        """;
    return Files.writeString(work.resolve(name + ".yaml"), spec.formatted(name));
  }

  private void runApplication(String project, String... arguments) throws IOException {
    Path target = work.resolve(project).resolve("target");
    String classpath =
        String.join(
            File.pathSeparator,
            cluster.confDir().toString(),
            target.resolve("classes").toString(),
            Files.readString(target.resolve("classpath")));
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    var command = new ProcessBuilder(java.toString(), "-cp", classpath, "Application");
    command.command().addAll(List.of(arguments));
    checkAnswer(project, Output.of(command, "", work));
  }

  private static void checkAnswer(String who, Output output) {
    Expect.equal("The answer of " + who, MATCHES, output.orFail().out().lines().sorted().toList());
    System.out.println("PASSED " + who + " applied a spec and queried it");
  }
}
