package dev.sidekey.mapreduce;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Rows;
import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.format.IndexTableLayout;
import dev.sidekey.format.Stamps;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.Output;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.TagType;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.util.Bytes;

/** A table of three regions with seeded rows, and ways to look at its indexes. */
final class Shop implements AutoCloseable {
  static final int ROWS = 3_000;
  static final byte[] D = toBytes("d");
  static final byte[] TAG = toBytes("tag");
  static final byte[] CITY = toBytes("city");
  static final byte[] PRICE = toBytes("price");
  static final Query ALL = Query.where("city >= ''").select("city", "price");

  private static final String SPEC =
      """
      table: %s
      fields:
        city: d:city
        price: {column: d:price, type: int, stored: text}
        labels: {column: d:labels, split: ","}
        tag: {family: tag, values: true}
      indexes:
        %s
      """;

  /** An entry's cell. */
  record Stored(String value, long expiry) {}

  final TableName table;
  private final EmbeddedCluster cluster;
  private final Tables tables;
  private final Random random = new Random(5);

  Shop(EmbeddedCluster cluster) throws Exception {
    this.cluster = cluster;
    tables = new Tables(cluster);
    table =
        tables.create(
            Tables.uniqueName("offline"),
            List.of(
                ColumnFamilyDescriptorBuilder.newBuilder(D)
                    .setTimeToLive(86_400)
                    .setMaxVersions(3)
                    .build(),
                ColumnFamilyDescriptorBuilder.newBuilder(TAG)
                    .setMobEnabled(true)
                    .setMobThreshold(100)
                    .build()),
            row(1_000),
            row(2_000));
    List<Mutation> puts = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      puts.add(put(i));
    }
    write(puts);
  }

  /** Builds the indexes online. */
  void install(String... indexes) throws IOException {
    tables.install(table, SPEC.formatted(table, String.join("\n  ", indexes)));
    tables.awaitReady(table);
  }

  static byte[] row(int number) {
    return toBytes("r%04d".formatted(number));
  }

  Put put(int number) {
    return new Put(row(number))
        .addColumn(D, CITY, toBytes("city" + random.nextInt(40)))
        .addColumn(D, PRICE, toBytes("" + random.nextInt(1_000)))
        .addColumn(D, toBytes("note"), toBytes("not indexed"))
        .addColumn(
            TAG, toBytes("t" + random.nextInt(20)), toBytes("v".repeat(random.nextInt(120))));
  }

  /** Changes, deletes and adds some rows all over the table. */
  void churn(int changes) throws Exception {
    List<Mutation> batch = new ArrayList<>();
    for (int number : random.ints(0, ROWS + 200).distinct().limit(changes).toArray()) {
      batch.add(
          switch (random.nextInt(6)) {
            case 0 -> new Delete(row(number));
            case 1 -> new Delete(row(number)).addColumns(D, CITY);
            case 2 -> new Delete(row(number)).addColumn(D, PRICE);
            default -> put(number);
          });
    }
    write(batch);
  }

  void write(List<? extends Mutation> changes) throws Exception {
    try (Table data = cluster.connection().getTable(table)) {
      data.batch(changes, new Object[changes.size()]);
    }
  }

  Output rebuild(String index, String... options) {
    return cluster.sidekey(
        Stream.concat(Stream.of("rebuild", table.toString(), index), Stream.of(options))
            .toArray(String[]::new));
  }

  IndexStatus status(String index) throws IOException {
    return tables.status(table).index(index);
  }

  /** What {@link #ALL} must give, from a plain scan. */
  List<String> scanned() throws IOException {
    List<String> lines = new ArrayList<>();
    try (Table data = cluster.connection().getTable(table);
        ResultScanner rows = data.getScanner(D)) {
      for (Result row : rows) {
        if (row.containsColumn(D, CITY)) {
          lines.add(line(row));
        }
      }
    }
    return lines;
  }

  /** A query's rows in key order, and how many of them it fetched from the table. */
  record Answer(List<String> lines, long fetched) {}

  Answer query(Query query) throws IOException {
    try (IndexedTable indexed = IndexedTable.open(cluster.connection(), table);
        Rows rows = indexed.query(query)) {
      List<String> lines = new ArrayList<>();
      rows.forEach(row -> lines.add(line(row.result())));
      lines.sort(null);
      return new Answer(lines, rows.explanation().rowsFetched());
    }
  }

  private static String line(Result row) {
    return Bytes.toString(row.getRow())
        + " "
        + Bytes.toString(row.getValue(D, CITY))
        + " "
        + Bytes.toString(row.getValue(D, PRICE));
  }

  /** An index's entries by key, with the expiry that their TTL tags give them. */
  Map<String, Stored> entries(String index) throws IOException {
    Map<String, Stored> entries = new TreeMap<>();
    for (Cell cell : cells(index)) {
      long expiry =
          PrivateCellUtil.getTag(cell, TagType.TTL_TAG_TYPE)
              .map(ttl -> cell.getTimestamp() + Tag.getValueAsLong(ttl))
              .orElse(Long.MAX_VALUE);
      entries.put(
          Bytes.toStringBinary(IndexTableLayout.key(cell)),
          new Stored(Bytes.toStringBinary(CellUtil.cloneValue(cell)), expiry));
    }
    return entries;
  }

  /** The share of an index's entries that are as the job wrote them. */
  double loadedShare(String index) throws IOException {
    List<Cell> cells = cells(index);
    return cells.stream().filter(cell -> cell.getTimestamp() == Stamps.OFFLINE).count()
        / (double) cells.size();
  }

  /** Read from the regions themselves, because clients are not sent tags. */
  private List<Cell> cells(String index) throws IOException {
    List<Cell> cells = new ArrayList<>();
    for (HRegion region :
        cluster.utility().getMiniHBaseCluster().getRegions(tables.indexTable(table, index))) {
      try (RegionScanner scanner = region.getScanner(new Scan())) {
        List<Cell> row = new ArrayList<>();
        for (boolean more = true; more; row.clear()) {
          more = scanner.next(row);
          cells.addAll(row);
        }
      }
    }
    cells.removeIf(IndexTableLayout::isConfirmation);
    return cells;
  }

  /** The snapshots and directories of offline builds. */
  List<String> workspaces() throws IOException {
    List<String> names = new ArrayList<>();
    tables
        .admin()
        .listSnapshots(Pattern.compile("sidekey.*"))
        .forEach(it -> names.add(it.getName()));
    Path staging = new Path(HConstants.DEFAULT_TEMPORARY_HDFS_DIRECTORY, "*");
    Stream.of(cluster.fileSystem().globStatus(staging))
        .map(file -> file.getPath().getName())
        .filter(name -> name.startsWith("sidekey"))
        .forEach(names::add);
    return names;
  }

  /** Rebuilds with MapReduce an index that was just built online, and compares the two. */
  Output rebuildAndCompare(String index, String... options) throws IOException {
    IndexStatus online = status(index);
    Map<String, Stored> expected = entries(index);
    assertThat(expected).hasSizeGreaterThan(ROWS / 2);
    assertThat(loadedShare(index)).isZero();

    Output output =
        rebuild(
                index,
                Stream.concat(Stream.of("--mapreduce"), Stream.of(options)).toArray(String[]::new))
            .orFail();

    assertThat(output.out()).isEqualToIgnoringNewLines(index + " is ready");
    assertThat(status(index).instance()).isNotEqualTo(online.instance());
    assertThat(entries(index)).isEqualTo(expected);
    assertThat(status(index).undecodable().getCount()).isEqualTo(online.undecodable().getCount());
    assertThat(workspaces()).isEmpty();
    return output;
  }

  @Override
  public void close() throws IOException {
    tables.drop(table);
  }
}
