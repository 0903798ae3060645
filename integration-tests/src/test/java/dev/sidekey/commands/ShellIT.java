package dev.sidekey.commands;

import static dev.sidekey.commands.Orders.BY_MERCHANT;
import static dev.sidekey.commands.Orders.BY_STATUS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.harness.Build;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The real HBase shell. It is slow to start, so one session does everything. */
@OnEmbeddedCluster
@Isolated("uninstall keeps its files if another test takes a snapshot meanwhile")
class ShellIT {
  private static final String ODD = "it's \"#{raise}\" [1]";

  @Test
  void runsAPlanAndThenSidekeysCommands(Cluster cluster, Tables tables, @TempDir Path directory)
      throws IOException {
    Orders orders = new Orders(cluster, directory);
    String text = orders.specText(BY_MERCHANT, BY_STATUS) + "# \\ é " + ODD + "\n";
    String spec = orders.file(text);
    String jar = "--jar=" + Files.copy(Build.coprocessorJar(), directory.resolve(ODD + ".jar"));
    String dir = "--dir=/é " + ODD;
    String plan = cluster.sidekey("plan", spec, "--shell", jar, dir).orFail().out();
    assertThat(orders.descriptor()).isEqualTo(orders.original);

    String session =
        """
        load '%s'
        table = '%s'
        indexes = Java::DevSidekeyClientAdmin::IndexAdmin.new(@shell.admin.instance_variable_get(:@connection))
        wait = lambda { indexes.awaitReady(org.apache.hadoop.hbase.TableName.valueOf(table), java.time.Duration.ofSeconds(90)); nil }
        wait.call
        """
            .formatted(Build.file("deploy/shell/sidekey.rb"), orders.name);
    String commands =
        """
        wait.call
        sidekey_query table, "merchant = 'm7'", 'SELECT' => ['status', 'amount'], LIMIT => 2
        sidekey_query table, "status = 's1'", :count => true
        sidekey_disable table, 'by_status'
        sidekey_list table
        sidekey_enable table, 'by_status'
        wait.call
        sidekey_list
        help 'sidekey'
        begin; sidekey_query table, "marchant = 'm7'"; rescue => e; puts "refused: #{e.message}"; end
        """;
    String output = cluster.shell(plan + session + plan + commands);

    assertThat(output)
        .containsPattern("ROW_KEY +status +amount\nr00007 +s1 +7\nr00017 +s2 +17\n")
        .contains("\n200\n", "Command: sidekey_disable")
        .containsPattern("(?s)by_status +local +disabled.*by_status +local +ready")
        .containsPattern("refused: condition.*merchant");
    assertThat(orders.status().spec().text()).isEqualTo(text);
    assertThat(orders.status().specPath()).contains("/é " + ODD + "/");
    assertThat(cluster.sidekey("plan", spec, jar, dir).orFail().out())
        .contains("nothing to change");
    orders.assertAnswersAsAScan("status", "s1");

    TableName copy = tables.create("copy", "d");
    tables.admin().disableTable(copy);
    tables.admin().modifyTable(TableDescriptorBuilder.copy(copy, orders.descriptor()));
    assertThat(orders.run("uninstall", "--yes").orFail().err())
        .containsPattern("Keeping .*yaml, which another table names");
    assertThat(orders.descriptor()).isEqualTo(orders.original);
    assertThat(cluster.fileSystem().listStatus(new org.apache.hadoop.fs.Path("/é " + ODD)))
        .hasSize(2);
    tables.drop(copy);
    orders.run("uninstall", dir).orFail();
    assertThat(cluster.fileSystem().listStatus(new org.apache.hadoop.fs.Path("/é " + ODD)))
        .isEmpty();
  }
}
