package dev.sidekey.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Explanation;
import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Row;
import dev.sidekey.client.Rows;
import dev.sidekey.harness.Build;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.ClusterConnection;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.MetricsConnection;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What queries cost. {@code -Dsidekey.query.rows} sets the size of the table. */
@OnEmbeddedCluster
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class QueryCostIT {
  private static final int ROWS = Integer.getInteger("sidekey.query.rows", 10_000);
  private static final byte[] D = Bytes.toBytes("d");

  private final EmbeddedCluster cluster;
  private final Tables tables;
  private final List<String> both = new ArrayList<>();
  private TableName name;
  private IndexedTable table;
  private int inCity;

  QueryCostIT(EmbeddedCluster cluster, Tables tables) {
    this.cluster = cluster;
    this.tables = tables;
  }

  private static String key(int row) {
    return "%08d".formatted(row);
  }

  /** A tenth of the people are in each city, and a twentieth of each age. */
  @BeforeAll
  void load() throws IOException {
    name = tables.create("people", List.of("d"), key(ROWS / 4), key(ROWS / 2), key(3 * ROWS / 4));
    Random random = new Random(1);
    try (BufferedMutator mutator = cluster.connection().getBufferedMutator(name)) {
      for (int row = 0; row < ROWS; row++) {
        int city = random.nextInt(10);
        int age = 10 + random.nextInt(20);
        inCity += city == 3 ? 1 : 0;
        if (city == 3 && age == 20) {
          both.add(key(row));
        }
        Put put =
            new Put(Bytes.toBytes(key(row)))
                .addColumn(D, Bytes.toBytes("city"), Bytes.toBytes("c" + city))
                .addColumn(D, Bytes.toBytes("age"), Bytes.toBytes(age))
                .addColumn(D, Bytes.toBytes("pad"), new byte[100]);
        mutator.mutate(
            row < 200 ? put.addColumn(D, Bytes.toBytes("id"), Bytes.toBytes("i" + row)) : put);
      }
    }
    // The two spellings of each column let a condition choose between global and local indexes.
    tables.install(
        name,
        """
        table: %s
        fields:
          id: d:id
          city: d:city
          age: {column: d:age, type: int, stored: binary}
          town: {column: d:city, ignore_case: true}
          years: {column: d:age, type: bytes}
        indexes:
          by_id: {key: [id]}
          by_city: {key: [city], include: [age]}
          by_age: {key: [age]}
          by_town: {key: [town], include: [years], scope: local}
          by_years: {key: [years], scope: local}
        """
            .formatted(name));
    tables.awaitReady(name);
    tables.awaitDrained(name);
    table = IndexedTable.open(cluster.connection(), name);
  }

  @AfterAll
  void drop() throws IOException {
    table.close();
    tables.drop(name);
  }

  @Test
  void theFirstTenOfAnIntersectionCostTenRows() throws IOException {
    for (String where :
        List.of(
            "city = 'c3' AND age = 20",
            "town = 'c3' AND years = X'00000014'",
            "town = 'c3' AND age = 20")) {
      try (Rows rows = table.query(Query.where(where).orderBy("ROW_KEY").limit(10))) {
        assertThat(rows).map(Row::toString).isEqualTo(both.subList(0, 10));
        Explanation cost = rows.explanation();
        System.out.println(cost);
        assertThat(cost.plan()).contains("intersection");
        assertThat(cost.entriesRead()).isLessThanOrEqualTo(2_000);
        assertThat(cost.rowsFetched()).isEqualTo(10);
      }
      assertThat(table.count(Query.where(where))).isEqualTo(both.size());
    }
  }

  @Test
  void aCoveredQueryReadsNoDataRow() throws IOException {
    for (Query query :
        List.of(
            Query.where("city = 'c3'").select("age"), Query.where("town = 'C3'").select("years"))) {
      long before = dataRowsRead();
      try (Rows rows = table.query(query)) {
        List<Row> all = new ArrayList<>();
        rows.forEach(all::add);
        assertThat(all.stream().filter(row -> row.result().size() == 1).count()).isEqualTo(inCity);
        assertThat(rows.explanation().rowsFetched()).isZero();
      }
      assertThat(dataRowsRead()).isEqualTo(before);
    }
    long before = dataRowsRead();
    table.query(Query.where("city = 'c3'").limit(50)).close();
    assertThat(dataRowsRead() - before).as("the counter, for rows that are fetched").isEqualTo(50);
  }

  private long dataRowsRead() {
    return cluster.utility().getMiniHBaseCluster().getRegions(name).stream()
        .map(region -> region.getStore(D))
        .mapToLong(store -> store.getMemstoreOnlyRowReadsCount() + store.getMixedRowReadsCount())
        .sum();
  }

  @Test
  void lookupsMakeTheFewestCalls() throws IOException {
    Configuration counted = new Configuration(cluster.configuration());
    counted.setBoolean(MetricsConnection.CLIENT_SIDE_METRICS_ENABLED_KEY, true);
    try (Connection connection = ConnectionFactory.createConnection(counted);
        IndexedTable fresh = IndexedTable.open(connection, name)) {
      MetricsConnection metrics = ((ClusterConnection) connection).getConnectionMetrics();
      int servers =
          (int)
              connection.getRegionLocator(name).getAllRegionLocations().stream()
                  .map(HRegionLocation::getServerName)
                  .distinct()
                  .count();
      assertCalls(fresh, metrics, Query.where("id = 'i7'"), 1, 1, 0);
      assertCalls(fresh, metrics, Query.where("city > 'c3'").select("age").limit(500), 1, 0, 0);
      assertCalls(fresh, metrics, Query.where("years = X'00000014'").limit(1), 0, 1, servers);
    }
  }

  /** The least of several runs, because a lease may be renewed beside any one of them. */
  private static void assertCalls(
      IndexedTable table,
      MetricsConnection metrics,
      Query query,
      long scans,
      long gets,
      long multis)
      throws IOException {
    long[] least = {Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE};
    for (int run = 0; run < 10; run++) {
      long[] before = calls(metrics);
      try (Rows rows = table.query(query)) {
        assertThat(rows).map(Row::key).isNotEmpty();
        assertThat(rows.explanation().calls()).isEqualTo(scans + gets + multis);
      }
      long[] after = calls(metrics);
      Arrays.setAll(least, i -> Math.min(least[i], after[i] - before[i]));
    }
    assertThat(least).as(query.toString()).containsExactly(scans, gets, multis);
  }

  private static long[] calls(MetricsConnection metrics) {
    return Stream.of("Scan", "Get", "Multi")
        .map(method -> metrics.getRpcCounters().get("rpcCount_ClientService_" + method))
        .mapToLong(counter -> counter == null ? 0 : counter.getCount())
        .toArray();
  }

  @Test
  void everyRowComesThroughASmallHeap() throws Exception {
    Process reader =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + Build.file("integration-tests/jvm.options"),
                "-Xmx128m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                cluster.confDir() + File.pathSeparator + System.getProperty("java.class.path"),
                Reader.class.getName(),
                name.toString(),
                "age >= 0",
                "years >= X'00'")
            .redirectErrorStream(true)
            .start();
    try {
      String output = new String(reader.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      assertThat(reader.waitFor()).as(output).isZero();
      assertThat(output).contains("age >= 0: " + ROWS + " rows", "X'00': " + ROWS + " rows");
    } finally {
      reader.destroyForcibly();
    }
  }

  /** Counts the whole rows that each condition returns. */
  static final class Reader {
    public static void main(String[] arguments) throws IOException {
      try (Connection connection = ConnectionFactory.createConnection();
          IndexedTable table = IndexedTable.open(connection, TableName.valueOf(arguments[0]))) {
        for (String where : List.of(arguments).subList(1, arguments.length)) {
          int count = 0;
          for (Row row : table.query(Query.where(where))) {
            count += row.result().size() >= 3 ? 1 : 0;
          }
          System.out.println(where + ": " + count + " rows");
        }
      }
    }
  }
}
