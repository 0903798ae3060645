package dev.sidekey.faults;

import static dev.sidekey.faults.FourIndexes.ALL;
import static dev.sidekey.faults.FourIndexes.DEFERRED;
import static dev.sidekey.faults.FourIndexes.GLOBAL;
import static dev.sidekey.faults.FourIndexes.KEYS;
import static dev.sidekey.faults.FourIndexes.LOCAL;
import static dev.sidekey.faults.FourIndexes.compact;
import static dev.sidekey.faults.FourIndexes.hasTombstones;
import static dev.sidekey.faults.FourIndexes.note;
import static dev.sidekey.faults.FourIndexes.put;
import static dev.sidekey.faults.FourIndexes.rawCells;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.faults.Trap.Event;
import dev.sidekey.faults.Trap.Point;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Splits and merges, with outboxes that are full and anchors that are out of date. */
@OnEmbeddedCluster
@TestMethodOrder(MethodOrderer.OrderAnnotation.class) // Only to need fewer splits and merges.
final class ReshapingIT {
  /** The middle one is also where regions are split, and so becomes an anchor. */
  private static final List<String> ROWS = List.of("b", "f", "m", "q", "w");

  private static final String MIDDLE = "m";

  private static FourIndexes subject;

  @BeforeAll
  static void create(EmbeddedCluster cluster) throws IOException {
    subject = new FourIndexes(cluster, "reshaped");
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
  @Order(1)
  void undeliveredItemsOutliveASplitAMergeAndTheirCompactions() throws IOException {
    startWithRegions(1);
    try (Trap removals = Trap.refuse(subject.regionsOf(GLOBAL), Point.RECEIVED, Event::removes)) {
      writeAll("in the parent");
      removals.awaitHits(1);
      split();
      writeAll("in a daughter");
      merge();
      writeAll("merged");
      compact(subject.regions());

      assertThat(hiddenCells(AnchorLayout.OUTBOX))
          .map(cell -> Bytes.toString(CellUtil.cloneRow(cell)))
          .contains("\0", MIDDLE);
      subject.assertEntries(
          List.of(KEYS), "w", "start", "in the parent", "in a daughter", "merged");
    }
    subject.awaitDrained();

    for (String row : ROWS) {
      subject.assertEntries(GLOBAL, row, "merged");
    }
    compact(subject.regions());
    assertThat(hiddenCells(AnchorLayout.OUTBOX)).isEmpty();
  }

  @Test
  @Order(3)
  void anItemThatArrivesAfterItsEntryWasRemovedAndPurgedRevivesNothing() throws IOException {
    startWithRegions(1);
    List<HRegion> index = subject.regionsOf(List.of(DEFERRED));
    compact(index);
    try (Trap item = Trap.refuse(index, Point.RECEIVED, it -> it.adds("overtaken"))) {
      subject.write("w", "overtaken", "1");
      item.awaitHits(1);
      // The bottom daughter keeps the item. On a server of its own, the top one can overtake it.
      split();
      ServerName bottom = subject.tables.locate(subject.name, toBytes("b")).getServerName();
      if (bottom.equals(subject.tables.locate(subject.name, toBytes("w")).getServerName())) {
        subject.tables.move(subject.name, toBytes("w"));
      }
      subject.write("w", "latest", "2");
      Await.until("the later item's removal", () -> hasTombstones(index));
      compact(index);
      assertThat(hasTombstones(index)).isFalse();
    }
    subject.awaitDrained();

    subject.assertEntries(List.of(DEFERRED), "w", "overtaken", "latest");
    subject.assertAnswersAsAScan(ALL);
  }

  @Test
  @Order(4)
  void anAnchorThatReturnsAfterAMergeAndASecondSplitIsNotBelieved() throws IOException {
    startWithRegions(2);
    List<Cell> outdated = rawCells(List.of(subject.region(MIDDLE)), AnchorLayout.FAMILY);
    assertThat(outdated).anyMatch(cell -> isOfKind(cell, AnchorLayout.ENTRY));
    merge();
    writeAll("merged");
    subject.table.delete(new Delete(toBytes(MIDDLE)));
    split();
    subject.assertAnswersAsAScan(ALL);
    subject.awaitCovered();

    // As if no compaction had dropped them while the regions were one.
    plant(outdated);
    subject.assertAnswersAsAScan(ALL);
    compact(subject.regions());
    assertThat(localEntries(subject.region(MIDDLE))).hasSize(2);
  }

  @Test
  @Order(5)
  void aTombstoneOnAnAnchorTakesNoEntryAndNoItemWithIt() throws IOException {
    startWithRegions(2);
    try (Trap removals = Trap.refuse(subject.regionsOf(GLOBAL), Point.RECEIVED, Event::removes)) {
      writeAll("under a tombstone");
      removals.awaitHits(1);
      subject.table.delete(new Delete(toBytes(MIDDLE)));
      assertThat(hasTombstones(subject.regions(), AnchorLayout.FAMILY)).isFalse();
      // What the same Delete leaves when Sidekey is not there to take the family out of it.
      long now = System.currentTimeMillis();
      plant(
          List.of(
              new KeyValue(
                  toBytes(MIDDLE), AnchorLayout.FAMILY, null, now, KeyValue.Type.DeleteFamily)));
      assertThat(hasTombstones(subject.regions(), AnchorLayout.FAMILY)).isTrue();

      subject.assertAnswersAsAScan(List.of(LOCAL));
      compact(subject.regions());
      assertThat(hasTombstones(subject.regions(), AnchorLayout.FAMILY)).isFalse();
    }
    subject.awaitDrained();

    subject.assertEntries(ALL, "w", "under a tombstone");
    subject.assertEntries(ALL, MIDDLE);
  }

  @Test
  @Order(2)
  void answersStayTheSameDuringAMergeAndThroughCompactionsOfForeignEntries() throws Exception {
    startWithRegions(1);
    split();
    subject.awaitCovered();
    assertThat(localEntries(subject.region("b"))).as("with the top's").hasSize(ROWS.size());
    subject.assertAnswersAsAScan(ALL);
    compact(subject.regions());
    assertThat(localEntries(subject.region("b"))).hasSize(2);
    subject.assertAnswersAsAScan(ALL);

    Background merging = new Background(ReshapingIT::merge);
    do {
      subject.assertAnswersAsAScan(ALL);
    } while (!merging.isDone());
    merging.finish();

    subject.awaitCovered();
    assertThat(localEntries(subject.region("b"))).as("in both anchors").hasSize(ROWS.size() + 3);
    subject.assertAnswersAsAScan(ALL);
    compact(subject.regions());
    assertThat(localEntries(subject.region("b"))).hasSize(ROWS.size());
  }

  private static void startWithRegions(int count) throws IOException {
    writeAll("start");
    if (subject.regions().size() > count) {
      merge();
    } else if (subject.regions().size() < count) {
      split();
    }
    subject.awaitCovered();
    subject.awaitDrained();
  }

  private static void writeAll(String value) throws IOException {
    subject.table.put(ROWS.stream().map(row -> put(row, value, value + " " + row)).toList());
  }

  private static void split() throws IOException {
    compact(subject.regions());
    subject.tables.split(subject.name, MIDDLE);
  }

  private static void merge() throws IOException {
    compact(subject.regions());
    subject.tables.merge(subject.name, MIDDLE);
  }

  /** Puts cells in the top region's hidden family, on the back of a write that is not indexed. */
  private static void plant(List<Cell> cells) throws IOException {
    Put carrier = new Put(toBytes("planted"));
    carrier.getFamilyCellMap().put(AnchorLayout.FAMILY, new ArrayList<>(cells));
    Trap.Reaction attach = it -> it.batch().addOperationsFromCP(0, new Mutation[] {carrier});
    try (Trap trap =
        Trap.set(subject.regions(), Point.PREPARED, it -> it.adds("planted"), attach)) {
      subject.table.put(note("planted"));
      trap.awaitHits(1);
    }
  }

  /** Dead ones too, and whatever their anchor and epoch. */
  private static List<Cell> localEntries(HRegion region) throws IOException {
    return rawCells(List.of(region), AnchorLayout.FAMILY).stream()
        .filter(cell -> isOfKind(cell, AnchorLayout.ENTRY))
        .toList();
  }

  private static List<Cell> hiddenCells(byte kind) throws IOException {
    return rawCells(subject.regions(), AnchorLayout.FAMILY).stream()
        .filter(cell -> isOfKind(cell, kind))
        .toList();
  }

  private static boolean isOfKind(Cell cell, byte kind) {
    return AnchorLayout.kind(CellUtil.cloneQualifier(cell)) == kind;
  }
}
