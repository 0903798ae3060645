package dev.sidekey.processes;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Rows;
import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.Build;
import dev.sidekey.harness.Jcmd;
import dev.sidekey.harness.OnProcessCluster;
import dev.sidekey.harness.ProcessCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.CoprocessorDescriptor;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Stopping, starting and upgrading the coprocessor leaves nothing behind on a server. The full run
 * is {@code -Dsidekey.leaks.cycles=200 -Dsidekey.leaks.upgrades=20 -Dsidekey.leaks.indexCycles=5}.
 *
 * <p>Server 1 has only the table's first region, so all of Sidekey stops there in each cycle, the
 * steward too. Server 0 has the second region and the index table, which keeps Sidekey running.
 */
@OnProcessCluster
@EnabledOnOs(value = OS.LINUX, disabledReason = "Sockets are counted in /proc")
class LeakIT {
  private static final int CYCLES = Integer.getInteger("sidekey.leaks.cycles", 3);
  private static final int UPGRADES = Integer.getInteger("sidekey.leaks.upgrades", 2);
  private static final int INDEX_CYCLES = Integer.getInteger("sidekey.leaks.indexCycles", 0);

  private static final String GLOBAL = "by_bin";
  private static final String SPEC =
      """
      table: %s
      fields: {bin: "d:bin", shelf: "d:shelf", note: "d:note"}
      indexes:
        by_bin: {key: [bin], include: [note]}
        by_shelf: {key: [shelf], scope: local}
      """;
  private static final Pattern UNFINISHED = Pattern.compile("\"state\": ?\"(RUNNABLE|WAITING)");

  private final ProcessCluster cluster;
  private final Tables tables;
  private final TableName name = Tables.uniqueName("leaks");
  private final Connection eager;
  private final Admin admin;
  private final long started = System.nanoTime();
  @TempDir private Path directory;
  private int writes;

  LeakIT(ProcessCluster cluster, Tables tables) throws IOException {
    this.cluster = cluster;
    this.tables = tables;
    // With the usual pause, a cycle is mostly the client's sleep.
    Configuration conf = new Configuration(cluster.configuration());
    conf.setInt(HConstants.HBASE_CLIENT_PAUSE, 1);
    conf.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 1_000);
    eager = ConnectionFactory.createConnection(conf);
    admin = eager.getAdmin();
  }

  @AfterEach
  void close() throws IOException {
    try (eager) {
      tables.drop(name);
    }
  }

  @Test
  void cyclesAndUpgradesLeaveNothingBehind() throws Exception {
    startEventLoops();
    List<Census> before = census("before the install");
    tables.create(name, List.of(ColumnFamilyDescriptorBuilder.of(Parts.FAMILY)), toBytes("5"));
    tables.move(name, toBytes("0"), cluster.serverName(1));
    tables.move(name, toBytes("5"), cluster.serverName(0));
    apply(0);
    cycleDuringCreation(List.of());

    upgrade(1);
    cycle();
    List<Census> first = census("after the first upgrade and cycle");
    for (Census server : first) {
      assertThat(server.count(Census.OWN_THREADS)).as("Sidekey's threads").isPositive();
      assertThat(server.count(Census.CONNECTIONS)).as("Sidekey's connections").isPositive();
      assertThat(server.count(Census.LOADERS)).as("class loaders").isPositive();
      assertThat(server.count(Census.SESSIONS)).as("sessions").isPositive();
    }

    int upgrades = 1;
    int indexCycles = 0;
    for (int cycle = 2; cycle <= CYCLES; cycle++) {
      while (indexCycles < INDEX_CYCLES * cycle / CYCLES) {
        cycleIndex();
        indexCycles++;
      }
      while (upgrades < UPGRADES * cycle / CYCLES) {
        upgrade(++upgrades);
      }
      cycle();
      if (cycle % 50 == 0 && cycle < CYCLES) {
        census("after " + cycle + " cycles");
      }
    }
    String done =
        "after %d cycles, %d of an index, %d upgrades".formatted(CYCLES, indexCycles, upgrades);
    awaitOnEachServer(
        done,
        (server, now) -> {
          say("more than after the first: " + now.growthSince(first.get(server)));
          assertThat(now.excessOver(first.get(server))).isEmpty();
        });

    tables.drop(name);
    awaitOnEachServer(
        "after the table is dropped",
        (server, now) -> {
          for (String own : List.of(Census.OWN_THREADS, Census.CONNECTIONS, Census.RUNTIMES)) {
            assertThat(now.count(own)).as(own).isLessThanOrEqualTo(before.get(server).count(own));
          }
        });
    cluster.checkNoneCrashed();
  }

  /**
   * Each starts with its first socket, and holds on to the class loader of the thread that opened
   * that. Clients soon start them all on a server in use.
   */
  private void startEventLoops() throws IOException {
    for (ServerName server : admin.getRegionServers()) {
      for (int i = 0; i < 2 * Runtime.getRuntime().availableProcessors(); i++) {
        new Socket(server.getHostname(), server.getPort()).close();
      }
    }
  }

  private void cycle() throws IOException {
    admin.disableTable(name);
    admin.enableTable(name);
    writeAndQuery();
  }

  /** Enabling builds the index afresh, in a new table. */
  private void cycleIndex() throws IOException {
    IndexAdmin indexes = new IndexAdmin(eager);
    List<TableName> old = tables.indexTables(name);
    indexes.disable(name, GLOBAL);
    indexes.enable(name, GLOBAL);
    cycleDuringCreation(old);
  }

  /** Stops the steward while it waits for the master to create an index table, if in time. */
  private void cycleDuringCreation(List<TableName> old) throws IOException {
    Await.await("a new index table")
        .pollInterval(Duration.ofMillis(5))
        .until(() -> !old.containsAll(tables.indexTables(name)));
    admin.disableTable(name);
    admin.enableTable(name);
    tables.awaitReady(name);
    Await.until("one index table", () -> tables.indexTables(name).size() == 1);
    tables.move(tables.indexTable(name, GLOBAL), new byte[0], cluster.serverName(0));
  }

  /** Applies a jar that differs from every other, and returns what the command printed. */
  private String apply(int version) throws IOException {
    Path jar = Files.copy(Build.coprocessorJar(), directory.resolve(version + ".jar"));
    try (FileSystem content = FileSystems.newFileSystem(jar)) {
      Files.writeString(content.getPath("version"), name + " " + version);
    }
    Path spec = Files.writeString(directory.resolve("spec.yaml"), SPEC.formatted(name));
    return cluster.sidekey("apply", spec.toString(), "--jar", jar.toString()).orFail().out();
  }

  /** Returns when every region runs the new jar. */
  private void upgrade(int version) throws IOException {
    assertThat(apply(version)).contains("upgrade");
    tables.awaitReady(name);
    TableName indexTable = tables.indexTable(name, GLOBAL);
    Await.until(
        "the index table to follow the jar",
        () ->
            jarOf(indexTable).equals(jarOf(name))
                && !UNFINISHED.matcher(admin.getProcedures()).find());
    say("upgrade " + version);
  }

  private String jarOf(TableName table) throws IOException {
    return admin.getDescriptor(table).getCoprocessorDescriptors().stream()
        .findFirst()
        .flatMap(CoprocessorDescriptor::getJarPath)
        .orElseThrow();
  }

  /** Moves a row of each region to another bin and shelf, and finds both through each index. */
  private void writeAndQuery() throws IOException {
    String place = "place " + ++writes;
    try (Table table = eager.getTable(name)) {
      table.put(List.of(put("1", place), put("6", place)));
    }
    try (IndexedTable indexed = IndexedTable.open(eager, name)) {
      for (String field : List.of("bin", "shelf")) {
        List<String> found = new ArrayList<>();
        try (Rows rows = indexed.query(Query.where(field + " = ?", place))) {
          rows.forEach(row -> found.add(Bytes.toString(row.key())));
          assertThat(rows.explanation().plan()).contains("by_" + field);
        }
        assertThat(found).containsExactlyInAnyOrder("1", "6");
      }
    }
  }

  private static Put put(String row, String place) {
    Put put = new Put(toBytes(row));
    for (String column : List.of("bin", "shelf", "note")) {
      put.addColumn(Parts.FAMILY, toBytes(column), toBytes(place));
    }
    return put;
  }

  private List<Census> census(String when) throws IOException {
    List<Census> all = new ArrayList<>();
    for (int server = 0; server < cluster.regionServerCount(); server++) {
      all.add(census(server, when));
    }
    return all;
  }

  private Census census(int server, String when) throws IOException {
    Census census = Census.of(cluster, server);
    say("server " + server + " " + when + ": " + census);
    return census;
  }

  private interface Check {
    void run(int server, Census now);
  }

  /** Threads and sockets end a little after they are told to. */
  private void awaitOnEachServer(String when, Check check) throws IOException {
    for (int i = 0; i < cluster.regionServerCount(); i++) {
      int server = i;
      try {
        Await.await("server " + server + " to hold no more " + when)
            .pollInterval(Duration.ofMillis(500))
            .untilAsserted(() -> check.run(server, census(server, when)));
      } catch (ConditionTimeoutException e) {
        Path dump = cluster.log(server).resolveSibling("regionserver-" + server + ".hprof");
        Jcmd.run(cluster.process(server), "GC.heap_dump \"" + dump + "\"");
        throw new AssertionError("A leak; the server's heap is in " + dump, e);
      }
    }
  }

  private void say(String what) {
    System.out.printf("%5.1f s  %s%n", (System.nanoTime() - started) / 1e9, what);
  }
}
