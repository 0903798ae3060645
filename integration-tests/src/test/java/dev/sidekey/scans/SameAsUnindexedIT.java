package dev.sidekey.scans;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.format.Calls;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import dev.sidekey.harness.Turn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Query;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableSnapshotScanner;
import org.apache.hadoop.hbase.filter.ColumnValueFilter;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hbase.mapreduce.CopyTable;
import org.apache.hadoop.hbase.mapreduce.Export;
import org.apache.hadoop.hbase.mapreduce.ResultSerialization;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Whatever reads an indexed table gets what it gets from a twin that never had Sidekey. */
@OnEmbeddedCluster
@Order(Turn.FIRST)
class SameAsUnindexedIT {
  private static final long SEED = Long.getLong("sidekey.scans.seed", 1);
  private static final int READS = Integer.getInteger("sidekey.scans.reads", 2_100);

  private final Cluster cluster;
  private final Tables tables;
  private final RandomData data = new RandomData(SEED);
  private final RandomReads reads = new RandomReads(data);
  private final TableName indexed;
  private final TableName twin;

  private final List<Query> sent = new ArrayList<>();
  private int scans;
  private int spedUp;
  private int spedUpWithRows;
  private int spedUpByCell;

  SameAsUnindexedIT(Cluster cluster, Tables tables) throws IOException {
    this.cluster = cluster;
    this.tables = tables;
    indexed = create("indexed");
    twin = create("twin");
  }

  @Test
  void everyReaderGetsTheSame() throws Exception {
    write(120);
    flush();
    tables.install(indexed, RandomData.SPEC.formatted(indexed));
    tables.awaitReady(indexed);
    write(120);
    compareReads(newReads(READS / 3));

    flush();
    for (TableName table : List.of(indexed, twin)) {
      tables.split(table, "r150");
    }
    write(80);
    compareReads(newReads(READS / 3));

    flush();
    write(80);
    compareReads(newReads(READS - READS / 3 * 2));
    System.out.printf("%d scans, %d sped up, %d with rows%n", scans, spedUp, spedUpWithRows);
    assertThat(spedUp).as("scans sped up, of %d", scans).isGreaterThan(scans / 4);
    assertThat(spedUpWithRows).isGreaterThan(scans / 8);
    assertThat(spedUpByCell).as("by a ColumnValueFilter").isGreaterThan(scans / 100);
    assertThat(Reads.notSpedUp(indexed)).isPositive();
    assertThat(RandomData.USABLE).allMatch(index -> Reads.spedUp(indexed, index) > 0);

    compareExport();
    compareCopy();
    flush();
    compareSnapshots();
    tables.unset(indexed);
    compareReads(sent.stream().filter(it -> !(it instanceof Scan scan && scan.isRaw())).toList());
    tables.drop(indexed);
    tables.drop(twin);
  }

  /** With no compactions, which change what a raw scan sees whenever they please. */
  private TableName create(String stem) throws IOException {
    TableName name = Tables.uniqueName(stem);
    tables
        .admin()
        .createTable(
            TableDescriptorBuilder.newBuilder(name)
                .setColumnFamilies(RandomData.FAMILIES)
                .setCompactionEnabled(false)
                .build(),
            new byte[][] {toBytes("r070")});
    return name;
  }

  private void write(int count) throws Exception {
    List<Mutation> writes = data.writes(count);
    for (TableName name : List.of(indexed, twin)) {
      try (Table table = cluster.connection().getTable(name)) {
        table.batch(writes, new Object[writes.size()]);
      }
    }
  }

  private void flush() throws IOException {
    tables.flush(indexed);
    tables.flush(twin);
  }

  private List<Query> newReads(int count) throws IOException {
    List<Query> more = new ArrayList<>();
    while (more.size() < count) {
      more.add(data.oneIn(6) ? reads.get() : reads.scan(true));
    }
    sent.addAll(more);
    return more;
  }

  private void compareReads(List<Query> all) throws IOException {
    List<String> differences = new ArrayList<>();
    try (Table actual = cluster.connection().getTable(indexed);
        Table expected = cluster.connection().getTable(twin)) {
      for (int i = 0; i < all.size() && differences.size() < 5; i++) {
        if (all.get(i) instanceof Get get) {
          compare(get + " " + get.getFilter(), read(actual, get), read(expected, get), differences);
        } else {
          Scan scan = (Scan) all.get(i);
          long before = spedUpSoFar();
          List<String> lines = Reads.lines(actual, scan);
          scans++;
          if (spedUpSoFar() > before) {
            spedUp++;
            spedUpWithRows += lines.isEmpty() ? 0 : 1;
            spedUpByCell += scan.getFilter() instanceof ColumnValueFilter ? 1 : 0;
          }
          List<String> wanted = Reads.lines(expected, scan);
          if (!lines.equals(wanted)) {
            String clues = clues(actual, scan, wanted, spedUpSoFar() > before);
            compare(describe(scan) + clues, lines, wanted, differences);
          }
        }
      }
    }
    assertThat(differences).as("with seed %d", SEED).isEmpty();
  }

  /** Tells a missing entry from a fault of the scan, or of HBase. */
  private static String clues(Table table, Scan scan, List<String> wanted, boolean spedUp)
      throws IOException {
    Scan plain = new Scan(scan).setAttribute(Calls.PLAIN_SCAN_ATTRIBUTE, new byte[1]);
    return "%n  sped up: %b; right if repeated: %b, opted out: %b, with no size limit: %b"
        .formatted(
            spedUp,
            Reads.lines(table, scan).equals(wanted),
            Reads.lines(table, plain).equals(wanted),
            Reads.lines(table, new Scan(scan).setMaxResultSize(-1)).equals(wanted));
  }

  private static List<String> read(Table table, Get get) throws IOException {
    Result result = table.get(get);
    return get.isCheckExistenceOnly()
        ? List.of(result.getExists().toString())
        : Reads.lines(List.of(result), true);
  }

  private static String describe(Scan scan) throws IOException {
    return ProtobufUtil.toScan(scan).toString().replace('\n', ' ')
        + (" limit " + scan.getLimit() + " " + scan.getFilter());
  }

  private static void compare(
      String read, List<String> actual, List<String> expected, List<String> differences) {
    if (!actual.equals(expected)) {
      differences.add(
          "%n%s%n  lacks %s%n  adds %s"
              .formatted(read, someNotIn(expected, actual), someNotIn(actual, expected)));
    }
  }

  private static List<String> someNotIn(List<String> lines, List<String> others) {
    return lines.stream().filter(line -> !others.contains(line)).limit(3).toList();
  }

  private long spedUpSoFar() {
    return RandomData.USABLE.stream().mapToLong(index -> Reads.spedUp(indexed, index)).sum();
  }

  private void compareExport() throws IOException {
    Path directory = cluster.fileSystem().makeQualified(new Path("/export-" + indexed));
    cluster
        .tool(
            Export.class,
            "-Dhbase.mapreduce.include.deleted.rows=true",
            indexed.getNameAsString(),
            directory.toString(),
            Integer.toString(Integer.MAX_VALUE))
        .orFail();
    Configuration configuration = new Configuration(cluster.configuration());
    configuration.setStrings(
        "io.serializations",
        WritableSerialization.class.getName(),
        ResultSerialization.class.getName());
    List<Result> exported = new ArrayList<>();
    for (FileStatus part : cluster.fileSystem().globStatus(new Path(directory, "part-*"))) {
      try (var file =
          new SequenceFile.Reader(configuration, SequenceFile.Reader.file(part.getPath()))) {
        while (file.next((Object) new ImmutableBytesWritable()) != null) {
          exported.add((Result) file.getCurrentValue((Object) null));
        }
      }
    }
    // The parts are numbered by size.
    assertThat(Reads.lines(exported, true).stream().sorted().toList())
        .isNotEmpty()
        .isEqualTo(everything(twin).stream().sorted().toList());
  }

  private void compareCopy() throws IOException {
    // It has no hidden family, so one hidden cell would fail the job.
    TableName copy = create("copy");
    cluster
        .tool(
            CopyTable.class,
            "--all.cells",
            "--versions=1000",
            "--new.name=" + copy,
            indexed.getNameAsString())
        .orFail();
    assertThat(everything(copy)).isNotEmpty().isEqualTo(everything(twin));
    tables.drop(copy);
  }

  private List<String> everything(TableName name) throws IOException {
    try (Table table = cluster.connection().getTable(name)) {
      return Reads.lines(table, new Scan().setRaw(true).readAllVersions());
    }
  }

  private void compareSnapshots() throws IOException {
    for (TableName table : List.of(indexed, twin)) {
      tables.admin().snapshot(table.getNameAsString(), table);
    }
    Scan all = new Scan().readAllVersions();
    assertThat(snapshot(indexed, all)).isNotEmpty().isEqualTo(snapshot(twin, all));
    for (int compared = 0; compared < 5; ) {
      Scan scan = reads.scan(false);
      // A snapshot scanner only goes forwards.
      if (!scan.isReversed()) {
        assertThat(snapshot(indexed, scan)).as(describe(scan)).isEqualTo(snapshot(twin, scan));
        compared++;
      }
    }
    for (TableName table : List.of(indexed, twin)) {
      tables.admin().deleteSnapshot(table.getNameAsString());
    }
  }

  private List<String> snapshot(TableName table, Scan scan) throws IOException {
    // The filter runs in this process, so each scan needs a copy of its own.
    Scan copy = ProtobufUtil.toScan(ProtobufUtil.toScan(scan));
    Path restored = cluster.fileSystem().makeQualified(new Path("/restored"));
    // The scanner changes the cache settings of the configuration that it is given.
    Configuration own = new Configuration(cluster.configuration());
    try (var results = new TableSnapshotScanner(own, restored, table.getNameAsString(), copy)) {
      return Reads.lines(results, true);
    }
  }
}
