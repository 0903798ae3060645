package dev.sidekey.commands;

import static dev.sidekey.commands.Orders.BY_MERCHANT;
import static dev.sidekey.commands.Orders.BY_STATUS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.admin.Sampler;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Output;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Advice and refusals, none of which changes the table. */
@OnEmbeddedCluster
class BeforeInstallIT {
  private static Cluster cluster;
  private static Orders orders;

  @BeforeAll
  static void createTable(Cluster started, @TempDir Path directory) throws IOException {
    cluster = started;
    orders = new Orders(cluster, directory);
  }

  private static void assertRefused(int status, String reason, String... arguments)
      throws IOException {
    Output output = cluster.sidekey(arguments);
    assertThat(output.err()).contains(reason).doesNotContain("Exception");
    assertThat(output.exitCode()).isEqualTo(status);
    assertThat(orders.descriptor()).isEqualTo(orders.original);
  }

  private static String amountAsBinary() throws IOException {
    return orders.file(
        orders.specText("by_amount: {key: [amount]}").replace("stored: text", "stored: binary"));
  }

  @Test
  void adviseDescribesTheSample() throws IOException {
    String spec = orders.spec(BY_MERCHANT, BY_STATUS, "hot: {key: [status]}");

    String advice = cluster.sidekey("advise", spec).orFail().out();

    assertThat(advice)
        .contains("sampled 600 of 600 rows in 2 regions", "about 600, for 100% of rows")
        .contains("60.0 in the sample, over 10 values of merchant", "10% of entries have the value")
        .contains("possible: one value", "sidekey uninstall " + orders.name);
    assertThat(advice.lines().filter(line -> line.matches("r\\d+ +m\\d +s\\d +\\d+ +NULL")))
        .hasSize(5);
    assertThat(cluster.sidekey("advise", amountAsBinary()).orFail().out())
        .contains("100% of sampled rows with a value do not decode", "row r00000, field amount: 0");
  }

  @Test
  void aSampleIsBoundedAndSpread() throws IOException {
    List<Integer> rows = new ArrayList<>();

    Sampler.Extent extent =
        new Sampler(cluster.connection(), orders.name, 100)
            .read(row -> rows.add(Integer.parseInt(Bytes.toString(row.getRow()).substring(1))));

    assertThat(extent.isWhole()).isFalse();
    assertThat(rows).hasSize(100).isSorted().doesNotHaveDuplicates();
    assertThat(rows.stream().map(row -> row / 30).distinct()).hasSize(Orders.ROWS / 30);
  }

  @Test
  void applyAsksAboutValuesThatDoNotDecode() throws IOException {
    assertRefused(1, "do not decode", "apply", amountAsBinary());
  }

  @Test
  void applyRefusesWhatCannotWork() throws IOException {
    String text = orders.specText(BY_MERCHANT);
    String spec = orders.file(text);

    assertRefused(
        1, "no table nowhere", "apply", orders.file(text.replace(orders.name + "", "nowhere")));
    assertRefused(1, "no family x", "apply", orders.file(text.replace("d:status", "x:status")));
    assertRefused(2, "cannot hold", "apply", spec, "--dir=/a,b");
    assertRefused(2, "cannot hold", "apply", spec, "--dir=/a|b");
    assertRefused(2, "as a jar", "apply", spec, "--jar=" + spec);
    assertRefused(2, "build rate", "apply", spec, "--build-rate=-1");
  }

  @Test
  void applyRefusesTablesThatCannotBeIndexed(Tables tables) throws IOException {
    var name = Tables.uniqueName("odd");
    var family = ColumnFamilyDescriptorBuilder.newBuilder(Orders.FAMILY);
    tables
        .admin()
        .createTable(
            TableDescriptorBuilder.newBuilder(name)
                .setReadOnly(true)
                .setColumnFamily(family.setNewVersionBehavior(true).build())
                .build());
    String spec = orders.file(orders.specText(BY_MERCHANT).replace(orders.name + "", name + ""));

    assertRefused(1, "read-only", "apply", spec);
    assertRefused(1, "NEW_VERSION_BEHAVIOR", "plan", spec);
  }

  @Test
  void otherCommandsSayThatSidekeyIsNotThere() throws IOException {
    String table = orders.name.getNameAsString();

    assertRefused(1, "not installed", "disable", table, "by_merchant");
    assertRefused(1, "not installed", "status", table, "--wait");
    assertRefused(1, "does not run Sidekey", "query", table, "merchant = 'm1'");
    assertRefused(1, "There is no table nowhere", "status", "nowhere");
    assertRefused(1, "There is no table nowhere", "query", "nowhere", "merchant = 'm1'");
  }
}
