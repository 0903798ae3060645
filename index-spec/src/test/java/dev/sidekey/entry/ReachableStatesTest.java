package dev.sidekey.entry;

import static dev.sidekey.entry.SimulatedStore.NO_TTL;
import static dev.sidekey.entry.SimulatedStore.ROW;
import static dev.sidekey.field.FieldFixtures.ROUNDS;
import static dev.sidekey.field.FieldFixtures.SEED;
import static dev.sidekey.format.IndexFixtures.index;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.entry.SimulatedStore.Write;
import dev.sidekey.format.Format;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue.Type;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

/** {@link Entries} against every state that a simulated store can reach with no further write. */
class ReachableStatesTest {
  private static final String FIELDS =
      "a: d:a, b: d:b, tag: {family: d, values: true}, k: {row_key: {}}";

  private static final List<Entries> INDEXES =
      Stream.of(
              "key: [a]",
              "key: [a, b]",
              "key: [a], include: [b]",
              "key: [a, b], include: [k]",
              "key: [a], include: [b], where: b IS NULL",
              "key: [a], include: [b], where: b = 'x' OR a = 'y'",
              "key: [a], include: [b], where: \"tag['b'] = 'x'\"",
              "key: [k], include: [a]",
              "key: [k, b]",
              "key: [tag], include: [b]")
          .map(index -> new Entries(index(FIELDS, index)))
          .toList();

  private record Sight(List<Write> visible, long now) {}

  private final Random random = new Random(SEED);

  @Test
  void everyReachableStateHasItsEntriesAndNoneContradictsACoveringOne() throws IOException {
    int covered = 0;
    for (int round = 0; round < ROUNDS / 3; round++) {
      SimulatedStore store = someStore(true);
      Set<Sight> sights = new HashSet<>();
      store.reachable().forEach(later -> sights.add(new Sight(later.visible(), later.now())));
      for (Entries index : INDEXES) {
        RowEntries entries = index.of(history(store));
        for (Sight sight : sights) {
          covered += check(index, entries, sight, store);
        }
      }
    }
    assertThat(covered).isGreaterThan(ROUNDS);
  }

  @Test
  void aRowThatCannotChangeHasJustTheEntriesOfWhatItShows() {
    for (int round = 0; round < ROUNDS / 3; round++) {
      SimulatedStore store = someStore(false);
      for (Entries index : INDEXES) {
        RowEntries entries = index.of(history(store));
        assertThat(entries.all())
            .as("%s of %s", index.index(), store)
            .usingRecursiveFieldByFieldElementComparator()
            .containsExactlyElementsOf(index.ofVisible(ROW, cells(store.visible())).all())
            .allMatch(entry -> entry.covers() == index.index().isCovering());
      }
    }
  }

  @Test
  void aDeletedPutReturnsIfAFlushSkipsItsTombstone() throws IOException {
    SimulatedStore store =
        new SimulatedStore(List.of(List.of()), 1, NO_TTL, 1)
            .with(new Write(Type.Put, "a", 1, NO_TTL, "deleted", 1))
            .flushed()
            .with(new Write(Type.DeleteColumn, "a", 2, NO_TTL, "", 2))
            .with(new Write(Type.Put, "a", 3, NO_TTL, "surplus", 3))
            .with(new Write(Type.Put, "a", 4, 1, "expiring", 4));
    Entries index = INDEXES.get(0);

    assertThat(store.reachable())
        .flatMap(SimulatedStore::visible)
        .map(Write::value)
        .contains("deleted");
    for (SimulatedStore later : store.reachable()) {
      check(index, index.of(history(store)), new Sight(later.visible(), later.now()), store);
    }
  }

  /** Returns how many entries would answer on their own. */
  private static int check(Entries index, RowEntries entries, Sight sight, SimulatedStore store)
      throws IOException {
    Object[] context = {index.index().definition(), store, sight};
    RowEntries needed = index.ofVisible(ROW, cells(sight.visible));
    for (Entry entry : needed.all()) {
      Entry held = entries.get(entry.key());
      assertThat(held != null && held.expiry() >= sight.now)
          .as("an entry in %s of %s for %s", context)
          .isTrue();
    }
    int answering = 0;
    for (Entry entry : entries.all()) {
      // A reader whose clock is as far behind as it may be.
      long clock = sight.now - Format.CLOCK_SKEW_MILLIS;
      Cell[] answer = index.values().cells(index.keys().parse(entry.key()), entry.value(), clock);
      if (answer != null) {
        answering++;
        Stream<Cell> truth =
            Stream.of(cells(sight.visible))
                .filter(
                    cell ->
                        index.values().columns().stream()
                            .anyMatch(it -> CellUtil.matchingQualifier(cell, it.qualifier())));
        assertThat(needed.get(entry.key())).as("%s of %s answers for %s", context).isNotNull();
        assertThat(show(Stream.of(answer))).as("%s of %s for %s", context).isEqualTo(show(truth));
      }
    }
    return answering;
  }

  private SimulatedStore someStore(boolean wild) {
    long familyTtl = wild && random.nextInt(4) == 0 ? 4 : NO_TTL;
    SimulatedStore store =
        new SimulatedStore(List.of(List.of()), random.nextInt(1, 4), familyTtl, 1);
    int writes = random.nextInt(1, 9);
    for (int id = 1; id <= writes; id++) {
      store = store.with(someWrite(wild, id));
      if (random.nextInt(3) == 0 && store.files().size() < 4) {
        store = store.flushed();
      }
      if (random.nextInt(4) == 0) {
        List<SimulatedStore> next = store.successors();
        store = next.get(random.nextInt(next.size()));
      }
    }
    return store;
  }

  private Write someWrite(boolean wild, int id) {
    String column = random.nextBoolean() ? "a" : "b";
    long timestamp = wild ? random.nextInt(1, 5) : id;
    int kind = random.nextInt(wild ? 0 : 2, 12);
    return switch (kind) {
      case 0 -> new Write(Type.Delete, column, timestamp, NO_TTL, "", id);
      case 1 -> new Write(Type.DeleteFamilyVersion, "", timestamp, NO_TTL, "", id);
      case 2 -> new Write(Type.DeleteColumn, column, timestamp, NO_TTL, "", id);
      case 3 -> new Write(Type.DeleteFamily, "", timestamp, NO_TTL, "", id);
      default -> {
        long ttl = wild && kind < 7 ? random.nextInt(1, 5) : NO_TTL;
        yield new Write(Type.Put, column, timestamp, ttl, "xyz".substring(id % 3, id % 3 + 1), id);
      }
    };
  }

  private static RowHistory history(SimulatedStore store) {
    List<Version> versions = new ArrayList<>();
    store.all().forEach(write -> versions.add(Version.stored(write.cell())));
    long ttl = store.familyTtl() == NO_TTL ? Format.NEVER : store.familyTtl();
    // A server whose clock is as far ahead as it may be.
    long clock = store.now() + Format.CLOCK_SKEW_MILLIS;
    return new RowHistory(ROW, versions, family -> new Retention(ttl, store.versions()), clock);
  }

  private static Cell[] cells(List<Write> writes) {
    return writes.stream().map(Write::cell).toArray(Cell[]::new);
  }

  private static List<String> show(Stream<Cell> cells) {
    return cells
        .map(
            cell ->
                Bytes.toString(CellUtil.cloneQualifier(cell))
                    + cell.getTimestamp()
                    + Bytes.toString(CellUtil.cloneValue(cell)))
        .toList();
  }
}
