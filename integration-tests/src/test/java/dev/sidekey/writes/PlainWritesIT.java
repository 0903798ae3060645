package dev.sidekey.writes;

import static dev.sidekey.writes.BothScopes.put;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Writers that know nothing of the indexes. The tests share a table, but no row or value. */
@OnEmbeddedCluster
final class PlainWritesIT {
  private static final byte[] D = toBytes("d");
  private static final byte[] N = toBytes("n");

  private static BothScopes indexes;
  private static Table table;

  @BeforeAll
  static void create(EmbeddedCluster cluster) throws IOException {
    indexes =
        new BothScopes(
            cluster,
            TableDescriptorBuilder.newBuilder(Tables.uniqueName("plain"))
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of("g"))
                .setColumnFamily(
                    ColumnFamilyDescriptorBuilder.newBuilder(toBytes("v"))
                        .setMaxVersions(3)
                        .build())
                .build(),
            "a: d:a, b: d:b, c: d:c, v: v:v, tag: {family: g}, n: {column: d:n, type: long, stored: binary}",
            Map.of(
                "by_a", "key: [a], include: [c]",
                "by_a_b", "key: [a, b]",
                "by_v_a", "key: [v, a]",
                "by_n", "key: [n]",
                "large", "key: [a], where: n > 50",
                "by_tag", "key: [tag]"));
    table = indexes.table;
  }

  @AfterAll
  static void drop() throws IOException {
    indexes.close();
  }

  @Test
  void everyLoadedRowIsFound(EmbeddedCluster cluster) throws IOException {
    try (BufferedMutator loader = cluster.connection().getBufferedMutator(indexes.name)) {
      for (int i = 0; i < 2_000; i++) {
        loader.mutate(put("loaded" + i, "d:a=city" + i % 7));
      }
    }
    for (int city = 0; city < 7; city++) {
      assertThat(indexes.found("by_a", "a = 'city" + city + "'"))
          .containsExactlyInAnyOrderElementsOf(
              IntStream.iterate(city, i -> i < 2_000, i -> i + 7)
                  .mapToObj(i -> "loaded" + i)
                  .toList());
    }
  }

  @Test
  void fixedAndRunTimeQualifiersAreOverwrittenAndDeleted() throws IOException {
    table.put(put("tagged", "d:a=first", "g:red=1", "g:blue=1"));
    table.put(put("tagged", "d:a=second", "g:red=2", "g:green=1"));
    table.delete(new Delete(toBytes("tagged")).addColumns(toBytes("g"), toBytes("blue")));

    assertThat(indexes.entries("by_a", "tagged")).containsExactly("second");
    assertThat(indexes.entries("by_tag", "tagged")).containsExactly("green", "red");
    assertThat(indexes.found("by_tag", "tag['red'] = '2'")).containsExactly("tagged");
    assertThat(indexes.found("by_tag", "tag['red'] = '1' OR tag = 'blue'")).isEmpty();
  }

  @Test
  void aRowThatIsDeletedAndPutAgainHasOneEntry() throws IOException {
    table.put(put("again", 10, "d:a=again", "d:b=x", "v:v=again"));
    table.delete(new Delete(toBytes("again"), 20));
    table.put(put("again", 30, "d:a=again", "d:b=x", "v:v=again"));

    assertThat(indexes.entries("by_a_b", "again")).hasSize(1);
    assertThat(indexes.entries("by_v_a", "again")).hasSize(1);
    assertThat(indexes.found("by_a_b", "a = 'again' AND b = 'x'")).containsExactly("again");
    assertThat(indexes.found("by_v_a", "v = 'again' AND a = 'again'")).containsExactly("again");
  }

  @Test
  void aDeletedCoveredCellIsAbsent() throws IOException {
    table.put(put("covered", "d:a=covered", "d:c=old"));
    assertThat(indexes.entries("by_a", "covered")).hasSize(1);
    table.delete(new Delete(toBytes("covered")).addColumns(D, toBytes("c")));

    assertThat(indexes.selected("by_a", "a = 'covered' AND c = 'old'", "a")).isEmpty();
    assertThat(indexes.selected("by_a", "a = 'covered' AND c IS NULL", "a"))
        .containsExactly("covered");
  }

  @Test
  void aCompositeKeyFollowsTheWholeRow() throws IOException {
    table.put(put("parts", "d:a=part1"));
    assertThat(indexes.found("by_a_b", "a = 'part1' AND b IS NULL")).containsExactly("parts");

    table.put(put("parts", "d:b=x"));
    assertThat(indexes.entries("by_a_b", "parts")).containsExactly("part1");
    assertThat(indexes.found("by_a_b", "a = 'part1' AND b = 'x'")).containsExactly("parts");

    table.put(put("parts", "d:a=part2"));
    assertThat(indexes.entries("by_a_b", "parts")).containsExactly("part2");
    assertThat(indexes.found("by_a_b", "a = 'part2' AND b = 'x'")).containsExactly("parts");
    assertThat(indexes.found("by_a_b", "a = 'part1'")).isEmpty();
  }

  @Test
  void incrementsAndAppendsAreFoundUnderTheirResults() throws IOException {
    byte[] row = toBytes("delta");
    table.put(put("delta", "d:a=delta").addColumn(D, N, toBytes(5L)));
    table.incrementColumnValue(row, D, N, 3);
    table.append(new Append(row).addColumn(D, toBytes("a"), toBytes("+")));

    assertThat(indexes.entries("by_n", "delta")).hasSize(1);
    assertThat(indexes.entries("by_a", "delta")).containsExactly("delta+");
    assertThat(indexes.found("by_n", "n = 8")).containsExactly("delta");
    assertThat(indexes.found("by_n", "n IN (3, 5)")).isEmpty();
  }

  @Test
  void aRowLeavesAPartialIndexAndReturns() throws IOException {
    byte[] row = toBytes("partial");
    table.put(put("partial", "d:a=partial").addColumn(D, N, toBytes(60L)));
    assertThat(indexes.entries("large", "partial")).containsExactly("partial");

    table.checkAndMutate(
        CheckAndMutate.newBuilder(row)
            .ifEquals(D, N, toBytes(60L))
            .build(new Put(row).addColumn(D, N, toBytes(40L))));
    assertThat(indexes.entries("large", "partial")).isEmpty();

    table.incrementColumnValue(row, D, N, 20);
    assertThat(indexes.found("large", "a = 'partial' AND n > 50")).containsExactly("partial");
  }

  @Test
  void theNewestTimestampWinsInAnyOrderOfWriting() throws IOException {
    table.put(put("late", 200, "d:a=late new").addColumn(D, toBytes("b"), 50, toBytes("old")));
    table.put(put("late", 100, "d:a=late old", "d:b=new"));

    assertThat(indexes.entries("by_a_b", "late")).containsExactly("late new");
    assertThat(indexes.found("by_a_b", "a = 'late new' AND b = 'new'")).containsExactly("late");
    assertThat(indexes.found("by_a_b", "a = 'late old'")).isEmpty();
  }

  @Test
  void theLastValueWinsWhenOnePutHasAColumnTwice() throws IOException {
    table.put(put("twice", "d:a=twice 1", "d:a=twice 2"));

    assertThat(indexes.entries("by_a", "twice")).containsExactly("twice 2");
  }

  @Test
  void deletingTheNewestVersionUncoversTheOneBefore() throws IOException {
    table.put(put("versions", 1, "v:v=x"));
    table.put(put("versions", 2, "v:v=y"));
    table.delete(new Delete(toBytes("versions")).addColumn(toBytes("v"), toBytes("v")));

    assertThat(indexes.entries("by_v_a", "versions")).containsExactly("x");
    assertThat(indexes.found("by_v_a", "v = 'x'")).containsExactly("versions");
    assertThat(indexes.found("by_v_a", "v = 'y'")).isEmpty();
  }

  @Test
  void anAppendThatCreatesACellKeepsItsTtl() throws IOException {
    table.put(put("appended", "d:a=appended"));
    table.append(
        new Append(toBytes("appended")).addColumn(D, toBytes("c"), toBytes("x")).setTTL(1));
    Get get = new Get(toBytes("appended"));
    Await.until("the cell to expire", () -> table.get(get).size() == 1);

    assertThat(indexes.entries("by_a", "appended")).hasSize(1);
    assertThat(indexes.selected("by_a", "a = 'appended'", "c")).singleElement().isNull();
  }

  @Test
  void anOverwrittenValueIsFoundWhenHBaseLetsItShowAgain() throws IOException {
    long now = System.currentTimeMillis();
    table.put(put("uncovered", now, "d:a=uncovered 1"));
    indexes.region(indexes.name).flush(true);
    table.put(put("uncovered", now, "d:a=uncovered 2"));
    table.put(put("uncovered", now + 1, "d:a=uncovered 3").setTTL(2_000));
    // Drops the second value as a surplus version, unless the third has already expired.
    indexes.region(indexes.name).flush(true);
    Get get = new Get(toBytes("uncovered"));
    Await.until("the third to expire", () -> table.get(get).rawCells()[0].getTimestamp() == now);

    String shown = Bytes.toString(table.get(get).value());
    assertThat(indexes.found("by_a", "a = '" + shown + "'")).containsExactly("uncovered");
  }

  @Test
  void aTtlIsWrittenAboveTwoTombstonesOfOneTimestamp() throws IOException {
    table.delete(new Delete(toBytes("stuck")).addFamily(D, 5).addColumns(D, new byte[0], 5));
    indexes.region(indexes.name).flush(true);
    table.put(put("stuck", "d:a=stuck").setTTL(Long.MAX_VALUE / 2));
    table.put(put("stuck", "d:c=x"));

    assertThat(indexes.selected("by_a", "a = 'stuck'", "c")).containsExactly("x");
  }

  @Test
  void overlappingBatchesLeaveOneEntryForEachRow(EmbeddedCluster cluster) throws Exception {
    List<Callable<Void>> writers = new ArrayList<>();
    for (int writer = 0; writer < 8; writer++) {
      Random random = new Random(writer);
      writers.add(
          () -> {
            try (Table own = cluster.connection().getTable(indexes.name)) {
              for (int batch = 0; batch < 25; batch++) {
                own.put(
                    random
                        .ints(20, 0, 50)
                        .mapToObj(
                            row ->
                                put(
                                    "racing" + row,
                                    "d:a=race" + random.nextInt(9),
                                    "d:c=" + random.nextInt()))
                        .toList());
              }
            }
            return null;
          });
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Void> writer : threads.invokeAll(writers)) {
        writer.get();
      }
    } finally {
      threads.shutdown();
    }

    List<String> keys = new ArrayList<>();
    List<String> covered = new ArrayList<>();
    for (int row = 0; row < 50; row++) {
      Result stored = table.get(new Get(toBytes("racing" + row)));
      keys.add("racing" + row + Bytes.toString(stored.getValue(D, toBytes("a"))));
      covered.add(Bytes.toString(stored.getValue(D, toBytes("c"))));
    }
    for (String index : List.of("by_a", BothScopes.LOCAL + "by_a")) {
      assertThat(indexes.keys(index))
          .map(key -> Bytes.toString(key.row()) + Bytes.toString(key.value(0)))
          .filteredOn(key -> key.startsWith("racing"))
          .containsExactlyInAnyOrderElementsOf(keys);
    }
    assertThat(indexes.selected("by_a", "a LIKE 'race%'", "c"))
        .containsExactlyInAnyOrderElementsOf(covered);
  }
}
