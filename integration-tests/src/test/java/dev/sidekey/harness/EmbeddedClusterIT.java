package dev.sidekey.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

@OnEmbeddedCluster
class EmbeddedClusterIT {

  @Test
  void rowsSurviveEveryReshaping(EmbeddedCluster cluster, Tables tables) throws Exception {
    TableName table = tables.create("packages", List.of("d"), "m");
    DataFile packages = DataFile.packages();
    packages.load(cluster.connection(), table, "d");

    tables.split(table, "g");
    tables.split(table, "libc"); // A daughter that may still have references.
    tables.merge(table, "m");
    tables.merge(table, "libc"); // A region whose parents are still listed.
    assertThat(tables.regions(table))
        .extracting(region -> Bytes.toString(region.getStartKey()))
        .containsExactly("", "g");

    byte[] row = Bytes.toBytes("x");
    ServerName before = tables.locate(table, row).getServerName();
    tables.move(table, row);
    assertThat(tables.locate(table, row).getServerName()).isNotEqualTo(before);

    packages.load(cluster.connection(), table, "d");
    tables.flush(table);
    tables.majorCompact(table);
    for (HRegion region : cluster.utility().getMiniHBaseCluster().getRegions(table)) {
      assertThat(region.getMemStoreDataSize()).isZero();
      assertThat(region.getStore(Bytes.toBytes("d")).getStorefilesCount()).isOne();
    }
    assertThat(cluster.utility().countRows(table)).isEqualTo(packages.size());

    tables.drop(table);
    assertThat(tables.admin().tableExists(table)).isFalse();
  }

  @Test
  void theObserverIsOnlyInTheJarOnHdfs(Cluster cluster) throws Exception {
    assertThatThrownBy(() -> Class.forName(Tables.OBSERVER))
        .isInstanceOf(ClassNotFoundException.class);
    assertThat(cluster.coprocessorJar()).startsWith("hdfs://").isEqualTo(cluster.coprocessorJar());
    assertThat(cluster.fileSystem().getFileStatus(new Path(cluster.coprocessorJar())).getLen())
        .isEqualTo(Build.coprocessorJar().toFile().length());
  }

  @Test
  void theShellStopsAtAnError(Cluster cluster, Tables tables) throws Exception {
    TableName table = tables.create("shell", "d");
    String script = "put '%s', 'r', 'd:q', 'hello'\nscan '%1$s'\nscan 'absent'".formatted(table);
    assertThatThrownBy(() -> cluster.shell(script))
        .hasMessageContaining("value=hello")
        .hasMessageContaining("absent");
    tables.drop(table);
  }
}
