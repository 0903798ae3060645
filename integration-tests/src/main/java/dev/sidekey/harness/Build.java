package dev.sidekey.harness;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Where things are in the checkout that this code was built in. */
public final class Build {
  private static final Path CLASSES =
      Path.of(
          URI.create(Build.class.getProtectionDomain().getCodeSource().getLocation().toString()));
  private static final Path TARGET = CLASSES.resolve("..").normalize();

  private Build() {}

  /** A file of the checkout, such as {@code deploy/shell/sidekey.rb}. */
  public static Path file(String relative) {
    return TARGET.resolve("../..").resolve(relative).normalize();
  }

  /** The shaded jar that operators install. */
  public static Path coprocessorJar() {
    return Path.of(launchFile("coprocessor.path")).normalize();
  }

  /** The release, a tar.gz. */
  public static Path releaseArchive() {
    return Path.of(launchFile("archive.path")).normalize();
  }

  /** Where the logs of tests and benchmarks go. */
  public static Path logs() {
    return TARGET.resolve("logs");
  }

  /** HBase, Hadoop and ZooKeeper, with nothing of Sidekey. */
  public static List<Path> serverClasspath() {
    return entries(launchFile("server.classpath"));
  }

  /** The HBase shell, with the HBase version that it was released with. */
  static List<Path> shellClasspath() {
    return entries(launchFile("shell.classpath"));
  }

  /** The entries of a classpath, as Maven writes it. */
  public static List<Path> entries(String classpath) {
    return Arrays.stream(classpath.strip().split(File.pathSeparator, -1)).map(Path::of).toList();
  }

  private static String launchFile(String name) {
    Path file = TARGET.resolve("launch").resolve(name);
    try {
      return Files.readString(file).strip();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file + "; `mvn package` writes it", e);
    }
  }
}
