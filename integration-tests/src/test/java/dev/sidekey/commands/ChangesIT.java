package dev.sidekey.commands;

import static dev.sidekey.commands.Orders.BY_MERCHANT;
import static dev.sidekey.commands.Orders.BY_STATUS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.Build;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Output;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every change that an operator can make, while an application writes and queries. */
@OnEmbeddedCluster
class ChangesIT {
  private static final String COVERING = "by_merchant: {key: [merchant], include: [amount]}";
  private static final String BY_AMOUNT = "by_amount: {key: [amount]}";

  private final Cluster cluster;
  private final Orders orders;
  private final Path directory;

  ChangesIT(Cluster cluster, @TempDir Path directory) throws IOException {
    this.cluster = cluster;
    this.directory = directory;
    orders = new Orders(cluster, directory);
  }

  @Test
  void indexesStayRightThroughEveryChange() throws Exception {
    try (Traffic traffic = new Traffic(cluster.connection(), orders)) {
      assertThat(orders.apply(BY_MERCHANT, BY_AMOUNT).out()).contains("add     by_merchant");
      traffic.alsoQuery();
      traffic.check("merchant");
      applyAgain();
      addAndChange();
      traffic.check("merchant", "status");
      disableAndEnable(traffic);
      traffic.check("status");
      rebuild();
      traffic.check("merchant");
      drop();
      upgrade();
      traffic.check("merchant", "status");
    }
    emptyAndRebuild();
  }

  /** This also shows that the comparison with a scan can fail. */
  private void emptyAndRebuild() throws IOException {
    try (var table = cluster.connection().getTable(index("by_merchant").indexTable());
        var entries = table.getScanner(new Scan())) {
      List<Delete> deletes = new ArrayList<>();
      for (Result entry : entries) {
        deletes.add(new Delete(entry.getRow(), Long.MAX_VALUE - 1));
      }
      table.delete(deletes);
    }
    assertThatThrownBy(() -> orders.assertAnswersAsAScan("merchant", "m1"))
        .isInstanceOf(AssertionError.class);

    Output throttled = orders.run("rebuild", "by_merchant", "--timeout=90").orFail();

    assertThat(throttled.err()).containsPattern("Building 100% .* rows/s");
    orders.assertAnswersAsAScan("merchant", "m1");
  }

  private IndexStatus index(String name) throws IOException {
    return orders.status().index(name);
  }

  private void applyAgain() throws IOException {
    TableDescriptor before = orders.descriptor();
    int instance = index("by_merchant").instance();

    assertThat(orders.apply(BY_MERCHANT, BY_AMOUNT).out()).contains("nothing to change");

    assertThat(orders.descriptor()).isEqualTo(before);
    assertThat(index("by_merchant").instance()).isEqualTo(instance);
  }

  private void addAndChange() throws IOException {
    int kept = index("by_amount").instance();
    int changed = index("by_merchant").instance();
    TableDescriptor before = orders.descriptor();

    assertThat(cluster.sidekey("plan", orders.spec(COVERING, BY_AMOUNT, BY_STATUS)).orFail().out())
        .contains("change  by_merchant", "keep    by_amount", "add     by_status", "alter")
        .doesNotContain("upgrade");
    assertThat(orders.descriptor()).isEqualTo(before);
    orders.apply(COVERING, BY_AMOUNT, BY_STATUS);

    assertThat(index("by_amount").instance()).isEqualTo(kept);
    assertThat(index("by_merchant").instance()).isNotEqualTo(changed);
  }

  private void disableAndEnable(Traffic traffic) throws IOException {
    assertThat(orders.run("disable", "by_status").orFail().out()).contains("by_status is disabled");
    orders.run("disable", "by_status").orFail();

    Output refused = orders.run("query", "status = 's1'");
    assertThat(refused.exitCode()).isEqualTo(1);
    assertThat(refused.err()).contains("by_status", "disabled");
    assertThat(orders.run("rebuild", "by_status").err()).contains("disabled");
    traffic.check("merchant");

    assertThat(orders.run("enable", "by_status", "--timeout=90").orFail().out())
        .contains("by_status is ready");
  }

  private void rebuild() throws IOException {
    int old = index("by_merchant").instance();

    assertThat(orders.run("rebuild", "by_merchant", "--timeout=90").orFail().out())
        .contains("by_merchant is ready");

    assertThat(index("by_merchant").instance()).isNotEqualTo(old);
  }

  private void drop() throws IOException {
    String spec = orders.spec(COVERING, BY_STATUS);
    TableDescriptor before = orders.descriptor();
    for (String answer : List.of("", "n\n", "\n")) {
      Output refused = cluster.sidekeyWithInput(answer, "apply", spec);
      assertThat(refused.exitCode()).isEqualTo(1);
      assertThat(refused.err()).contains("Drop by_amount");
    }
    assertThat(orders.descriptor()).isEqualTo(before);

    cluster.sidekeyWithInput("y\n", "apply", spec, "--wait", "--timeout=90").orFail();

    assertThat(orders.status().indexes())
        .extracting(IndexStatus::name)
        .containsExactly("by_merchant", "by_status");
    Await.await("dropped and superseded index tables to go")
        .untilAsserted(
            () ->
                assertThat(orders.indexTables())
                    .containsExactly(index("by_merchant").indexTable()));
  }

  private void upgrade() throws IOException {
    Path jar = Files.copy(Build.coprocessorJar(), directory.resolve("next.jar"));
    try (var zip = FileSystems.newFileSystem(jar)) {
      Files.writeString(zip.getPath("release.txt"), "next");
    }
    String oldJar = orders.status().jarPath();
    int instance = index("by_merchant").instance();

    String spec = orders.spec(COVERING, BY_STATUS);
    Output output =
        cluster.sidekey(
            "apply", spec, "--jar=" + jar, "--build-rate=100", "--wait", "--timeout=90");

    assertThat(output.orFail().out()).contains("upgrade");
    assertThat(orders.status().jarPath()).isNotEqualTo(oldJar);
    assertThat(index("by_merchant").instance()).isEqualTo(instance);
    assertThat(orders.descriptor().getValue("coprocessor$1")).contains("build_rate=100");
    assertThat(cluster.sidekey("plan", spec, "--jar=" + jar).out()).contains("nothing to change");
  }
}
