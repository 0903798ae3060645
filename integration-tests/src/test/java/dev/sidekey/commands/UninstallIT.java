package dev.sidekey.commands;

import static dev.sidekey.commands.Orders.BY_MERCHANT;
import static dev.sidekey.commands.Orders.BY_STATUS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.admin.Uninstaller;
import dev.sidekey.format.LedgerLayout;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import dev.sidekey.harness.Turn;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** On a cluster of its own, where nothing else uses Sidekey and files are private by default. */
@OnEmbeddedCluster(settings = "fs.permissions.umask-mode=077")
@Isolated("it restarts the cluster, kills a server and removes the ledger")
@Order(Turn.LAST)
class UninstallIT {
  private static final org.apache.hadoop.fs.Path UPLOADS =
      new org.apache.hadoop.fs.Path("/sidekey");

  private final EmbeddedCluster cluster;
  private final Tables tables;
  private final Admin admin;

  UninstallIT(EmbeddedCluster cluster, Tables tables) {
    this.cluster = cluster;
    this.tables = tables;
    admin = tables.admin();
  }

  @Test
  void leavesNothing(@TempDir Path directory) throws Exception {
    Set<Thread> earlier = Thread.getAllStackTraces().keySet();
    Orders orders = new Orders(cluster, directory);
    Orders dropped = new Orders(cluster, directory);
    // The second alter comes while the first install is under way.
    cluster.sidekey("apply", orders.spec(BY_MERCHANT)).orFail();
    orders.apply(BY_MERCHANT, BY_STATUS);
    dropped.apply(BY_MERCHANT);
    assertThat(cluster.fileSystem().getFileStatus(UPLOADS).getPermission())
        .hasToString("rwxr-xr-x");
    assertThat(uploads())
        .hasSize(4)
        .allMatch(file -> file.getPermission().toString().equals("rw-r--r--"));

    loseAnIndexTableAndAServer(orders);

    admin.disableTable(dropped.name);
    admin.snapshot("kept", dropped.name);
    admin.deleteTable(dropped.name);
    assertThat(dropped.run("uninstall", "--yes").orFail().err()).contains("a snapshot");
    assertThat(dropped.indexTables()).isEmpty();
    assertThat(uploads()).hasSize(4);
    admin.deleteSnapshot("kept");
    dropped.run("uninstall").orFail();
    assertThat(uploads()).hasSize(3);
    try (var ledger = cluster.connection().getTable(LedgerLayout.TABLE)) {
      assertThat(ledger.exists(new Get(LedgerLayout.row(dropped.name)))).isFalse();
    }
    orders.assertAnswersAsAScan("merchant", "m1");

    assertThat(orders.run("uninstall").exitCode()).isEqualTo(1);
    assertThat(orders.status().isReady()).isTrue();
    try (Traffic traffic = new Traffic(cluster.connection(), orders)) {
      interruptAnUninstall(orders);
      assertThat(cluster.sidekeyWithInput("yes\n", "uninstall", orders.name + "").orFail().out())
          .contains("Removed");
      traffic.check();
    }

    assertThat(orders.run("uninstall").orFail().out()).contains("not installed");
    assertThat(orders.descriptor()).isEqualTo(orders.original);
    assertThat(orders.scan("merchant", "m0")).hasSize(Orders.ROWS / 10);
    assertThat(admin.listTableNames()).containsExactly(orders.name);
    assertThat(admin.listNamespaces()).containsExactlyInAnyOrder("default", "hbase");
    assertThat(cluster.fileSystem().exists(UPLOADS)).isFalse();
    Await.await("Sidekey's threads to end")
        .atMost(Duration.ofSeconds(45))
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !earlier.contains(thread))
                    .extracting(Thread::getName)
                    .filteredOn(name -> name.startsWith("sidekey-"))
                    .isEmpty());
  }

  /** The WAL then holds work for a table that is gone. */
  private void loseAnIndexTableAndAServer(Orders orders) throws IOException {
    int lost = orders.status().index("by_merchant").instance();
    orders.put(List.of(Orders.row(Orders.key(2), "m1", "s1", 1)));
    tables.drop(orders.status().index("by_merchant").indexTable());
    var server = tables.locate(orders.name, Bytes.toBytes(Orders.key(2))).getServerName();
    // It flushes nothing. A simulated kill would also leave the server's threads in this JVM.
    cluster.utility().getMiniHBaseCluster().getRegionServer(server).abort("planted");

    Await.await("a new index")
        .ignoreExceptions()
        .until(
            orders::status,
            status -> status.isReady() && status.index("by_merchant").instance() != lost);
    orders.assertAnswersAsAScan("merchant", "m1");
    orders.assertAnswersAsAScan("status", "s1");
  }

  private void interruptAnUninstall(Orders orders) {
    Uninstaller uninstaller =
        new Uninstaller(
            cluster.connection(),
            orders.name,
            step -> {
              if (step.startsWith("Deleting the table")) {
                throw new CancellationException();
              }
            });
    assertThatThrownBy(() -> uninstaller.run(null)).isInstanceOf(CancellationException.class);
  }

  private FileStatus[] uploads() throws IOException {
    return cluster.fileSystem().listStatus(UPLOADS);
  }
}
