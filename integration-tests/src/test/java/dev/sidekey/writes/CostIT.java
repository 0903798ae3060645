package dev.sidekey.writes;

import static dev.sidekey.writes.BothScopes.put;
import static java.util.stream.Collectors.joining;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.entry.Entries;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.Format;
import dev.sidekey.format.IndexTableLayout;
import dev.sidekey.format.ParsedKey;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What wide rows and expired rows cost, in blocks, cells and bytes. */
@OnEmbeddedCluster
final class CostIT {
  private static final int TTL_SECONDS = 3600;

  private record Work(long blocksRead, long bytesWritten, long indexCells) {}

  private static BothScopes indexes;

  @BeforeAll
  static void create(EmbeddedCluster cluster) throws IOException {
    indexes =
        new BothScopes(
            cluster,
            TableDescriptorBuilder.newBuilder(Tables.uniqueName("cost"))
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
                .setColumnFamily(
                    ColumnFamilyDescriptorBuilder.newBuilder(toBytes("g"))
                        .setBlocksize(1024)
                        .setBlockCacheEnabled(false)
                        .build())
                .build(),
            "list: {column: d:list, split: ','}, tag: {family: g, values: true}",
            Map.of("by_item", "key: [list]", "by_tag", "key: [tag]"));
  }

  @AfterAll
  static void drop() throws IOException {
    indexes.close();
  }

  @Test
  void aRowPastTheLimitIsWrittenAndFound() throws IOException {
    indexes.table.put(List.of(put("huge", "d:list=gone,7"), put("small", "d:list=7")));
    String items =
        IntStream.rangeClosed(0, Entries.MAX_PER_ROW)
            .mapToObj(Integer::toString)
            .collect(joining(","));
    indexes.table.put(put("huge", "d:list=" + items));

    assertThat(indexes.keys("by_item")).hasSize(2).anyMatch(ParsedKey::isRecheck);
    assertThat(indexes.found("by_item", "list = '7'")).containsExactlyInAnyOrder("huge", "small");
    assertThat(indexes.found("by_item", "list LIKE '9999%'")).containsExactly("huge");
    assertThat(indexes.found("by_item", "list = 'gone'")).isEmpty();

    indexes.table.put(put("huge", "d:list=back"));
    assertThat(indexes.found("by_item", "list = 'back'")).containsExactly("huge");
    assertThat(indexes.found("by_item", "list = '7'")).containsExactly("small");
  }

  @Test
  void oneChangedTagCostsAboutTheSameInARowOfTenThousand(Tables tables) throws IOException {
    Work narrow = changeOneTag(tables, "thin", 10);
    Work wide = changeOneTag(tables, "wide", 10_000);
    System.out.println("One tag of 10: " + narrow + "; of 10,000: " + wide);

    // The wide row has some 400 blocks. A seek reads the row's first, the tag's and the last.
    assertThat(narrow.blocksRead).isPositive();
    assertThat(wide.blocksRead).isLessThanOrEqualTo(narrow.blocksRead + 6);
    assertThat(wide.bytesWritten).isPositive().isLessThanOrEqualTo(2 * narrow.bytesWritten);
    assertThat(wide.indexCells).isEqualTo(narrow.indexCells).isEqualTo(2);
    assertThat(indexes.found("by_tag", "tag['t15000'] = 'changed'")).containsExactly("wide");
  }

  @Test
  void expiredRowsEntriesLeaveTheDiskAtCompaction(EmbeddedCluster cluster, Tables tables)
      throws IOException {
    try (BothScopes expiring =
        new BothScopes(
            cluster,
            TableDescriptorBuilder.newBuilder(Tables.uniqueName("expiring"))
                .setColumnFamily(
                    ColumnFamilyDescriptorBuilder.newBuilder(toBytes("d"))
                        .setTimeToLive(TTL_SECONDS)
                        .build())
                .build(),
            "a: d:a, c: d:c",
            Map.of("by_a", "key: [a], include: [c]"))) {
      HRegion data = expiring.region(expiring.name);
      HRegion index = expiring.region(tables.indexTable(expiring.name, "by_a"));
      // Entries outlive their cells by the clock skew. These have ten seconds of it left.
      long expiry = System.currentTimeMillis() - Format.CLOCK_SKEW_MILLIS + 10_000;
      List<Put> puts = new ArrayList<>();
      for (int i = 0; i < 100; i++) {
        puts.add(put("family" + i, expiry - TTL_SECONDS * 1000L, "d:a=x", "d:c=y"));
        puts.add(put("cell" + i, expiry - 1, "d:a=x", "d:c=y").setTTL(1));
      }
      puts.add(put("live", "d:a=x", "d:c=y"));
      expiring.table.put(puts);
      tables.awaitDrained(expiring.name);
      data.flush(true);
      index.flush(true);
      assertThat(cellsOnDisk(index, IndexTableLayout.FAMILY)).isEqualTo(2 * puts.size());
      assertThat(cellsOnDisk(data, AnchorLayout.FAMILY)).isGreaterThan(puts.size());

      Await.await("only the live row's entries to be left")
          .pollInterval(Duration.ofSeconds(1))
          .untilAsserted(
              () -> {
                data.compact(true);
                index.compact(true);
                assertThat(cellsOnDisk(index, IndexTableLayout.FAMILY))
                    .as("entry and confirmation")
                    .isEqualTo(2);
                assertThat(cellsOnDisk(data, AnchorLayout.FAMILY))
                    .as("entry, marker and cursor")
                    .isBetween(1L, 3L);
              });
      assertThat(expiring.found("by_a", "a = 'x'")).containsExactly("live");
    }
  }

  private static long cellsOnDisk(HRegion region, byte[] family) {
    return region.getStore(family).getStorefiles().stream()
        .mapToLong(file -> file.getReader().getEntries())
        .sum();
  }

  private static long cellsInMemory(HRegion index) {
    return index.getStore(IndexTableLayout.FAMILY).getMemStoreSize().getCellsCount();
  }

  private static Work changeOneTag(Tables tables, String row, int tags) throws IOException {
    HRegion data = indexes.region(indexes.name);
    HRegion index = indexes.region(tables.indexTable(indexes.name, "by_tag"));
    indexes.table.put(
        put(
            row,
            IntStream.range(10_000, 10_000 + tags)
                .mapToObj(i -> "g:t" + i + "=v")
                .toArray(String[]::new)));
    data.flush(true);
    data.compact(true);
    List<Work> tries = new ArrayList<>();
    for (int i = 0; i < Math.min(tags / 2, 25); i++) {
      long indexCells = cellsInMemory(index);
      long bytes = data.getMemStoreDataSize();
      long blocks = HFile.DATABLOCK_READ_COUNT.sum();

      indexes.table.put(put(row, "g:t" + (10_000 + tags / 2 + i) + "=changed"));

      blocks = HFile.DATABLOCK_READ_COUNT.sum() - blocks;
      bytes = data.getMemStoreDataSize() - bytes;
      tables.awaitDrained(indexes.name);
      tries.add(new Work(blocks, bytes, cellsInMemory(index) - indexCells));
    }
    // The count of blocks is the whole JVM's, so other tests can only add to it.
    return Collections.min(tries, Comparator.comparing(Work::blocksRead));
  }
}
