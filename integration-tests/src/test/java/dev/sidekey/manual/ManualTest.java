package dev.sidekey.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.cli.Main;
import dev.sidekey.demo.Demo;
import dev.sidekey.demo.Sandbox;
import dev.sidekey.harness.Build;
import dev.sidekey.manual.Page.Block;
import dev.sidekey.spec.SpecException;
import dev.sidekey.spec.SpecReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** Checks every page's specs, commands, Java and links, as far as that needs no cluster. */
class ManualTest {
  @TempDir private Path directory;

  @ParameterizedTest
  @MethodSource
  void specs(Block block) throws SpecException {
    assertThat(SpecReader.read(block.place(), block.code().getBytes(UTF_8)).indexes()).isNotEmpty();
  }

  static Stream<Block> specs() throws IOException {
    return blocks("yaml");
  }

  @ParameterizedTest
  @MethodSource
  void snippets(Block block) throws IOException {
    new Snippet(block, directory);
    assertThat(directory.resolve("Statements.class")).exists();
  }

  static Stream<Block> snippets() throws IOException {
    return blocks("java");
  }

  /** With no site files, a command that is in order stops just before it would connect. */
  @ParameterizedTest
  @MethodSource
  void commands(Block block, List<String> words) {
    String[] options = words.stream().skip(1).toArray(String[]::new);
    switch (words.get(0)) {
      case "demo" -> new CommandLine(new Demo()).parseArgs(options);
      case "sandbox" -> new CommandLine(new Sandbox()).parseArgs(options);
      default ->
          assertThat(errorsOf(words))
              .as("%s: sidekey %s", block, words)
              .isIn("", "sidekey: There is no hbase-site.xml in " + directory);
    }
  }

  static Stream<Arguments> commands() throws IOException {
    List<Arguments> commands = new ArrayList<>();
    for (Page page : Page.all()) {
      for (Block block : page.blocks()) {
        block.commands().forEach(words -> commands.add(Arguments.of(block, words)));
      }
      // A sentence may leave out a command's arguments.
      for (Block span : page.spans().toList()) {
        for (List<String> words : span.commands()) {
          commands.add(
              Arguments.of(span, words.size() == 1 ? List.of(words.get(0), "--help") : words));
        }
      }
    }
    return commands.stream();
  }

  @ParameterizedTest
  @MethodSource("dev.sidekey.manual.Page#all")
  void links(Page page) {
    assertThat(page.links().filter(link -> !link.contains("://")))
        .as("the links of %s", page)
        .allSatisfy(
            link -> {
              String[] parts = link.split("#", 2);
              Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
              assertThat(target).exists();
              if (parts.length > 1) {
                assertThat(Page.read(target).anchors()).contains(parts[1]);
              }
            });
  }

  private String errorsOf(List<String> words) {
    String anySpec = Build.file("examples/orders/orders.yaml").toString();
    List<String> arguments = new ArrayList<>(words);
    arguments.replaceAll(word -> word.endsWith(".yaml") ? anySpec : word);
    arguments.add("--conf=" + directory);
    var errors = new ByteArrayOutputStream();
    Main.run(
        arguments.toArray(String[]::new),
        InputStream.nullInputStream(),
        new PrintStream(OutputStream.nullOutputStream()),
        new PrintStream(errors));
    return errors.toString(UTF_8).strip();
  }

  private static Stream<Block> blocks(String language) throws IOException {
    return Page.all().stream()
        .flatMap(page -> page.blocks().stream())
        .filter(block -> block.language().equals(language));
  }
}
