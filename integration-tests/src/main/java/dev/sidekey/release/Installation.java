package dev.sidekey.release;

import static java.util.stream.Collectors.joining;

import dev.sidekey.harness.Build;
import dev.sidekey.harness.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The release archive, unpacked beside an {@code hbase} command that only lists its classpath. */
public final class Installation {
  private final Path directory;
  private final Path home;
  private final Path link;
  private final Map<String, String> environment = new HashMap<>();

  /** Unpacks into an empty directory. Its paths hold spaces, and the command is run by a link. */
  public Installation(Path directory, List<Path> hbaseClasspath) throws IOException {
    this.directory = directory;
    Path archive = Build.releaseArchive();
    Path parent = Files.createDirectory(directory.resolve("a release"));
    run(new ProcessBuilder("tar", "-xzf", archive.toString()).directory(parent.toFile())).orFail();
    home = parent.resolve(archive.getFileName().toString().replace(".tar.gz", ""));
    link =
        Files.createSymbolicLink(
            directory.resolve("sidekey"), directory.relativize(home.resolve("bin/sidekey")));

    Path bin = Files.createDirectories(directory.resolve("an hbase/bin"));
    Files.writeString(
        bin.resolve("classpath"),
        hbaseClasspath.stream().map(Path::toString).collect(joining(":")));
    String script =
        """
        #!/bin/sh
        printf %s "${HBASE_CONF_DIR:+$HBASE_CONF_DIR:}"
        cat "$(dirname "$0")/classpath"
        """;
    Files.writeString(bin.resolve("hbase"), script).toFile().setExecutable(true);
    set("HBASE_HOME", bin.resolve("..").normalize());
  }

  /** The archive's top directory. */
  public Path home() {
    return home;
  }

  /** Sets a variable of the command's environment. */
  public Installation set(String variable, Path value) {
    environment.put(variable, value.toString());
    return this;
  }

  /** Runs {@code bin/sidekey}. */
  public Output sidekey(String... arguments) throws IOException {
    List<String> words = Stream.concat(Stream.of(link.toString()), Stream.of(arguments)).toList();
    ProcessBuilder command = new ProcessBuilder(words).directory(directory.toFile());
    command.environment().putAll(environment);
    return run(command);
  }

  private Output run(ProcessBuilder command) throws IOException {
    return Output.of(command, "", directory);
  }
}
