package dev.sidekey.faults;

import static dev.sidekey.faults.FourIndexes.ALL;
import static dev.sidekey.faults.FourIndexes.COVERING;
import static dev.sidekey.faults.FourIndexes.DEFERRED;
import static dev.sidekey.faults.FourIndexes.GLOBAL;
import static dev.sidekey.faults.FourIndexes.KEYS;
import static dev.sidekey.faults.FourIndexes.LOCAL;
import static dev.sidekey.faults.FourIndexes.compact;
import static dev.sidekey.faults.FourIndexes.hasTombstones;
import static dev.sidekey.faults.FourIndexes.note;
import static dev.sidekey.faults.FourIndexes.put;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.sidekey.faults.Trap.Event;
import dev.sidekey.faults.Trap.Point;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.SideBySide;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.MiniHBaseCluster;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One server is killed while each of its regions has a write at a step of its own. The tests look
 * at what is left. Each row is named for its step, and has the value "old" before that write.
 */
@OnEmbeddedCluster
@Isolated("it kills servers and sets clocks")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
final class CrashIT {
  private static final List<String> ROWS =
      List.of("1", "2", "2 next", "3", "4", "4 half", "5", "6", "7 async", "7 skip", "8", "8 held");

  /** Held until the end, when they fail. */
  private static final List<Trap> TRAPS = new ArrayList<>();

  private static final List<Background> WRITERS = new ArrayList<>();

  private static EmbeddedCluster cluster;
  private static FourIndexes subject;

  /** A region of the killed server in which Sidekey still runs, as if it had only been paused. */
  private static HRegion paused;

  /** The same of an index table. */
  private static HRegion pausedIndex;

  private static Trap pausedDelivery;
  private static Trap pausedWrite;
  private static Trap redelivery;

  @BeforeAll
  static void crash(EmbeddedCluster running) throws Exception {
    cluster = running;
    subject = new FourIndexes(cluster, "crash", "2", "3", "4", "5", "6", "7", "8");
    ServerName victim = subject.tables.locate(subject.name, toBytes("8")).getServerName();
    gatherOn(victim);
    subject.table.put(ROWS.stream().map(row -> put(row, "old", "old")).toList());
    subject.awaitDrained();

    writeWithoutTheWal();
    stopAfterStep6();
    // From here on the server delivers nothing.
    pause();
    stopAfterSteps1To5();

    redelivery =
        Trap.watch(subject.regionsOf(List.of(COVERING)), Point.RECEIVED, it -> it.adds("passing"));
    List<HRegion> lost = new ArrayList<>(hbase().getRegionServer(victim).getRegions());
    lost.remove(paused);
    pausedIndex = subject.regionsOf(List.of(KEYS)).get(0);
    kill(victim, lost);
    hbase().waitForRegionServerToStop(victim, Await.PATIENCE.toMillis());
    hbase().startRegionServer();
    awaitRecovery();
  }

  @AfterAll
  static void drop() throws Exception {
    endPausedServer();
    subject.drop();
  }

  @ParameterizedTest(name = "step {0}")
  @ValueSource(strings = {"1", "2", "3"})
  @Order(1)
  void aCrashBeforeAnythingIsSentLeavesNothing(String row) throws IOException {
    assertThat(subject.value(row)).isEqualTo("old");
    subject.assertEntries(ALL, row, "old");
  }

  @Test
  @Order(1)
  void aCrashAfterStep4LeavesSurplusEntries() throws IOException {
    assertThat(subject.value("4")).isEqualTo("old");
    subject.assertEntries(List.of(KEYS, COVERING), "4", "old", "new 4");
    subject.assertEntries(List.of(LOCAL, DEFERRED), "4", "old");

    assertThat(subject.value("4 half")).isEqualTo("old");
    subject.assertEntries(List.of(COVERING), "4 half", "old", "new 4 half");
    subject.assertEntries(List.of(KEYS, LOCAL, DEFERRED), "4 half", "old");
  }

  @Test
  @Order(1)
  void aCrashAfterStep5LeavesAnItemThatIsReplayedAndDelivered() throws IOException {
    assertThat(subject.value("5")).isEqualTo("new 5");
    subject.assertEntries(ALL, "5", "new 5");
  }

  @Test
  @Order(1)
  void aCrashInStep6LeavesItemsThatAreDeliveredAgainToNoEffect() throws IOException {
    assertThat(redelivery.hits()).as("confirmations of the purged entry").isPositive();
    subject.assertEntries(ALL, "6", "new 6");
  }

  @ParameterizedTest
  @ValueSource(strings = {"7 async", "7 skip"})
  @Order(1)
  void anIndexedWriteThatAskedToSkipTheWalSurvives(String row) throws IOException {
    assertThat(subject.table.exists(new Get(toBytes("7 lost"))))
        .as("an unindexed write that was only in memory")
        .isFalse();
    assertThat(subject.value(row)).isEqualTo("new");
    subject.assertEntries(ALL, row, "new");
  }

  /** After the tests above, because a query has the servers mend what it meets. */
  @Test
  @Order(2)
  void everyIndexAnswersAsAScanAndVerifiesClean() throws Exception {
    subject.assertHealthy();
  }

  @Test
  @Order(3)
  void aPausedServerThatGoesOnAfterLosingItsRegionChangesNoAnswer() throws Exception {
    subject.table.put(List.of(put("8", "old", "again"), put("8 held", "old", "changed")));
    subject.awaitDrained();
    compact(subject.regionsOf(GLOBAL));

    try (Trap fence = Trap.watch(List.of(paused), Point.RECEIVED, CrashIT::storesACursor)) {
      pausedWrite.close();
      pausedDelivery.close();
      Await.until(
          "the old server's changes to land",
          () ->
              subject.entries(COVERING, "8 held").contains("new 8 held")
                  && subject.entries(DEFERRED, "8").contains("undelivered")
                  && hasTombstones(subject.regionsOf(List.of(KEYS))));
      subject.assertAnswersAsAScan(ALL);
      fence.awaitHits(1);
    }

    subject.assertHealthy();
  }

  @Test
  @Order(3)
  void aPausedServerNoLongerAnswersFromItsIndexRegion() {
    assertThatIOException()
        .isThrownBy(() -> pausedIndex.get(new Get(toBytes("any key"))))
        .withMessageContaining("still has the index");
  }

  @Test
  @Order(4)
  void aRegionKeepsItsOrderWhenItMovesToAServerWhoseClockIsBehind() throws Exception {
    endPausedServer();
    try (SkewedClock clock = new SkewedClock()) {
      clock.set(Duration.ofMinutes(7));
      moveAndWrite(
          clock,
          put("1 timed", 1, "first"),
          put("1 timed", 2, "second"),
          put("1 untimed", "ahead", "1"));

      clock.set(Duration.ofMinutes(-7));
      // It has five minutes left, but a server that is ahead takes it for expired.
      Put brief = put("1 short", "brief", "3").setTTL(Duration.ofMinutes(12).toMillis());
      moveAndWrite(clock, put("1 timed", 3, "first"), put("1 untimed", "behind", "2"), brief);

      clock.set(Duration.ofMinutes(7));
      List<HRegion> indexes = subject.regionsOf(GLOBAL);
      clock.asAServer(() -> compact(indexes));
    }

    subject.assertEntries(ALL, "1 timed", "first");
    subject.assertEntries(ALL, "1 untimed", "ahead");
    subject.assertEntries(ALL, "1 short", "brief");
    subject.assertHealthy();
  }

  @Test
  @Order(5)
  void unflushedWritesAreIndexedAfterEveryServerAndTheMasterHaveDied() throws Exception {
    endPausedServer();
    try (Trap removals = Trap.refuse(subject.regionsOf(GLOBAL), Point.RECEIVED, Event::removes)) {
      subject.table.put(ROWS.stream().map(row -> put(row, "restarted", row)).toList());
      removals.awaitHits(1);
      List<ServerName> servers = List.copyOf(subject.tables.admin().getRegionServers());
      ServerName master = hbase().getMaster().getServerName();
      hbase().killMaster(master);
      for (ServerName server : servers) {
        kill(server, hbase().getRegionServer(server).getRegions());
      }
      hbase().waitForMasterToStop(master, Await.PATIENCE.toMillis());
      for (ServerName server : servers) {
        hbase().waitForRegionServerToStop(server, Await.PATIENCE.toMillis());
      }
    }
    hbase().startMaster();
    hbase().startRegionServer();
    hbase().startRegionServer();
    awaitRecovery();

    for (String row : ROWS) {
      subject.assertEntries(ALL, row, "restarted");
    }
    subject.assertHealthy();
  }

  /** The victim gets the data and one index. The other indexes keep their traps. */
  private static void gatherOn(ServerName victim) throws Exception {
    Tables tables = subject.tables;
    ServerName survivor =
        tables.admin().getRegionServers().stream().filter(it -> !it.equals(victim)).findAny().get();
    Map<RegionInfo, ServerName> places = new HashMap<>();
    tables.regions(subject.name).forEach(region -> places.put(region, victim));
    for (String index : GLOBAL) {
      tables
          .regions(tables.indexTable(subject.name, index))
          .forEach(region -> places.put(region, index.equals(KEYS) ? victim : survivor));
    }
    SideBySide.forEach(
        places.keySet(), it -> tables.move(it.getTable(), it.getStartKey(), places.get(it)));
  }

  private static void writeWithoutTheWal() throws IOException {
    subject.table.put(put("7 async", "new", "new").setDurability(Durability.ASYNC_WAL));
    subject.table.put(put("7 skip", "new", "new").setDurability(Durability.SKIP_WAL));
    subject.table.put(note("7 lost").setDurability(Durability.SKIP_WAL));
    subject.awaitDrained();
  }

  /** The items are delivered and their tombstones purged, but no cursor is stored. */
  private static void stopAfterStep6() throws IOException {
    TRAPS.add(Trap.refuse(List.of(subject.region("6")), Point.RECEIVED, CrashIT::storesACursor));
    subject.write("6", "passing", "1");
    subject.write("6", "new 6", "2");
    Await.await("the items to be delivered")
        .untilAsserted(() -> subject.assertEntries(ALL, "6", "new 6"));
    compact(subject.regionsOf(List.of(COVERING)));
  }

  private static void pause() throws IOException {
    paused = subject.region("8");
    pausedDelivery = hold("8", Point.READING, Event::isInHiddenFamily);
    subject.write("8", "undelivered", "1");
    pausedDelivery.awaitHits(GLOBAL.size());
    pausedWrite = stop(Point.READING, "8 held", "8 held");
  }

  private static void stopAfterSteps1To5() throws IOException {
    stop(Point.READING, "1", "1");
    // The first row has been read, and its entries computed.
    stop(Point.READING, "2 next", "2", "2 next");
    // With no entry reaching an index table, the write has only its attached cells.
    try (Trap all =
        Trap.swallow(subject.regionsOf(GLOBAL), it -> it.adds("new") || it.adds("old"))) {
      stop(Point.PREPARED, "3", "3");
      all.awaitHits(2);
    }
    try (Trap one = Trap.swallow(subject.regionsOf(List.of(KEYS)), it -> it.adds("half"))) {
      stop(Point.PREPARED, "4 half", "4 half");
      one.awaitHits(1);
    }
    stop(Point.PREPARED, "4", "4");
    stop(Point.LOGGED, "5", "5");
    subject.assertEntries(List.of(KEYS), "5", "old", "new 5");
  }

  /** Starts one batch for some rows, and holds it when it reaches a point with one of them. */
  private static Trap stop(Point point, String at, String... rows) throws IOException {
    Trap trap =
        hold(at, point, it -> Bytes.equals(it.row(), toBytes(at)) && !it.isInHiddenFamily());
    HRegion region = subject.region(at);
    Put[] batch = Stream.of(rows).map(row -> put(row, "new " + row, "new")).toArray(Put[]::new);
    WRITERS.add(new Background(() -> writeOnThisThread(region, batch)));
    trap.awaitHits(1);
    return trap;
  }

  private static void writeOnThisThread(HRegion region, Put... batch) {
    Await.await("a write that no slow index turns away")
        .ignoreException(RegionTooBusyException.class)
        .until(() -> region.batchMutate(batch) != null);
  }

  private static Trap hold(String row, Point point, Predicate<Event> when) throws IOException {
    Trap trap = Trap.hold(List.of(subject.region(row)), point, when);
    TRAPS.add(trap);
    return trap;
  }

  private static boolean storesACursor(Event event) {
    return event.writesHidden(AnchorLayout.CURSOR);
  }

  /** A simulated kill closes no region, so Sidekey would go on working from its memory. */
  private static void kill(ServerName server, List<HRegion> toStop) throws IOException {
    hbase().killRegionServer(server);
    toStop.forEach(region -> region.getCoprocessorHost().postClose(true));
  }

  private static void endPausedServer() {
    if (paused != null) {
      paused.getCoprocessorHost().postClose(true);
      paused = null;
    }
    TRAPS.forEach(Trap::abandon);
    WRITERS.forEach(Background::interrupt);
  }

  private static void awaitRecovery() throws IOException {
    Await.await("the table to recover")
        .ignoreExceptions()
        .until(() -> subject.regions().size() == 8 && subject.regionsOf(GLOBAL).size() >= 3);
    for (TableName index : subject.tables.indexTables(subject.name)) {
      subject.tables.awaitOnline(index);
    }
    subject.awaitDrained();
  }

  private static void moveAndWrite(SkewedClock clock, Put... puts) throws Exception {
    subject.tables.move(subject.name, toBytes("1"));
    // The client retries until the region takes writes.
    subject.table.put(note("1"));
    for (Put put : puts) {
      clock.asAServer(() -> writeOnThisThread(subject.region("1"), put));
    }
    subject.awaitDrained();
  }

  private static MiniHBaseCluster hbase() {
    return cluster.utility().getMiniHBaseCluster();
  }
}
