package dev.sidekey.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Output;
import dev.sidekey.harness.Tables;
import dev.sidekey.harness.Turn;
import dev.sidekey.manual.Page.Block;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows the page block by block. A {@code text} block is what the block before it prints, with
 * {@code ...} for anything.
 */
@OnEmbeddedCluster
@Order(Turn.FIRST)
class GettingStartedIT {
  private static final TableName ORDERS = TableName.valueOf("shop:orders");
  private static final String SPEC = "orders.yaml";

  private final Cluster cluster;
  private final Tables tables;
  @TempDir private Path directory;

  GettingStartedIT(Cluster cluster, Tables tables) {
    this.cluster = cluster;
    this.tables = tables;
  }

  @Test
  void fromTheFirstStepToUninstall() throws Exception {
    // Like the sandbox's cities. Otherwise uninstall could take the ledger from under another test.
    TableName other = tables.create("beside_orders", "d");
    tables.install(other, "{table: %s, fields: {}, indexes: {}}".formatted(other));

    List<Block> blocks = Page.of("docs/getting-started.md").blocks();
    assertThat(blocks.get(0).commands()).containsExactly(List.of("sandbox"));
    SoftAssertions outputs = new SoftAssertions();
    for (int i = 1; i < blocks.size(); i++) {
      Block block = blocks.get(i);
      boolean shown = i + 1 < blocks.size() && blocks.get(i + 1).language().equals("text");
      String expected = shown ? blocks.get(++i).code() : "...";
      String printed = follow(block, expected.startsWith("sidekey: "));
      outputs.assertThat(printed).as("the output of %s", block).matches(pattern(expected));
    }
    outputs.assertAll();

    TableDescriptor left = tables.admin().getDescriptor(ORDERS);
    assertThat(left.getCoprocessorDescriptors()).isEmpty();
    assertThat(left.getColumnFamilyCount()).isOne();
    assertThat(tables.admin().listTableNamesByNamespace("shop")).containsExactly(ORDERS);
    tables.drop(ORDERS);
    tables.drop(other);
  }

  private String follow(Block block, boolean refused)
      throws IOException, ReflectiveOperationException {
    return switch (block.language()) {
      case "ruby" -> cluster.shell(block.code());
      case "java" -> new Snippet(block, directory).run(cluster.connection());
      case "sh" -> run(block, refused);
      case "yaml" -> {
        Files.writeString(directory.resolve(SPEC), block.code());
        yield "";
      }
      default -> throw new AssertionError(block + " cannot be followed");
    };
  }

  /** Returns the results, or the reason for a refusal. Progress differs from run to run. */
  private String run(Block block, boolean refused) {
    assertThat(block.commands()).hasSize((int) block.code().lines().count());
    StringBuilder printed = new StringBuilder();
    for (List<String> words : block.commands()) {
      Output output =
          cluster.sidekey(
              words.stream()
                  .map(word -> word.equals(SPEC) ? directory.resolve(SPEC).toString() : word)
                  .toArray(String[]::new));
      assertThat(output.exitCode()).as("%s: %s", block, output).isEqualTo(refused ? 2 : 0);
      printed.append(refused ? output.err() : output.out());
    }
    return printed.toString().replace(directory + File.separator, "");
  }

  private static Pattern pattern(String shown) {
    return Pattern.compile(
        Stream.of(shown.split("\\.\\.\\.\n?", -1)).map(Pattern::quote).collect(joining(".*")),
        Pattern.DOTALL);
  }
}
