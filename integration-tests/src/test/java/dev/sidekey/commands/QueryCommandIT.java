package dev.sidekey.commands;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Output;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnEmbeddedCluster
class QueryCommandIT {
  private static final String ODD = "merchant = 'Zoë'";

  private static Orders orders;

  @BeforeAll
  static void install(Cluster cluster, @TempDir Path directory) throws IOException {
    orders = new Orders(cluster, directory);
    orders.put(
        List.of(
            Orders.row("x\0", "Zoë", "a\tb\033[2J", -7)
                .addColumn(Orders.FAMILY, toBytes("labels"), toBytes("p;q"))));
    orders.apply("by_merchant: {key: [merchant, amount desc], writes: deferred}");
  }

  private static String out(String... arguments) {
    Output output = orders.run("query", arguments).orFail();
    assertThat(output.err()).isEmpty();
    return output.out();
  }

  @Test
  void formats() {
    assertThat(out(ODD).lines())
        .containsExactly(
            "ROW_KEY  merchant  status         amount  labels",
            "x\\x00    Zoë       a\\x09b\\x1B[2J  -7      p,q");
    assertThat(out(ODD, "--format=tsv", "--select=amount,merchant").lines())
        .containsExactly("ROW_KEY\tamount\tmerchant", "x\\x00\t-7\tZoë");
    assertThat(out(ODD, "--format=json", "--select=amount", "--select=labels"))
        .contains("{\"ROW_KEY\":\"x\\\\x00\",\"amount\":-7,\"labels\":[\"p\",\"q\"]}");
    assertThat(out(ODD, "--format=keys").lines()).containsExactly("x\\x00");
  }

  @Test
  void pagesJoinUp() throws IOException {
    List<String> keys = new ArrayList<>();
    List<String> page =
        List.of("merchant = 'm3'", "--order-by=amount desc", "--limit=25", "--format=keys");
    List<String> arguments = page;
    for (int expected : List.of(25, 25, 10)) {
      Output output = orders.run("query", arguments.toArray(String[]::new)).orFail();
      assertThat(output.out()).hasLineCount(expected);
      assertThat(output.err().isEmpty()).isEqualTo(expected == 10);
      output.out().lines().forEach(key -> keys.add(0, key));
      arguments = new ArrayList<>(page);
      arguments.addAll(List.of(output.err().replace("Next page: ", "").strip().split(" ")));
    }
    assertThat(keys).isEqualTo(orders.scan("merchant", "m3"));
  }

  @Test
  void countsAndExplains() {
    Output output = orders.run("query", "merchant = 'm3'", "--count", "--explain", "--allow-lag");

    assertThat(output.orFail().out().strip()).isEqualTo("60");
    assertThat(output.err()).contains("by_merchant");
    assertThat(out("status = 's1'", "--count", "--allow-scan").strip()).isEqualTo("200");
  }

  @Test
  void aBadQueryIsStatusTwo() {
    for (String[] arguments :
        List.of(
            new String[] {"merchant = "},
            new String[] {"status = 's1'"},
            new String[] {ODD, "--select=amont"},
            new String[] {ODD, "--index=by_none"},
            new String[] {ODD, "--after=nonsense"},
            new String[] {ODD, "--limit=-1"})) {
      Output output = orders.run("query", arguments);
      assertThat(output.exitCode()).as(output.err()).isEqualTo(2);
      assertThat(output.out()).isEmpty();
      assertThat(output.err()).startsWith("sidekey: ").doesNotContain("Exception");
    }
  }
}
