package dev.sidekey.writes;

import static dev.sidekey.writes.BothScopes.LOCAL;
import static dev.sidekey.writes.BothScopes.put;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Query;
import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.client.admin.TableStatus;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Test;

/** A table grows by HBase's stock split policy, under constant writes and queries. */
@OnEmbeddedCluster
final class AutomaticSplitsIT {
  private static final int REGIONS = Integer.getInteger("splits.regions", 16);
  private static final int BATCH = 50;
  private static final int GROUPS = 37;

  /** So many that the index outgrows the data. */
  private static final String ITEMS = "d:items=a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t,";

  private final AtomicInteger acknowledged = new AtomicInteger();
  private volatile boolean stopped;
  private int queries;

  @Test
  void noAnswerIsWrongAndNoRegionIsEmpty(EmbeddedCluster cluster, Tables tables) throws Exception {
    try (BothScopes indexes =
        new BothScopes(
            cluster,
            smallRegions(),
            "group: d:group, number: d:number, items: {column: d:items, split: ','}",
            Map.of("by_group", "key: [group], include: [number]", "by_item", "key: [items]"))) {
      TableStatus before = tables.status(indexes.name);
      FutureTask<?> writer = new FutureTask<>(() -> write(indexes));
      new Thread(writer).start();
      try {
        Await.await(REGIONS + " regions")
            .atMost(Await.PATIENCE.multipliedBy(Math.max(1, REGIONS / 16)))
            .until(
                () -> {
                  checkGroup(indexes, queries++ % GROUPS);
                  return writer.isDone() || tables.regions(indexes.name).size() >= REGIONS;
                });
      } finally {
        stopped = true;
        writer.get();
      }
      checkAtRest(indexes, tables, before);
    }
  }

  private void checkAtRest(BothScopes indexes, Tables tables, TableStatus before)
      throws IOException {
    int rows = acknowledged.get();
    assertThat(indexes.found("by_item", "items = 'new'")).hasSize(rows / 2);
    assertThat(indexes.found("by_item", "items = 'rewritten'")).hasSize(rows / 2);
    TableStatus after = tables.awaitReady(indexes.name);
    List<RegionInfo> regions = tables.regions(indexes.name);
    long indexBytes = after.index(LOCAL + "by_item").sizeBytes();
    System.out.printf(
        "%d regions, %d rows, %d rounds of queries; %d bytes of data, %d of local indexes%n",
        regions.size(), rows, queries, after.dataBytes(), indexBytes);
    assertThat(indexBytes).isGreaterThan(after.dataBytes());
    assertThat(after.indexes())
        .map(IndexStatus::instance)
        .isEqualTo(before.indexes().stream().map(IndexStatus::instance).toList());
    for (RegionInfo region : regions) {
      Scan scan = new Scan().withStartRow(region.getStartKey()).withStopRow(region.getEndKey());
      try (ResultScanner scanner = indexes.table.getScanner(scan.setLimit(1))) {
        assertThat(scanner.next()).as("a row in %s", region).isNotNull();
      }
    }
  }

  /** Adds rows, and changes the entries of the older half. */
  private Void write(BothScopes indexes) throws IOException {
    while (!stopped) {
      int from = acknowledged.get();
      List<Put> puts = new ArrayList<>();
      for (int i = from; i < from + BATCH; i++) {
        puts.add(put(row(i), 1, "d:group=" + i % GROUPS, "d:number=" + i, ITEMS + "new"));
      }
      for (int i = from / 2; i < (from + BATCH) / 2; i++) {
        puts.add(put(row(i), 2, ITEMS + "rewritten"));
      }
      indexes.table.put(puts);
      acknowledged.addAndGet(BATCH);
    }
    return null;
  }

  private void checkGroup(BothScopes indexes, int group) throws IOException {
    for (String index : List.of("by_group", LOCAL + "by_group")) {
      int surely = acknowledged.get();
      Query query = Query.where("group = ?", "" + group).select("number").useIndex(index);
      List<Integer> answer = indexes.ask(query, row -> Integer.valueOf(row.getString("number")));
      assertThat(answer).as(index).doesNotHaveDuplicates();
      assertThat(members(group, acknowledged.get() + BATCH)).as(index).containsAll(answer);
      assertThat(members(group, surely)).as(index).isSubsetOf(answer);
    }
  }

  private static List<Integer> members(int group, int rows) {
    return IntStream.iterate(group, i -> i < rows, i -> i + GROUPS).boxed().toList();
  }

  private static String row(int number) {
    return "%08x".formatted(Integer.reverse(number));
  }

  private static TableDescriptor smallRegions() {
    return TableDescriptorBuilder.newBuilder(Tables.uniqueName("splitting"))
        .setValue("hbase.table.sanity.checks", "false")
        .setValue("hbase.hregion.memstore.block.multiplier", "16")
        .setMemStoreFlushSize(256 << 10)
        .setMaxFileSize(128 << 10)
        .setColumnFamily(
            ColumnFamilyDescriptorBuilder.newBuilder(toBytes("d")).setBlocksize(2048).build())
        .build();
  }
}
