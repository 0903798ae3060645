package dev.sidekey.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.harness.Build;
import dev.sidekey.harness.Cities;
import dev.sidekey.harness.Output;
import dev.sidekey.release.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The release archive, with no cluster. {@code bin/release-check} runs it against one. */
class ReleaseLayoutIT {
  @TempDir Path temporary;
  private Installation release;
  private Path home;

  @BeforeEach
  void install() throws IOException {
    release = new Installation(temporary, Build.serverClasspath());
    home = release.home();
  }

  @Test
  void checksASpecWithTheInstalledJarsAndNoNoise() throws IOException {
    Path spec =
        Files.writeString(
            temporary.resolve("a spec.yaml"), Cities.spec(TableName.valueOf("cities")));
    Output output = release.sidekey("check", spec.toString()).orFail();
    assertThat(output.out() + output.err()).contains("cities").doesNotContain("SLF4J", "WARN");

    Files.writeString(spec, "tabel: cities");
    assertThat(release.sidekey("check", spec.toString()).exitCode()).isEqualTo(2);
  }

  @Test
  void saysWhatIsMissing() throws IOException {
    assertThat(release.sidekey("demo").err()).contains("source checkout");
    Output noHBase = release.set("HBASE_HOME", temporary).sidekey("status", "cities");
    assertThat(noHBase.exitCode()).isOne();
    assertThat(noHBase.err()).contains("HBASE_HOME");
  }

  @Test
  void holdsTheTestedCoprocessorAndTheManual() throws IOException {
    assertThat(files("coprocessor"))
        .singleElement()
        .satisfies(jar -> assertThat(jar).hasSameBinaryContentAs(Build.coprocessorJar()));
    assertThat(
            List.of(
                "LICENSE",
                "NOTICE",
                "README.md",
                "shell/sidekey.rb",
                "docs/spec.md",
                "examples/README.md"))
        .allSatisfy(name -> assertThat(home.resolve(name)).isNotEmptyFile());
  }

  @Test
  void hasANoticeForEveryLibrary() throws IOException {
    String notices = Files.readString(home.resolve("licenses/THIRD-PARTY-lib.txt"));
    assertThat(files("lib"))
        .map(jar -> jar.getFileName().toString().replaceFirst("-[0-9].*", ""))
        .filteredOn(artifact -> !artifact.startsWith("sidekey-"))
        .isNotEmpty()
        .allSatisfy(artifact -> assertThat(notices).contains(":" + artifact + ")"));
  }

  @Test
  void ownJarsHoldTheirNoticesAndNothingThatCouldClash() throws IOException {
    List<Path> jars =
        Stream.concat(files("lib").stream(), files("coprocessor").stream())
            .filter(jar -> jar.getFileName().toString().startsWith("sidekey-"))
            .toList();
    assertThat(jars).hasSize(4);
    for (Path jar : jars) {
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        List<String> names =
            zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
        assertThat(names)
            .contains("META-INF/LICENSE", "META-INF/NOTICE")
            .allMatch(name -> name.matches("dev/sidekey/.*|META-INF/(maven/.*|[^/]*)"));
        assertThat(names.contains("META-INF/THIRD-PARTY-shaded.txt"))
            .isEqualTo(names.stream().anyMatch(name -> name.startsWith("dev/sidekey/shaded/")));
      }
    }
  }

  @Test
  void bashCompletesCommandsAndOptions() throws IOException {
    assertThat(complete("unin")).isEqualTo("uninstall");
    assertThat(complete("query --allow-s")).isEqualTo("--allow-scan");
  }

  private String complete(String words) throws IOException {
    String script =
        """
        source completion/sidekey.bash
        COMP_LINE="sidekey $1"
        COMP_WORDS=($COMP_LINE)
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_sidekey
        echo "${COMPREPLY[@]}"
        """;
    var bash = new ProcessBuilder("bash", "-c", script, "bash", words).directory(home.toFile());
    return Output.of(bash, "", temporary).orFail().out().strip();
  }

  private List<Path> files(String directory) throws IOException {
    try (Stream<Path> files = Files.list(home.resolve(directory))) {
      return files.toList();
    }
  }
}
