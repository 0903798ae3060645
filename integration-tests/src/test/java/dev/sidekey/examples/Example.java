package dev.sidekey.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.harness.Build;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.Output;
import dev.sidekey.harness.Tables;
import dev.sidekey.manual.Page;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** One directory of examples/, whose README is followed command by command. */
final class Example {
  private static final Pattern CREATE =
      Pattern.compile("create '(\\w+)', \\{NAME => '(\\w+)'(?:, TTL => (\\d+))?}");

  private final Cluster cluster;
  private final Path directory;
  private final Deque<List<String>> commands = new ArrayDeque<>();
  final TableName table;

  /** Creates the table and applies the spec. */
  Example(Cluster cluster, String name) throws IOException {
    this.cluster = cluster;
    directory = Build.file("examples/" + name);
    Page readme = Page.of("examples/" + name + "/README.md");
    readme.blocks().forEach(block -> block.commands().forEach(this::addCommand));

    Matcher create = CREATE.matcher(readme.text());
    assertThat(create.find()).as("a create statement").isTrue();
    var family = ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(create.group(2)));
    if (create.group(3) != null) {
      family.setTimeToLive(Integer.parseInt(create.group(3)));
    }
    table = new Tables(cluster).create(TableName.valueOf(create.group(1)), List.of(family.build()));
    run("apply");
  }

  void load(List<Put> rows) throws IOException {
    try (Table data = cluster.connection().getTable(table)) {
      data.put(rows);
    }
  }

  /** Runs the next command, which must be of this kind. */
  Output run(String subcommand) {
    List<String> words = commands.remove();
    assertThat(words.get(0)).isEqualTo(subcommand);
    return cluster.sidekey(words.toArray(String[]::new)).orFail();
  }

  /** The next query prints these rows, of tab-separated values, in this order. */
  Output printsInOrder(Stream<String> expected) {
    List<String> rows = new ArrayList<>();
    Output output = query(rows);
    assertThat(rows).isNotEmpty().containsExactlyElementsOf(expected.toList());
    return output;
  }

  /** Likewise, in any order. */
  void prints(Stream<String> expected) {
    List<String> rows = new ArrayList<>();
    query(rows);
    assertThat(rows).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected.toList());
  }

  void counts(Stream<?> expected) {
    assertThat(Long.parseLong(run("query").out().strip())).isPositive().isEqualTo(expected.count());
  }

  void hasNoMoreCommands() {
    assertThat(commands).isEmpty();
  }

  private Output query(List<String> rows) {
    boolean headings = !commands.element().contains("--format");
    if (headings) {
      commands.element().addAll(List.of("--format", "tsv"));
    }
    Output output = run("query");
    output.out().lines().skip(headings ? 1 : 0).forEach(rows::add);
    return output;
  }

  private void addCommand(List<String> written) {
    List<String> words = new ArrayList<>(written);
    words.replaceAll(word -> word.endsWith(".yaml") ? directory.resolve(word).toString() : word);
    commands.add(words);
  }
}
