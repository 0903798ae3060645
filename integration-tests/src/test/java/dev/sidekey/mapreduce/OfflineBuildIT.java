package dev.sidekey.mapreduce;

import static dev.sidekey.mapreduce.Shop.ALL;
import static dev.sidekey.mapreduce.Shop.CITY;
import static dev.sidekey.mapreduce.Shop.D;
import static dev.sidekey.mapreduce.Shop.PRICE;
import static dev.sidekey.mapreduce.Shop.TAG;
import static dev.sidekey.mapreduce.Shop.row;
import static java.util.stream.Collectors.joining;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.cli.Main;
import dev.sidekey.client.Query;
import dev.sidekey.client.QueryException;
import dev.sidekey.client.admin.IndexState;
import dev.sidekey.entry.Entries;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.Build;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Output;
import dev.sidekey.harness.SideBySide;
import dev.sidekey.harness.Tables;
import dev.sidekey.harness.Turn;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

@OnEmbeddedCluster
@Order(Turn.FIRST)
class OfflineBuildIT {
  private static final String BY_CITY = "by_city: {key: [city], include: [price], buckets: 2}";

  private static final Map<String, String[]> INDEXES =
      Map.of(
          "untidy", new String[] {"mixed: {key: [city, tag], include: [price]}"},
          "busy", new String[] {BY_CITY},
          "manual",
              new String[] {
                "by_city: {key: [city], include: [price], writes: manual}",
                "by_label: {key: [labels], writes: manual}"
              },
          "unfinished", new String[] {BY_CITY, "by_price: {key: [price], scope: local}"});
  private static final Map<String, Shop> SHOPS = new ConcurrentHashMap<>();

  private final EmbeddedCluster cluster;
  private final Tables tables;

  OfflineBuildIT(EmbeddedCluster cluster, Tables tables) {
    this.cluster = cluster;
    this.tables = tables;
  }

  @BeforeAll
  static void install(EmbeddedCluster cluster) throws Exception {
    SideBySide.forEach(
        INDEXES.keySet(),
        name -> {
          Shop shop = new Shop(cluster);
          SHOPS.put(name, shop);
          if (name.equals("untidy")) {
            makeUntidy(shop, new Tables(cluster));
          }
          shop.install(INDEXES.get(name));
        });
  }

  @AfterAll
  static void drop() throws Exception {
    SideBySide.forEach(SHOPS.values(), Shop::close);
  }

  private static void makeUntidy(Shop shop, Tables tables) throws Exception {
    long now = System.currentTimeMillis();
    shop.churn(600);
    shop.write(
        List.of(
            shop.put(7).addColumn(TAG, toBytes("long"), toBytes("x".repeat(5_000))),
            new Put(toBytes("a")).addColumn(D, CITY, new byte[] {-1}),
            new Delete(toBytes("masked")).addFamily(D, now),
            new Put(toBytes("z")).addColumn(D, CITY, now, toBytes("under"))));
    tables.flush(shop.table);
    shop.churn(600);
    shop.write(
        List.of(
            new Put(toBytes("masked")).addColumn(D, CITY, now - 1, toBytes("shows when purged")),
            new Put(toBytes("z")).addColumn(D, CITY, now, toBytes("over")).setTTL(3_600_000)));
  }

  @Test
  void givesTheEntriesOfTheOnlineBuild() throws Exception {
    Shop shop = SHOPS.get("untidy");
    Output output = shop.rebuildAndCompare("mixed");

    assertThat(output.err()).contains("in this process", "cell TTLs");
    assertThat(shop.entries("mixed").keySet()).anyMatch(key -> key.contains("under"));
    assertThat(shop.loadedShare("mixed")).isStrictlyBetween(0.99, 1.0);
    assertThat(shop.status("mixed").undecodable().getSamplesList()).hasSize(1);
  }

  @Test
  void isSafeBesideWritesSplitsMovesAndBulkLoads() throws Exception {
    Shop shop = SHOPS.get("busy");
    TableName old = tables.indexTable(shop.table, "by_city");
    build(
        shop,
        Map.of(
            "Taking a snapshot",
            () -> shop.churn(400),
            "Running",
            () -> {
              shop.churn(400);
              tables.split(shop.table, row(500));
              tables.move(shop.table, row(1_500));
            },
            "Loading",
            () -> {
              shop.churn(400);
              bulkLoad(shop, row(2_500), "loaded");
              // Purges the tombstones of entries that the files are about to bring.
              tables.awaitDrained(shop.table);
              for (TableName index : tables.indexTables(shop.table)) {
                if (!index.equals(old)) {
                  tables.flush(index);
                  tables.majorCompact(index);
                }
              }
              assertThat(shop.status("by_city").indexTable()).isEqualTo(old);
            }));
    tables.awaitReady(shop.table);

    assertThat(shop.status("by_city").indexTable()).isNotEqualTo(old);
    assertThat(shop.loadedShare("by_city")).isGreaterThan(0.4);
    List<String> expected = shop.scanned();
    assertThat(expected).anyMatch(line -> line.contains("loaded"));
    Await.until(
        "readers' reports to confirm most entries",
        () -> {
          Shop.Answer answer = shop.query(ALL);
          assertThat(answer.lines()).isEqualTo(expected);
          return answer.fetched() < Shop.ROWS / 10;
        });
    assertThat(shop.workspaces()).isEmpty();
  }

  @Test
  void onlyARebuildRefreshesAManualIndex() throws Exception {
    Shop shop = SHOPS.get("manual");
    Map<String, Shop.Stored> built = shop.entries("by_city");
    assertThatThrownBy(() -> shop.query(ALL))
        .isInstanceOf(QueryException.class)
        .hasMessageContaining("allow lag");

    shop.churn(500);
    Put wide = new Put(toBytes("wide")).addColumn(D, CITY, toBytes("everywhere"));
    String labels =
        IntStream.rangeClosed(0, Entries.MAX_PER_ROW).mapToObj(i -> "l" + i).collect(joining(","));
    wide.addColumn(D, toBytes("labels"), toBytes(labels));
    shop.write(List.of(wide));
    assertThat(shop.entries("by_city")).isEqualTo(built);
    assertThat(shop.status("by_city").outboxDepth()).isZero();
    List<String> expected = shop.scanned();

    long before = System.currentTimeMillis();
    long[] after = new long[1];
    build(
        shop,
        Map.of(
            "Running",
            () -> {
              after[0] = System.currentTimeMillis();
              shop.churn(500);
            }));
    tables.awaitReady(shop.table);

    Shop.Answer answer = shop.query(ALL.allowLag());
    assertThat(answer.fetched()).as("rows fetched").isZero();
    assertThat(answer.lines()).isEqualTo(expected).isNotEqualTo(shop.scanned());
    long asOf = shop.status("by_city").asOfMillis();
    assertThat(asOf).isBetween(before, after[0]);
    assertThat(cluster.sidekey("status", shop.table.toString()).out())
        .contains("by_city is as of: " + Instant.ofEpochMilli(asOf));

    // The row with too many entries is found through its always-recheck entry.
    build(shop, "by_label", Map.of());
    tables.awaitReady(shop.table);
    assertThat(shop.query(Query.where("labels = 'l7'").select().allowLag()).lines()).hasSize(1);
  }

  @Test
  void anUnfinishedBuildDoesNotStay() throws Exception {
    Shop shop = SHOPS.get("unfinished");
    Output local = shop.rebuild("by_price", "--mapreduce");
    assertThat(local.exitCode()).isEqualTo(2);
    assertThat(local.err()).contains("it is local");

    int first = shop.status("by_city").instance();
    terminateOnceRunning(shop);
    assertThat(tables.awaitReady(shop.table).index("by_city").instance()).isEqualTo(first);
    assertThat(shop.workspaces()).isEmpty();

    // While a build stands still it looks just like one that was killed.
    for (String[] options : new String[][] {{"--mapreduce"}, {}}) {
      Executable supersede =
          () -> {
            assertThat(shop.status("by_city").state()).isEqualTo(IndexState.REBUILDING);
            assertThat(cluster.sidekey("status", shop.table.toString()).out())
                .contains("by_city waits for: the files of");
            assertThat(shop.workspaces()).hasSize(2);
            shop.rebuild("by_city", options).orFail();
            assertThat(shop.workspaces()).isEmpty();
          };
      assertThatThrownBy(() -> build(shop, Map.of("Loading", supersede)))
          .hasMessageContaining("superseded");
      assertThat(shop.status("by_city").state()).isEqualTo(IndexState.READY);
      assertThat(shop.loadedShare("by_city")).isEqualTo(options.length == 0 ? 0 : 1);
      assertThat(shop.query(ALL).lines()).isEqualTo(shop.scanned());
    }
    Await.until("the old index tables to go", () -> tables.indexTables(shop.table).size() == 1);
  }

  /** Builds by_city, and does something at each step whose note starts as given. */
  private void build(Shop shop, Map<String, Executable> atSteps) throws IOException {
    build(shop, "by_city", atSteps);
  }

  private void build(Shop shop, String index, Map<String, Executable> atSteps) throws IOException {
    Map<String, Executable> due = new HashMap<>(atSteps);
    OfflineBuild.Listener listener =
        new OfflineBuild.Listener() {
          @Override
          public void note(String message) {
            for (String step : atSteps.keySet()) {
              try {
                if (message.startsWith(step)) {
                  due.remove(step).execute();
                }
              } catch (Throwable e) {
                throw new AssertionError("At: " + message, e);
              }
            }
          }

          @Override
          public void progress(String step, long done, long total) {
            assertThat(done).isBetween(0L, total);
          }
        };
    // The embedded cluster's own is inside HBase's root, where no snapshot can be read.
    Map<String, String> settings =
        Map.of(HConstants.TEMPORARY_FS_DIRECTORY_KEY, HConstants.DEFAULT_TEMPORARY_HDFS_DIRECTORY);
    new OfflineBuild(cluster.connection(), settings, shop.table, index, listener).run();
    assertThat(due).isEmpty();
  }

  /** Runs the command in a process of its own, and sends it SIGTERM during the job. */
  private void terminateOnceRunning(Shop shop) throws Exception {
    Process command =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "@" + Build.file("integration-tests/jvm.options"),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                Files.readString(Build.file("integration-tests/target/launch/command.classpath")),
                Main.class.getName(),
                "rebuild",
                shop.table.toString(),
                "by_city",
                "--mapreduce",
                "--conf=" + cluster.confDir())
            .redirectErrorStream(true)
            .start();
    try {
      List<String> earlier =
          command.inputReader().lines().takeWhile(line -> !line.startsWith("Running")).toList();
      command.toHandle().destroy();
      assertThat(command.waitFor()).as("after %s", earlier).isEqualTo(128 + 15);
    } finally {
      command.destroyForcibly();
    }
  }

  private void bulkLoad(Shop shop, byte[] row, String city) throws IOException {
    Path directory = new Path("/loads", shop.table.getQualifierAsString());
    try (HFile.Writer file =
        HFile.getWriterFactoryNoCache(cluster.configuration())
            .withPath(cluster.fileSystem(), new Path(directory, "d/file"))
            .withFileContext(new HFileContextBuilder().build())
            .create()) {
      long now = System.currentTimeMillis() + 1;
      file.append(new KeyValue(row, D, CITY, now, toBytes(city)));
      file.append(new KeyValue(row, D, PRICE, now, toBytes("1")));
    }
    BulkLoadHFiles.create(cluster.configuration()).bulkLoad(shop.table, directory);
  }
}
