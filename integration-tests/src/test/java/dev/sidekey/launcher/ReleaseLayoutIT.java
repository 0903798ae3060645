package dev.sidekey.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.harness.Build;
import dev.sidekey.harness.Cities;
import dev.sidekey.harness.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher as {@code bin/sidekey} of a release, beside an HBase that only lists its jars. */
class ReleaseLayoutIT {
  @TempDir Path temporary;
  private Path link;
  private Path hbase;

  @BeforeEach
  void install() throws IOException {
    Path home = temporary.resolve("a release");
    Path script = copy(Build.file("deploy/bin/sidekey"), home.resolve("bin"));
    copy(Build.coprocessorJar(), home.resolve("coprocessor"));
    Path launch = Build.file("integration-tests/target/launch");
    for (String jar : Files.readString(launch.resolve("command.classpath")).split(":")) {
      if (Path.of(jar).getFileName().toString().matches("(sidekey|picocli|progressbar|gson)-.*")) {
        copy(Path.of(jar), home.resolve("lib"));
      }
    }
    link = Files.createSymbolicLink(temporary.resolve("sidekey"), temporary.relativize(script));

    hbase = temporary.resolve("an hbase");
    copy(launch.resolve("server.classpath"), hbase.resolve("bin"));
    Path command = hbase.resolve("bin/hbase");
    Files.writeString(command, "#!/bin/sh\ncat \"$(dirname \"$0\")/server.classpath\"\n");
    assertThat(command.toFile().setExecutable(true)).isTrue();
  }

  @Test
  void checksASpecWithTheInstalledJarsAndNoNoise() throws IOException {
    Path spec =
        Files.writeString(
            temporary.resolve("a spec.yaml"), Cities.spec(TableName.valueOf("cities")));
    Output output = sidekey(hbase, "check", spec.toString()).orFail();
    assertThat(output.out() + output.err()).contains("cities").doesNotContain("SLF4J", "WARN");

    Files.writeString(spec, "tabel: cities");
    assertThat(sidekey(hbase, "check", spec.toString()).exitCode()).isEqualTo(2);
  }

  @Test
  void saysWhatIsMissing() throws IOException {
    Output noHBase = sidekey(temporary, "status", "cities");
    assertThat(noHBase.exitCode()).isOne();
    assertThat(noHBase.err()).contains("HBASE_HOME");
    assertThat(sidekey(hbase, "demo").err()).contains("source checkout");
  }

  private Output sidekey(Path hbaseHome, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(link.toString()));
    command.addAll(List.of(arguments));
    Path err = temporary.resolve("err");
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(err.toFile());
    builder.environment().put("HBASE_HOME", hbaseHome.toString());
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Output(process.onExit().join().exitValue(), out, Files.readString(err));
  }

  private static Path copy(Path file, Path directory) throws IOException {
    return Files.copy(
        file, Files.createDirectories(directory).resolve(file.getFileName()), COPY_ATTRIBUTES);
  }
}
