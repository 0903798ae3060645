package dev.sidekey.verify;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Rows;
import dev.sidekey.client.admin.Verification;
import dev.sidekey.client.admin.Verifier;
import dev.sidekey.format.KeyFormat;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.metrics.Gauge;
import org.apache.hadoop.hbase.metrics.MetricRegistries;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.Region.RowLock;
import org.apache.hadoop.hbase.regionserver.RegionCoprocessorHost;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.FutureUtils;

/** An indexed table, and ways to damage it. */
final class Shop implements AutoCloseable {
  static final byte[] DATA = Bytes.toBytes("d");
  static final byte[] TAGS = Bytes.toBytes("tag");

  /** Its cells last one second. */
  static final byte[] BRIEF = Bytes.toBytes("brief");

  static final String FIELDS =
      """
      fields:
        city: d:city
        amount: d:amount
        labels: {column: d:labels, split: ","}
        tag: {family: tag}
        session: brief:session
      indexes:
      """;

  static final Map<String, String> INDEXES =
      Map.of(
          "plain", "{key: [city], buckets: 2}",
          "covering", "{key: [city], include: [amount]}",
          "deferred", "{key: [city], include: [amount], writes: deferred}",
          "local", "{key: [city], include: [amount], scope: local}",
          "manual", "{key: [city], writes: manual}",
          "tags", "{key: [tag]}",
          "labels", "{key: [labels]}",
          "sessions", "{key: [session, city], include: [amount]}",
          "local_sessions", "{key: [city, session], scope: local}");

  final TableName name;
  final Table table;
  final Verifier verifier;
  private final EmbeddedCluster cluster;
  private final Tables tables;

  /** Rows 0 to {@code rows - 1}, with no index yet. */
  Shop(EmbeddedCluster cluster, Tables tables, int rows, int... splits) throws IOException {
    this.cluster = cluster;
    this.tables = tables;
    name =
        tables.create(
            Tables.uniqueName("Shop"),
            List.of(
                ColumnFamilyDescriptorBuilder.of(DATA),
                ColumnFamilyDescriptorBuilder.of(TAGS),
                ColumnFamilyDescriptorBuilder.newBuilder(BRIEF).setTimeToLive(1).build()),
            Arrays.stream(splits).mapToObj(Shop::row).toArray(byte[][]::new));
    table = cluster.connection().getTable(name);
    verifier = new Verifier(cluster.connection(), name);
    table.put(
        IntStream.range(0, rows)
            .mapToObj(i -> put(i, "city", "c" + i % 7, "amount", "" + i))
            .toList());
  }

  String spec(String... indexes) {
    StringBuilder spec = new StringBuilder("table: " + name + "\n" + FIELDS);
    for (String index : indexes) {
      spec.append("  %s: %s\n".formatted(index, INDEXES.get(index)));
    }
    return spec.toString();
  }

  void install(String... indexes) throws IOException {
    tables.install(name, spec(indexes));
    tables.awaitReady(name);
  }

  static byte[] row(int number) {
    return Bytes.toBytes("r%05d".formatted(number));
  }

  static Put put(int row, String... qualifiersAndValues) {
    Put put = new Put(row(row));
    for (int i = 0; i < qualifiersAndValues.length; i += 2) {
      put.addColumn(
          DATA, Bytes.toBytes(qualifiersAndValues[i]), Bytes.toBytes(qualifiersAndValues[i + 1]));
    }
    return put;
  }

  static Put tag(int row, String tag) {
    return new Put(row(row)).addColumn(TAGS, Bytes.toBytes(tag), new byte[0]);
  }

  /** Writes with no coprocessor looking. Nothing else may be going on in the row's region. */
  void smuggle(Mutation... mutations) throws IOException {
    for (Mutation mutation : mutations) {
      HRegion region = region(name, mutation.getRow());
      RegionCoprocessorHost host = region.getCoprocessorHost();
      region.setCoprocessorHost(null);
      try {
        if (mutation instanceof Put put) {
          region.put(put);
        } else {
          region.delete((Delete) mutation);
        }
      } finally {
        region.setCoprocessorHost(host);
      }
    }
  }

  Table indexTable(String index) throws IOException {
    return cluster.connection().getTable(tables.indexTable(name, index));
  }

  /** The key of a row in an index on the city. */
  byte[] key(String index, String city, int row) throws IOException {
    return new KeyFormat(tables.status(name).index(index).definition())
        .key(new byte[][] {Bytes.toBytes(city)}, row(row), null);
  }

  /** Holds up every change to an entry, and with it an outbox, until this thread releases it. */
  RowLock block(String index, byte[] key) throws IOException {
    return region(tables.indexTable(name, index), key).getRowLock(key, false);
  }

  /** The amount of each row that an index finds, by row key. */
  Map<String, String> amounts(String index, String city) throws IOException {
    Map<String, String> amounts = new TreeMap<>();
    try (IndexedTable indexed = IndexedTable.open(cluster.connection(), name);
        Rows rows = indexed.query(Query.where("city = ?", city).select("amount").useIndex(index))) {
      rows.forEach(row -> amounts.put(Bytes.toString(row.key()), row.getString("amount")));
    }
    return amounts;
  }

  /** Each kind of finding, with its count and its sample rows. */
  static List<String> findings(Verification result) {
    List<String> lines = new ArrayList<>();
    result
        .findings()
        .forEach(
            (kind, finding) ->
                lines.add(
                    "%d %s %s"
                        .formatted(
                            finding.entries(),
                            kind,
                            finding.samples().stream().map(Bytes::toStringBinary).toList())));
    return lines;
  }

  /** The value of one of the table's gauges, if it is published. */
  Optional<Long> gauge(String index, String metric) {
    return MetricRegistries.global().getMetricRegistries().stream()
        .flatMap(registry -> registry.get(name + "." + index + "." + metric).stream())
        .map(gauge -> (Long) ((Gauge<?>) gauge).getValue())
        .findFirst();
  }

  private HRegion region(TableName of, byte[] row) {
    return cluster.utility().getMiniHBaseCluster().getRegions(of).stream()
        .filter(region -> region.getRegionInfo().containsRow(row))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void close() throws IOException {
    table.close();
    tables.admin().disableTable(name);
    // Side by side, since each takes a second.
    List<Future<Void>> disabling = new ArrayList<>();
    for (TableName index : tables.indexTables(name)) {
      if (tables.admin().isTableEnabled(index)) {
        disabling.add(tables.admin().disableTableAsync(index));
      }
    }
    for (Future<Void> each : disabling) {
      FutureUtils.get(each);
    }
    tables.drop(name);
  }
}
