package dev.sidekey.stock;

import static org.apache.hadoop.hbase.AcidGuaranteesTestTool.FAMILIES;
import static org.apache.hadoop.hbase.AcidGuaranteesTestTool.NUM_COLS_TO_CHECK;
import static org.apache.hadoop.hbase.AcidGuaranteesTestTool.TABLE_NAME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.admin.Verification;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.AcidGuaranteesTestTool;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.util.ToolRunner;
import org.junit.jupiter.api.Test;

/**
 * HBase's own check that no reader sees part of a write, on a table whose every cell is indexed.
 */
@OnEmbeddedCluster
class AcidGuaranteesIT {
  private static final String OPTIONS =
      "-millis %d -numWriters 4 -numGetters 2 -numScanners 2 -numUniqueRows 3 -crazyFlush";

  @Test
  void readersSeeWholeWrites(Cluster cluster, Tables tables) throws Exception {
    tables.create(TABLE_NAME, Stream.of(FAMILIES).map(ColumnFamilyDescriptorBuilder::of).toList());
    tables.install(TABLE_NAME, Indexes.spec(tables.admin().getDescriptor(TABLE_NAME), "col0"));
    List<Integer> instances = Indexes.instances(tables.awaitReady(TABLE_NAME));

    long millis = 1_000 * Long.getLong("sidekey.acid.seconds", 5);
    int exitCode =
        ToolRunner.run(
            new Configuration(cluster.configuration()),
            new AcidGuaranteesTestTool(),
            OPTIONS.formatted(millis).split(" "));

    assertThat(exitCode).as("the tool's exit code; its reason is in the log").isZero();
    int rows = rows(cluster);
    assertThat(rows).isPositive();
    List<Verification> results = Indexes.verify(cluster.connection(), TABLE_NAME);
    assertThat(results).hasSize(7);
    for (Verification result : results) {
      int perRow = result.index().equals("local_column") ? 1 : NUM_COLS_TO_CHECK;
      assertThat(result.foundDamage()).as("%s", result).isFalse();
      assertThat(result.skippedUncovered()).as("%s", result).isFalse();
      assertThat(result.entries()).as("%s", result).isGreaterThanOrEqualTo((long) rows * perRow);
    }
    assertThat(Indexes.instances(tables.status(TABLE_NAME))).isEqualTo(instances);
    tables.drop(TABLE_NAME);
  }

  private static int rows(Cluster cluster) throws Exception {
    try (var table = cluster.connection().getTable(TABLE_NAME);
        var scanner = table.getScanner(new Scan())) {
      return scanner.next(100).length;
    }
  }
}
