package dev.sidekey.scans;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.format.Calls;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.PageFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** When a scan uses an index, and what it returns while the table changes under it. */
@OnEmbeddedCluster
class TransparentScanIT {
  private static final int SHELL_ROWS = Integer.getInteger("sidekey.scans.rows", 5_000);
  private static final String SPEC =
      """
      table: %s
      fields:
        value: d:value
        tags: {column: d:tags, split: ","}
      indexes:
        by_value: {key: [value, tags], scope: local}
      """;

  private final EmbeddedCluster cluster;
  private final Tables tables;
  private final TableName name;
  private long spedUpBefore;
  private long notSpedUpBefore;

  TransparentScanIT(EmbeddedCluster cluster, Tables tables) throws IOException {
    this.cluster = cluster;
    this.tables = tables;
    name = tables.create("scans", "d");
  }

  @AfterEach
  void drop() throws IOException {
    tables.drop(name);
  }

  @Test
  void theShellFindsTheSameRowsThroughTheIndex() throws Exception {
    int step = SHELL_ROWS / 100;
    load(100 * step, i -> "v" + i % step);
    install();
    String scan =
        "scan '%s', {FILTER => \"SingleColumnValueFilter('d','value',=,'binary:v7',true,true)\"%s}\n";
    String output =
        cluster.shell(
            scan.formatted(name, "")
                + scan.formatted(name, ", ATTRIBUTES => {'sidekey.plain' => 'true'}"));

    List<String> once = keys(100 * step, step, 7);
    List<String> twice = new ArrayList<>(once);
    twice.addAll(once);
    assertThat(Pattern.compile("(r\\d+) +column=d:value").matcher(output).results())
        .extracting(match -> match.group(1))
        .isEqualTo(twice);
    assertCounted(1, 1);
  }

  @Test
  void onlyScansThatGainAreSpedUp() throws Exception {
    load(2_000, i -> i % 2 == 0 ? "common" : "v" + i % 100);
    install();

    assertThat(visited(scanFor("v7"), keys(2_000, 100, 7))).isLessThan(50);
    assertThat(visited(scanFor("absent"), List.of())).isLessThan(3);
    Scan page = new Scan().setFilter(new FilterList(Reads.equal("value", "v7"), new PageFilter(3)));
    assertThat(visited(page, keys(300, 100, 7))).isLessThan(10);
    assertCounted(3, 0);

    assertThat(visited(scanFor("common"), keys(2_000, 2, 0))).isEqualTo(2_000);
    Scan optedOut = scanFor("v7").setAttribute(Calls.PLAIN_SCAN_ATTRIBUTE, new byte[1]);
    assertThat(visited(optedOut, keys(2_000, 100, 7))).isEqualTo(2_000);
    assertCounted(3, 2);
  }

  @Test
  void aScanGoesOnOverAMove() throws Exception {
    load(1_000, i -> "v" + i % 10);
    tables.split(name, key(500));
    install();
    try (Table table = cluster.connection().getTable(name);
        ResultScanner results = table.getScanner(scanFor("v7").setCaching(5))) {
      List<String> rows = keys(List.of(results.next(10)));
      assertCounted(1, 0);
      tables.move(name, toBytes(key(0)));
      rows.addAll(keys(results));
      assertThat(rows).isEqualTo(keys(1_000, 10, 7));
    }
    // The rest of the first region is read plainly, and the second through its index.
    assertCounted(2, 1);
  }

  @Test
  void aLongScanTakesUpTheIndexAsItWasWhenTheScanBegan() throws Exception {
    load(20_000, i -> "v" + i % 50);
    install();
    try (Table table = cluster.connection().getTable(name);
        ResultScanner results = table.getScanner(scanFor("v7").setCaching(1))) {
      List<String> rows = keys(List.of(results.next()));
      assertCounted(0, 0);
      for (int i = 19_000; i < 20_000; i += 50) {
        table.put(List.of(put(i + 7, "other"), put(i + 8, "v7")));
      }
      tables.flush(name);
      // Directly, because the open scanner keeps the old files in place.
      cluster.utility().getMiniHBaseCluster().getRegions(name).get(0).compact(true);
      rows.addAll(keys(results));
      assertThat(rows).isEqualTo(keys(20_000, 50, 7));
    }
    assertCounted(1, 0);
  }

  @Test
  void rowsThatTheIndexDoesNotCoverAreWalked() throws Exception {
    tables.split(name, key(500));
    tables
        .admin()
        .modifyTable(
            TableDescriptorBuilder.newBuilder(tables.admin().getDescriptor(name))
                .setCoprocessor(
                    CoprocessorDescriptorBuilder.newBuilder(Tables.OBSERVER)
                        .setJarPath(cluster.coprocessorJar())
                        .setProperty("spec", cluster.upload("spec.yaml", SPEC.formatted(name)))
                        .setProperty("build_rate", "1")
                        .build())
                .build());
    tables.awaitReady(name);
    load(1_000, i -> "v" + i % 100);
    // The merged region has to build its upper half again, which at this rate takes minutes.
    tables.merge(name, key(500));

    List<String> expected = new ArrayList<>(keys(1_000, 100, 7));
    assertThat(visited(scanFor("v7"), expected)).isBetween(300L, 520L);
    expected.sort(Comparator.reverseOrder());
    assertThat(visited(scanFor("v7").setReversed(true), expected)).isBetween(300L, 520L);
  }

  @Test
  void aRowWithTooManyEntriesIsFound() throws Exception {
    load(100, i -> "v" + i % 50);
    String tags =
        IntStream.range(0, 100_001).mapToObj(Integer::toString).collect(Collectors.joining(","));
    try (Table table = cluster.connection().getTable(name)) {
      table.put(put(57, "v7").addColumn(toBytes("d"), toBytes("tags"), toBytes(tags)));
    }
    install();
    assertThat(visited(scanFor("v7"), keys(100, 50, 7))).isLessThan(10);
  }

  private void install() throws IOException {
    tables.install(name, SPEC.formatted(name));
    tables.awaitReady(name);
    // Each region hears that the index is ready a moment after the steward has said so.
    try (Table table = cluster.connection().getTable(name)) {
      int regions = tables.regions(name).size();
      Await.until(
          "every region to use the index",
          () -> {
            long before = Reads.spedUp(name, "by_value");
            Reads.lines(table, scanFor("absent"));
            return Reads.spedUp(name, "by_value") == before + regions;
          });
    }
    spedUpBefore = Reads.spedUp(name, "by_value");
    notSpedUpBefore = Reads.notSpedUp(name);
  }

  private void assertCounted(long spedUp, long notSpedUp) {
    assertThat(Reads.spedUp(name, "by_value") - spedUpBefore).as("sped up").isEqualTo(spedUp);
    assertThat(Reads.notSpedUp(name) - notSpedUpBefore).as("not sped up").isEqualTo(notSpedUp);
  }

  /** Checks a scan's rows, and returns how many the server came to. */
  private long visited(Scan scan, List<String> expected) throws IOException {
    try (Table table = cluster.connection().getTable(name);
        ResultScanner results = table.getScanner(scan.setScanMetricsEnabled(true))) {
      assertThat(keys(results)).isEqualTo(expected);
      return results.getScanMetrics().countOfRowsScanned.get();
    }
  }

  private void load(int rows, IntFunction<String> value) throws IOException {
    try (BufferedMutator writer = cluster.connection().getBufferedMutator(name)) {
      for (int i = 0; i < rows; i++) {
        writer.mutate(put(i, value.apply(i)));
      }
    }
  }

  private static Put put(int row, String value) {
    return new Put(toBytes(key(row))).addColumn(toBytes("d"), toBytes("value"), toBytes(value));
  }

  private static Scan scanFor(String value) {
    return new Scan().setFilter(Reads.equal("value", value));
  }

  private static String key(int row) {
    return "r%08d".formatted(row);
  }

  private static List<String> keys(int rows, int step, int first) {
    return IntStream.range(0, rows / step).mapToObj(i -> key(i * step + first)).toList();
  }

  private static List<String> keys(Iterable<Result> results) {
    List<String> keys = new ArrayList<>();
    results.forEach(result -> keys.add(Bytes.toString(result.getRow())));
    return keys;
  }
}
