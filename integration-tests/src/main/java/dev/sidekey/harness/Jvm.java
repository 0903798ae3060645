package dev.sidekey.harness;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** How to start a Java process: with which installation, options and classpath. */
public record Jvm(Path home, List<String> options, List<Path> classpath) {

  /** This JVM's installation, set to start quickly and not to reach top speed. */
  static Jvm quick(List<Path> classpath) {
    return new Jvm(
        Path.of(System.getProperty("java.home")),
        List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"),
        classpath);
  }

  /** The same on another Java installation. */
  public Jvm withHome(Path javaHome) {
    return new Jvm(javaHome, options, classpath);
  }

  /** The same with more options. A later option overrides an earlier one. */
  public Jvm withOptions(String... more) {
    return new Jvm(home, Stream.concat(options.stream(), Stream.of(more)).toList(), classpath);
  }

  /** The same with more entries at the end of the classpath. */
  public Jvm withClasspath(List<Path> more) {
    return new Jvm(home, options, Stream.concat(classpath.stream(), more.stream()).toList());
  }

  ProcessBuilder command(String mainClass, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(home.resolve("bin/java").toString());
    boolean hasModules = Files.exists(home.resolve("lib/modules"));
    if (hasModules) {
      command.add("@" + Build.file("integration-tests/jvm.options"));
    }
    command.addAll(options);
    command.add(mainClass);
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder
        .environment()
        .put(
            "CLASSPATH",
            classpath.stream().map(Path::toString).collect(joining(File.pathSeparator)));
    return builder;
  }

  /** Starts a process that cannot outlive this JVM. */
  static Process start(ProcessBuilder command) throws IOException {
    Process process = command.start();
    Reaper.watch(process);
    return process;
  }
}
