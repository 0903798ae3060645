package dev.sidekey.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.mapreduce.RowCounter;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

@OnProcessCluster
class ProcessClusterIT {

  @Test
  void rowsSurviveKillsAndRestarts(ProcessCluster cluster, Tables tables) throws Exception {
    TableName table = tables.create("packages", List.of("d"), "m");
    DataFile packages = DataFile.packages();
    packages.load(cluster.connection(), table, "d");

    ServerName victim = tables.locate(table, Bytes.toBytes("a")).getServerName();
    int server = cluster.serverNumber(victim);
    cluster.pause(server);
    cluster.resume(server);
    cluster.kill(server);
    assertThat(cluster.isAlive(server)).isFalse();
    cluster.start(server);
    assertThat(cluster.serverName(server)).isNotEqualTo(victim);
    cluster.restartMaster();
    tables.awaitOnline(table);
    cluster.restart();

    assertThat(cluster.tool(RowCounter.class, table.getNameAsString()).orFail().err())
        .contains("ROWS=" + packages.size());
    cluster.checkNoneCrashed();
    tables.drop(table);
  }

  @Test
  void serversHaveNothingOfSidekey() {
    assertThat(Build.serverClasspath())
        .isNotEmpty()
        .allSatisfy(
            jar ->
                assertThat(jar.getFileName().toString())
                    .endsWith(".jar")
                    .doesNotContain("sidekey", "javalite", "snakeyaml-engine", "jsqlparser"));
  }
}
