package dev.sidekey.faults;

import static dev.sidekey.faults.FourIndexes.ALL;
import static dev.sidekey.faults.FourIndexes.COVERING;
import static dev.sidekey.faults.FourIndexes.D;
import static dev.sidekey.faults.FourIndexes.DEFERRED;
import static dev.sidekey.faults.FourIndexes.GLOBAL;
import static dev.sidekey.faults.FourIndexes.KEYS;
import static dev.sidekey.faults.FourIndexes.LOCAL;
import static dev.sidekey.faults.FourIndexes.SYNCHRONOUS;
import static dev.sidekey.faults.FourIndexes.compact;
import static dev.sidekey.faults.FourIndexes.flush;
import static dev.sidekey.faults.FourIndexes.note;
import static dev.sidekey.faults.FourIndexes.put;
import static dev.sidekey.faults.FourIndexes.rawCells;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.faults.Trap.Event;
import dev.sidekey.faults.Trap.Point;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.SideBySide;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.ipc.RpcServer;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Index changes that arrive late or not at all, and work that stalls while others want to go on.
 */
@OnEmbeddedCluster
final class LateChangesIT {
  private static FourIndexes subject;

  @BeforeAll
  static void create(EmbeddedCluster cluster) throws IOException {
    subject = new FourIndexes(cluster, "late");
    subject.write("bystander", "still", "0");
  }

  @AfterAll
  static void drop() throws Exception {
    subject.drop();
  }

  @AfterEach
  void indexesAreHealthy() throws Exception {
    subject.assertHealthy();
  }

  @Test
  void aRemovalThatArrivesAfterItsValueHasReturnedRemovesNothing() throws IOException {
    subject.write("aba", "first", "1");
    subject.awaitDrained();
    try (Trap removals = refuseRemovals()) {
      subject.write("aba", "second", "2");
      removals.awaitHits(1);
      subject.write("aba", "first", "3");
      subject.assertEntries(List.of(KEYS, COVERING), "aba", "first", "second");
    }
    subject.awaitDrained();

    subject.assertEntries(ALL, "aba", "first");
    compact(subject.regionsOf(GLOBAL));
    subject.assertEntries(ALL, "aba", "first");
  }

  @Test
  void entriesOfATimedOutWriteThatLandLateChangeNoAnswer() throws IOException {
    subject.table.put(List.of(put("slow 1", "kept", "1"), put("slow 2", "before", "1")));
    subject.awaitDrained();
    Map<HRegion, Queue<Put>> onTheWay = new ConcurrentHashMap<>();
    Trap.Reaction delay =
        event -> {
          // Kept for later: to hold the call would take a handler that hbase:meta needs.
          for (int i = 0; i < event.batch().size(); i++) {
            onTheWay
                .computeIfAbsent(event.region(), region -> new ConcurrentLinkedQueue<>())
                .add(copy(event.batch().getOperation(i)));
          }
          throw new RegionTooBusyException("slow on purpose");
        };
    try (Trap slow = Trap.set(synchronousRegions(), Point.PREPARED, it -> it.adds("slow"), delay)) {
      Put[] batch = {put("slow 1", "kept", "lost"), put("slow 2", "between", "lost")};
      assertThatIOException()
          .isThrownBy(() -> subject.region("slow").batchMutate(batch))
          .withMessageContaining("Sidekey stored nothing");
      slow.awaitHits(2);
    }
    subject.table.put(List.of(put("slow 1", "kept", "2"), put("slow 2", "between", "2")));
    subject.write("slow 2", "last", "3");
    subject.awaitDrained();
    compact(subject.regionsOf(GLOBAL));

    for (Map.Entry<HRegion, Queue<Put>> late : onTheWay.entrySet()) {
      late.getKey().batchMutate(late.getValue().toArray(Put[]::new));
    }
    assertThat(subject.entries(COVERING, "slow 2")).contains("between", "last");
    subject.assertAnswersAsAScan(ALL);
  }

  @Test
  void aDeletedRowIsNotReturnedWhileItsEntryCannotBeRemoved() throws IOException {
    subject.write("deleted", "gone", "1");
    subject.awaitDrained();
    try (Trap removals = refuseRemovals()) {
      subject.table.delete(new Delete(toBytes("deleted")));
      removals.awaitHits(1);

      subject.assertAnswersAsAScan(SYNCHRONOUS);
      subject.assertEntries(GLOBAL, "deleted", "gone");
    }
  }

  @Test
  void anIndexThatComesBackLosesTheEntryOfARowWhoseTombstoneIsGone() throws Exception {
    subject.write("purged", "gone", "1");
    subject.awaitDrained();
    // A synchronous covering index would turn the Delete away.
    List<TableName> offline =
        List.of(
            subject.tables.indexTable(subject.name, KEYS),
            subject.tables.indexTable(subject.name, DEFERRED));
    SideBySide.forEach(offline, subject.tables.admin()::disableTable);
    try {
      subject.table.delete(new Delete(toBytes("purged")));
      compact(subject.regions());
      assertThat(rawCells(subject.regions(), D))
          .noneMatch(cell -> CellUtil.matchingRows(cell, toBytes("purged")));
    } finally {
      SideBySide.forEach(offline, subject.tables.admin()::enableTable);
    }
    subject.awaitDrained();

    subject.assertEntries(ALL, "purged");
  }

  @Test
  void aStalledBuildHoldsUpNeitherAWriterOfItsRowsNorAFlush(EmbeddedCluster cluster)
      throws Exception {
    subject.write("built", "read by the build", "1");
    int before = subject.tables.status(subject.name).index(LOCAL).instance();
    try (Trap build =
        Trap.hold(subject.regions(), Point.RECEIVED, it -> it.writesHidden(AnchorLayout.ENTRY))) {
      new IndexAdmin(cluster.connection()).rebuild(subject.name, LOCAL);
      build.awaitHits(1);

      subject.write("built", "written meanwhile", "2");
      compact(subject.regions());
    }

    assertThat(subject.tables.awaitReady(subject.name).index(LOCAL).instance())
        .isNotEqualTo(before);
    subject.assertEntries(List.of(LOCAL), "built", "written meanwhile");
  }

  @Test
  void aRepairAWriterOfItsRowAndAFlushAllFinish() throws Exception {
    HRegion region = subject.region("mended");
    try (Trap failing = Trap.refuse(List.of(region), Point.PREPARED, it -> it.names("mended"))) {
      assertThatIOException().isThrownBy(() -> subject.write("mended", "orphan", "1"));
      failing.awaitHits(1);
    }
    Background writer;
    Background flush;
    try (Trap repair =
            Trap.hold(
                List.of(region),
                Point.PREPARED,
                it -> it.names("mended") && it.mutation().isEmpty());
        Trap write = Trap.watch(List.of(region), Point.RECEIVED, it -> !it.mutation().isEmpty())) {
      Await.until(
          "a repair to hold the row's lock",
          () -> {
            subject.assertAnswersAsAScan(List.of(KEYS));
            return repair.hits() > 0;
          });
      writer = new Background(() -> subject.write("mended", "orphan", "2"));
      write.awaitHits(1);
      flush = new Background(() -> flush(region));
      flush.awaitBlocked();
      assertThat(writer.isDone()).isFalse();
    }
    writer.finish();
    flush.finish();

    subject.awaitDrained();
    subject.assertEntries(ALL, "mended", "orphan");
  }

  @Test
  void whileAnIndexDoesNotAnswerOnlyAFewWritersWaitForIt() throws Exception {
    // An index region on the writer's own server is written with no call.
    TableName index = subject.tables.indexTable(subject.name, KEYS);
    ServerName writers = subject.tables.locate(subject.name, toBytes("stalled")).getServerName();
    for (RegionInfo part : subject.tables.regions(index)) {
      if (subject.tables.locate(index, part.getStartKey()).getServerName().equals(writers)) {
        subject.tables.move(index, part.getStartKey());
      }
    }
    Set<Integer> priorities = ConcurrentHashMap.newKeySet();
    Trap.Reaction stall =
        event -> {
          priorities.add(RpcServer.getCurrentCall().orElseThrow().getPriority());
          throw new RegionTooBusyException("slow on purpose");
        };
    HRegion region = subject.region("stalled");
    AtomicBoolean turnedAway = new AtomicBoolean();
    try (Trap silent =
        Trap.set(
            subject.regionsOf(List.of(KEYS)), Point.RECEIVED, it -> it.adds("stalled"), stall)) {
      SideBySide.forEach(
          List.of(1, 2, 3, 4, 5, 6),
          writer ->
              Await.until(
                  "a writer to be turned away without waiting",
                  () -> {
                    long start = System.nanoTime();
                    assertThatIOException()
                        .isThrownBy(() -> region.put(put("stalled " + writer, "never", "1")))
                        .isInstanceOf(RegionTooBusyException.class);
                    // One that waits fails only at its deadline, which is well over a second.
                    turnedAway.compareAndSet(
                        false, Duration.ofNanos(System.nanoTime() - start).toSeconds() == 0);
                    return turnedAway.get();
                  }));
      silent.awaitHits(1);
      subject.table.put(note("stalled 1"));
    }

    // So it never needs one of the handlers that its writers hold.
    assertThat(priorities).isNotEmpty().allMatch(priority -> priority >= HConstants.HIGH_QOS);
    subject.write("stalled 1", "at last", "1");
  }

  private static Trap refuseRemovals() throws IOException {
    return Trap.refuse(subject.regionsOf(GLOBAL), Point.RECEIVED, Event::removes);
  }

  private static List<HRegion> synchronousRegions() throws IOException {
    return subject.regionsOf(List.of(KEYS, COVERING));
  }

  /** A call's cells lie in buffers that the server uses again. */
  private static Put copy(Mutation original) throws IOException {
    Put copy = new Put(original.getRow());
    for (List<Cell> cells : original.getFamilyCellMap().values()) {
      for (Cell cell : cells) {
        copy.add(KeyValueUtil.copyToNewKeyValue(cell));
      }
    }
    return copy;
  }
}
