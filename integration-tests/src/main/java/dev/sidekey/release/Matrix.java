package dev.sidekey.release;

import dev.sidekey.harness.Build;
import dev.sidekey.harness.HelpOption;
import dev.sidekey.harness.Output;
import dev.sidekey.harness.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code matrix} command. */
@Command(
    name = "matrix",
    sortOptions = false,
    description = {
      "Runs the coprocessor jar and the release's command on each HBase with each Java, one cluster"
          + " at a time, and compares every answer with a scan.",
      "The status is 1 if any of them fails."
    })
public final class Matrix implements Callable<Integer> {
  @Option(
      names = "--java",
      required = true,
      paramLabel = "JAVA_HOME",
      description = "A Java installation for the servers and the command. Give it once for each.")
  private List<Path> javas = List.of();

  @Option(
      names = "--hbase",
      split = ",",
      paramLabel = "VERSION",
      defaultValue = "2.4.18,2.5.13-hadoop3,2.6.4-hadoop3",
      description = "Maven versions of HBase. Default: ${DEFAULT-VALUE}.")
  private List<String> versions = List.of();

  @Mixin HelpOption help = new HelpOption();

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Matrix()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    Map<Path, String> javaVersions = new LinkedHashMap<>();
    Map<String, List<Path>> releases = new LinkedHashMap<>();
    try (Scratch scratch = new Scratch()) {
      for (Path java : javas) {
        if (!Files.isExecutable(java.resolve("bin/java"))) {
          System.err.println("--java takes a Java home, and " + java + " has no bin/java");
          return CommandLine.ExitCode.USAGE;
        }
        javaVersions.put(java.toAbsolutePath(), javaVersion(java, scratch.directory("java")));
      }
      for (String version : versions) {
        releases.put(version, fetch(version, scratch.directory("maven")));
      }
    }

    int failures = 0;
    for (Map.Entry<String, List<Path>> hbase : releases.entrySet()) {
      for (Map.Entry<Path, String> java : javaVersions.entrySet()) {
        var platform =
            new Platform(hbase.getKey(), hbase.getValue(), java.getValue(), java.getKey());
        failures += passes(platform) ? 0 : 1;
      }
    }
    System.out.printf("%d of %d failed%n", failures, releases.size() * javaVersions.size());
    return failures == 0 ? 0 : 1;
  }

  private static boolean passes(Platform platform) {
    System.out.println(platform);
    long start = System.nanoTime();
    try {
      Tour.run(platform, step -> System.out.printf("  %3d s  %s%n", secondsSince(start), step));
      System.out.printf("PASSED %s, in %d s%n", platform, secondsSince(start));
      return true;
    } catch (IOException | RuntimeException e) {
      e.printStackTrace(System.out);
      System.out.printf("FAILED %s; see %s%n", platform, Build.logs().resolve(platform.logs()));
      return false;
    }
  }

  private static long secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1_000_000_000;
  }

  private static String javaVersion(Path home, Path temporary) throws IOException {
    var command = new ProcessBuilder(home.resolve("bin/java").toString(), "-version");
    return Output.of(command, "", temporary).orFail().err().split("\"", -1)[1];
  }

  private static List<Path> fetch(String version, Path temporary) throws IOException {
    System.out.println("Fetching HBase " + version);
    Path list = temporary.resolve(version);
    var maven =
        new ProcessBuilder(
            "mvn",
            "--batch-mode",
            "--quiet",
            "--file=" + Build.file("integration-tests/projects/hbase/pom.xml"),
            "-Dhbase.version=" + version,
            "-Dmdep.outputFile=" + list,
            "dependency:build-classpath");
    Output.of(maven, "", temporary).orFail();
    return Build.entries(Files.readString(list));
  }
}
