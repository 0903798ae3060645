package dev.sidekey.release;

import static dev.sidekey.release.Items.COLOUR;
import static dev.sidekey.release.Items.D;
import static dev.sidekey.release.Items.MOB;
import static dev.sidekey.release.Items.NOTE;
import static dev.sidekey.release.Items.STOCK;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.BulkLoad;
import dev.sidekey.harness.ProcessCluster;
import dev.sidekey.harness.Scratch;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** One table's life on one platform, through all that can differ between versions of HBase. */
final class Tour {
  static final int ROWS = 600;

  private static final TableName NAME = TableName.valueOf("items");

  /** Sidekey contains its failures, so a class that does not link may show nowhere else. */
  private static final Pattern TROUBLE =
      Pattern.compile(
          "java\\.lang\\.(NoSuchMethod|NoSuchField|NoClassDefFound|AbstractMethod|IllegalAccess"
              + "|IncompatibleClassChange|UnsupportedClassVersion|ExceptionInInitializer|Verify)Error"
              + "|ERROR \\[.*] dev\\.sidekey");

  private final Platform platform;
  private final ProcessCluster cluster;
  private final Tables tables;
  private final Table table;

  private Tour(Platform platform, ProcessCluster cluster) throws IOException {
    this.platform = platform;
    this.cluster = cluster;
    tables = new Tables(cluster);
    var mob = ColumnFamilyDescriptorBuilder.newBuilder(MOB).setMobEnabled(true).setMobThreshold(0);
    tables.create(NAME, List.of(ColumnFamilyDescriptorBuilder.of(D), mob.build()), key(ROWS / 2));
    table = cluster.connection().getTable(NAME);
  }

  /** Tells {@code passed} of each step that is over, and fails at the first that goes wrong. */
  static void run(Platform platform, Consumer<String> passed) throws IOException {
    try (ProcessCluster cluster = platform.start();
        Scratch scratch = new Scratch()) {
      Installation release =
          new Installation(scratch.directory("release"), platform.hbaseJars())
              .set("JAVA_HOME", platform.javaHome())
              .set("HBASE_CONF_DIR", cluster.confDir());
      new Tour(platform, cluster).takeSteps(release, passed);
    }
  }

  private void takeSteps(Installation release, Consumer<String> passed) throws IOException {
    checkPlatform();
    TableDescriptor before = table.getDescriptor();
    passed.accept("start");
    install();
    try (IndexedTable indexed = IndexedTable.open(cluster.connection(), NAME)) {
      Items items = new Items(table, indexed);
      items.compareWithScan();
      passed.accept("alter, and a build of existing rows");
      writeInEachWay();
      items.compareWithScan();
      items.checkIndexesAreUsed("redder");
      passed.accept("each kind of write");
      expireCells(items);
      passed.accept("cell TTLs, a flush and a compaction");
      tables.split(NAME, key(ROWS / 4));
      table.put(rows(ROWS / 4 - 10, ROWS / 4 + 10, 1));
      items.compareWithScan();
      passed.accept("split");
      bulkLoad();
      items.compareWithScan();
      passed.accept("bulk load");
      killServer();
      items.compareWithScan();
      tables.awaitReady(NAME);
      items.checkIndexesAreUsed("redder");
      passed.accept("SIGKILL of a server");
    }
    String report = release.sidekey("verify", "items").orFail().out();
    long sound = report.lines().filter(line -> line.contains(": no damage in")).count();
    Expect.that(sound == 4 && !report.contains("Not compared"), report);
    String keys =
        release.sidekey("query", "items", "colour = 'redder'", "--format=keys").orFail().out();
    Expect.equal("sidekey query", "row003", keys.strip());
    passed.accept("sidekey verify and query");
    release.sidekey("uninstall", "items", "--yes").orFail();
    Expect.equal("The descriptor", before, table.getDescriptor());
    Expect.equal("The tables", List.of(NAME), List.of(tables.admin().listTableNames()));
    checkServers();
    passed.accept("sidekey uninstall");
  }

  private void checkPlatform() throws IOException {
    String version = tables.admin().getClusterMetrics().getHBaseVersion();
    Expect.equal("The cluster's HBase", platform.hbaseVersion(), version);
    String java = platform.javaHome().resolve("bin/java").toRealPath().toString();
    for (int server = 0; server < cluster.regionServerCount(); server++) {
      Expect.equal("A server's Java", java, cluster.process(server).info().command().orElseThrow());
    }
  }

  private void install() throws IOException {
    table.put(rows(0, ROWS / 2 + 50, 0));
    tables.flush(NAME);
    table.put(rows(ROWS / 2 + 50, ROWS, 0));
    tables.install(NAME, Items.SPEC);
    tables.awaitReady(NAME);
  }

  private void writeInEachWay() throws IOException {
    table.put(rows(ROWS - 20, ROWS + 20, 1));
    table.put(row(1, "blue"));
    table.increment(new Increment(key(2)).addColumn(D, STOCK, 1_000));
    table.append(new Append(key(3)).addColumn(D, COLOUR, toBytes("der")));
    table.delete(new Delete(key(4)));
    table.delete(new Delete(key(5)).addFamily(MOB));
    table.delete(new Delete(key(6)).addColumns(D, COLOUR));
    table.delete(new Delete(key(7)).addColumn(D, STOCK));
    table.mutateRow(
        RowMutations.of(List.of(row(8, "red"), new Delete(key(8)).addColumns(D, STOCK))));
    for (int row : List.of(9, 10)) {
      var ifRed = CheckAndMutate.newBuilder(key(row)).ifEquals(D, COLOUR, toBytes("red"));
      boolean done = table.checkAndMutate(ifRed.build(row(row, "blue"))).isSuccess();
      Expect.equal("checkAndMutate of row " + row, row == 9, done);
    }
    table.put(new Put(key(11), 1).addColumn(D, COLOUR, toBytes("buried")));
    table.put(row(12, "blue").setTTL(3_600_000));
  }

  /** A put that is overwritten at its own timestamp shows again when the later one expires. */
  private void expireCells(Items items) throws IOException {
    long timestamp = System.currentTimeMillis();
    byte[] key = toBytes("row020-expiring");
    table.put(text(new Put(key, timestamp), "buried"));
    tables.flush(NAME);
    long ttl = System.currentTimeMillis() - timestamp + 2_000;
    table.put(text(new Put(key, timestamp), "fleeting").setTTL(ttl));
    tables.flush(NAME);
    table.put(new Put(key).addColumn(D, STOCK, toBytes(1L)));
    Await.until("a cell to expire", () -> !colour(key).equals("fleeting"));
    Expect.equal("The colour under an expired one", "buried", colour(key));
    items.compareWithScan();
    tables.majorCompact(NAME);
    items.compareWithScan();
  }

  private String colour(byte[] key) throws IOException {
    return String.valueOf(Items.text(table.get(new Get(key)), D, COLOUR));
  }

  private void bulkLoad() throws IOException {
    List<Cell> cells = new ArrayList<>();
    long now = System.currentTimeMillis();
    for (int row = ROWS - 10; row < ROWS + 40; row++) {
      cells.add(new KeyValue(key(row), D, COLOUR, now, toBytes("grün")));
      cells.add(new KeyValue(key(row), D, STOCK, now, toBytes(7L)));
    }
    BulkLoad.run(cluster, cluster.configuration(), NAME, cells);
  }

  /** The last writes are only in its WAL. Sparing hbase:meta spares the clients' long pauses. */
  private void killServer() throws IOException {
    ServerName meta = tables.locate(TableName.META_TABLE_NAME, new byte[0]).getServerName();
    int server = 1 - cluster.serverNumber(meta);
    tables.move(NAME, key(ROWS / 2), cluster.serverName(server));
    table.put(rows(100, ROWS - 100, 2));
    cluster.kill(server);
    tables.awaitOnline(NAME);
    for (TableName index : tables.indexTables(NAME)) {
      tables.awaitOnline(index);
    }
    table.put(rows(ROWS / 2, ROWS / 2 + 10, 1));
  }

  private void checkServers() throws IOException {
    cluster.checkNoneCrashed();
    for (int server = 0; server < cluster.regionServerCount(); server++) {
      List<String> log = Files.readAllLines(cluster.log(server), ISO_8859_1);
      Expect.that(log.stream().anyMatch(line -> line.contains(" INFO ")), "A server logs nothing");
      List<String> trouble = log.stream().filter(TROUBLE.asPredicate()).toList();
      Expect.equal(cluster.log(server).toString(), List.of(), trouble);
    }
  }

  /** Rows of the first three words in turn. A shift gives each row another word. */
  private static List<Put> rows(int from, int to, int shift) {
    List<Put> puts = new ArrayList<>();
    for (int row = from; row < to; row++) {
      puts.add(row(row, Items.WORDS.get((row + shift) % 3)));
    }
    return puts;
  }

  private static Put row(int row, String word) {
    return text(new Put(key(row)), word).addColumn(D, STOCK, toBytes((long) row * word.length()));
  }

  private static Put text(Put put, String word) {
    return put.addColumn(D, COLOUR, toBytes(word)).addColumn(MOB, NOTE, toBytes(word));
  }

  private static byte[] key(int row) {
    return toBytes("row%03d".formatted(row));
  }
}
