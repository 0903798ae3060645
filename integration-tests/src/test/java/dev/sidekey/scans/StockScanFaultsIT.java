package dev.sidekey.scans;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.harness.Await;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.ColumnValueFilter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Scans that two tables with the same cells and no Sidekey answer differently. {@link
 * SameAsUnindexedIT} has to leave them out, so here an index is held to the right answer instead.
 */
@OnEmbeddedCluster
class StockScanFaultsIT {
  private static final int ROWS = 200;
  private static final int SMALL_BLOCKS = 1024;
  private static final int LARGE_BLOCKS = 65_536;
  private static final byte[] D = toBytes("d");
  private static final byte[] E = toBytes("e");
  private static final byte[] VALUE = toBytes("value");
  private static final byte[] X = toBytes("x");
  private static final String SPEC =
      """
      table: %s
      fields:
        value: d:value
      indexes:
        by_value: {key: [value], scope: local}
      """;

  private final Cluster cluster;
  private final Tables tables;
  private final List<TableName> created = new ArrayList<>();

  StockScanFaultsIT(Cluster cluster, Tables tables) {
    this.cluster = cluster;
    this.tables = tables;
  }

  @AfterEach
  void drop() throws IOException {
    for (TableName name : created) {
      tables.drop(name);
    }
  }

  /** Four blocks into a family, HBase ends a reply to switch to streaming. */
  @Test
  void aReplyThatEndsInAFamilyLoadedOnDemandLosesTheNextRow() throws Exception {
    TableName small = create(SMALL_BLOCKS);
    TableName large = create(LARGE_BLOCKS);
    for (TableName name : created) {
      write(name, row -> new Put(row).addColumn(D, VALUE, 1, X).addColumn(E, X, 1, new byte[200]));
    }
    List<String> all = read(large, scan());
    assertThat(all).hasSize(ROWS);
    assertThat(read(small, scan())).hasSize(ROWS - 1);
    assertThat(read(small, scan().setReadType(Scan.ReadType.PREAD))).isEqualTo(all);
    assertThat(read(small, scan().setLoadColumnFamiliesOnDemand(false))).isEqualTo(all);

    assertThat(readThroughIndex(small)).isEqualTo(all);
    // A batch cannot be kept from such a cut, so it is left as HBase has it.
    long spedUp = Reads.spedUp(small, "by_value");
    assertThat(read(small, scan().setBatch(2))).hasSize(ROWS - 1);
    assertThat(Reads.spedUp(small, "by_value")).isEqualTo(spedUp);
  }

  /** Inside a block, HBase steps over the rest of that column, and so over the tombstone. */
  @Test
  void aCellOfTheEmptyQualifierHidesAnOlderTombstoneOfItsFamily() throws Exception {
    TableName flushed = create(SMALL_BLOCKS);
    TableName unflushed = create(SMALL_BLOCKS);
    for (TableName name : created) {
      write(name, row -> new Put(row).addColumn(D, VALUE, 1, X));
      tables.flush(name);
      write(name, row -> new Delete(row, 2));
      write(name, row -> new Put(row).addColumn(D, new byte[0], 3, X));
    }
    tables.flush(flushed);
    assertThat(read(unflushed, scan())).isEmpty();
    assertThat(read(flushed, scan())).isNotEmpty();

    assertThat(readThroughIndex(flushed)).isEmpty();
  }

  private TableName create(int blockSize) throws IOException {
    TableName name =
        tables.create(
            Tables.uniqueName("stock"),
            Stream.of(D, E)
                .map(it -> ColumnFamilyDescriptorBuilder.newBuilder(it).setBlocksize(blockSize))
                .map(ColumnFamilyDescriptorBuilder::build)
                .toList());
    created.add(name);
    return name;
  }

  private void write(TableName name, Function<byte[], Mutation> write) throws Exception {
    try (Table table = cluster.connection().getTable(name)) {
      table.batch(
          IntStream.range(0, ROWS).mapToObj(i -> write.apply(toBytes("r" + i))).toList(),
          new Object[ROWS]);
    }
  }

  private static Scan scan() {
    return new Scan().setFilter(new ColumnValueFilter(D, VALUE, CompareOperator.EQUAL, X));
  }

  private List<String> read(TableName name, Scan scan) throws IOException {
    try (Table table = cluster.connection().getTable(name);
        var results = table.getScanner(scan)) {
      return Reads.lines(results, false);
    }
  }

  private List<String> readThroughIndex(TableName name) throws IOException {
    tables.install(name, SPEC.formatted(name));
    tables.awaitReady(name);
    Await.until(
        "a scan to use the index",
        () -> {
          read(name, scan());
          return Reads.spedUp(name, "by_value") > 0;
        });
    return read(name, scan());
  }
}
