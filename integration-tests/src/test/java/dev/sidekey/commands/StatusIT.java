package dev.sidekey.commands;

import static dev.sidekey.commands.Orders.BY_MERCHANT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.sidekey.client.admin.IndexState;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Output;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnEmbeddedCluster
class StatusIT {
  @Test
  void namesWhateverIsWrong(Cluster cluster, Tables tables, @TempDir Path directory)
      throws IOException {
    Orders orders = new Orders(cluster, directory);
    orders.put(
        List.of(
            Orders.row("odd", "m1", "s1", 0)
                .addColumn(Orders.FAMILY, Bytes.toBytes("status"), new byte[] {-1})));

    tables.install(orders.name, orders.specText("by_status: {kye: [status]}"));
    Output broken = orders.run("status", "--wait", "--timeout=90");
    assertThat(broken.exitCode()).isEqualTo(1);
    assertThat(broken.err()).contains("refuse the spec", "kye");
    assertThat(orders.run("status").out()).contains("not in force", "Spec error", "kye");

    // One row in 601 is too few to be asked about.
    orders.apply(BY_MERCHANT, "by_status: {key: [status]}");
    assertThat(orders.run("status").orFail().out())
        .contains(orders.name + ": ready", "by_status cannot decode: row odd, field status: \\xFF")
        .containsPattern("by_merchant +global +ready +100% ");
    JsonObject json =
        JsonParser.parseString(orders.run("status", "--json").orFail().out()).getAsJsonObject();
    assertThat(json.get("ready").getAsBoolean()).isTrue();
    JsonObject index = json.getAsJsonArray("indexes").get(1).getAsJsonObject();
    assertThat(index.get("undecodable").getAsLong()).isEqualTo(1);
    assertThat(index.get("index_table").getAsString()).contains("by_status");
    assertThat(orders.run("disable", "by_merchnt").exitCode()).isEqualTo(2);

    // The bare alter only retires an index that the spec lacks.
    tables.install(orders.name, orders.specText(BY_MERCHANT));
    orders.run("status", "--wait", "--timeout=90").orFail();
    assertThat(orders.status().index("by_status").state()).isEqualTo(IndexState.REMOVED);
    assertThat(orders.indexTables()).hasSize(2);

    tables.admin().disableTable(orders.name);
    Output disabled = orders.run("status");
    assertThat(disabled.exitCode()).isEqualTo(1);
    assertThat(disabled.out()).contains("is disabled").containsPattern("by_merchant .* offline");

    tables
        .admin()
        .modifyTable(
            TableDescriptorBuilder.newBuilder(orders.descriptor())
                .setValue("coprocessor$1", "/a.jar|" + Tables.OBSERVER + "|abc|spec=/a.yaml")
                .build());
    assertThat(orders.run("status").out()).contains("malformed", "|abc|", "by_merchant");
  }
}
