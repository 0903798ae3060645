package dev.sidekey.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

@OnEmbeddedCluster
class HeavyBatchIT {
  private static final int ROWS = 12;

  @Test
  void aSmallBatchWithVeryManyEntriesIsTakenInParts(EmbeddedCluster cluster, Tables tables)
      throws Exception {
    TableName name = tables.create("heavy", "d");
    tables.install(
        name,
        """
        table: %s
        fields:
          item: {column: "d:items", split: ","}
          note: d:note
        indexes:
          by_item: {key: [item], include: [note], scope: local}
        """
            .formatted(name));
    tables.awaitReady(name);
    String items =
        IntStream.range(0, 400).mapToObj(Integer::toString).collect(Collectors.joining(","));
    List<Put> puts = new ArrayList<>();
    for (int row = 0; row < ROWS; row++) {
      // Each of the row's entries carries the note: 8 MB a row.
      puts.add(
          new Put(Shop.row(row))
              .addColumn(Shop.D, Bytes.toBytes("items"), Bytes.toBytes(items))
              .addColumn(Shop.D, Bytes.toBytes("note"), Bytes.toBytes("n".repeat(20_000))));
    }
    HRegion region = cluster.utility().getMiniHBaseCluster().getRegions(name).get(0);
    long received = region.getWriteRequestsCount();

    try (Table table = cluster.connection().getTable(name);
        IndexedTable indexed = IndexedTable.open(cluster.connection(), name)) {
      table.put(puts);
      assertThat(region.getWriteRequestsCount() - received)
          .as("some rows were sent twice")
          .isGreaterThan(ROWS + 1);
      assertThat(indexed.count(Query.where("item = '399'"))).isEqualTo(ROWS);
    }
    tables.drop(name);
  }

  @Test
  void aRowThatGrewPastTheLimitCellByCellIsGoneWhenDeleted(EmbeddedCluster cluster, Tables tables)
      throws Exception {
    TableName name = tables.create("grown", "d", "t");
    tables.install(
        name,
        """
        table: %s
        fields:
          tag: {family: t}
          note: d:note
        indexes:
          by_tag: {key: [tag], include: [note], scope: local}
        """
            .formatted(name));
    tables.awaitReady(name);
    Query tagged = Query.where("tag = 't7'").select("note");
    try (Table table = cluster.connection().getTable(name);
        IndexedTable indexed = IndexedTable.open(cluster.connection(), name)) {
      table.put(
          new Put(Shop.row(0))
              .addColumn(Shop.D, Bytes.toBytes("note"), Bytes.toBytes("n".repeat(60_000))));
      // Each write has 12 MB of entries; the row then has 36 MB.
      for (int tag = 0; tag < 600; ) {
        Put put = new Put(Shop.row(0));
        for (int end = tag + 200; tag < end; tag++) {
          put.addColumn(Bytes.toBytes("t"), Bytes.toBytes("t" + tag), new byte[0]);
        }
        table.put(put);
      }
      assertThat(indexed.count(tagged)).isOne();
      table.delete(new Delete(Shop.row(0)));
      assertThat(indexed.count(tagged)).isZero();
    }
    tables.drop(name);
  }
}
