package dev.sidekey.client.run;

import dev.sidekey.client.lease.Reports;
import dev.sidekey.client.plan.Path;
import dev.sidekey.client.plan.Plan;
import dev.sidekey.client.region.Store;
import dev.sidekey.client.stream.Candidate;
import dev.sidekey.client.stream.Candidates;
import dev.sidekey.client.stream.KeyRanges;
import dev.sidekey.client.stream.PageSize;
import dev.sidekey.client.stream.Reading;
import dev.sidekey.client.stream.StoredEntry;
import dev.sidekey.client.stream.UncoveredRows;
import dev.sidekey.condition.Condition;
import dev.sidekey.field.RowValues;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.ValueFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Turns a path's candidates into matching rows, in the same order. A row is kept only at the first
 * position that its present cells give it, so it comes once whatever stale entries it has.
 */
final class Checker implements Matches {
  private static final long MAX_BATCH_BYTES = 4 << 20;
  private static final long MAX_SETTLED_BYTES = 4 << 20;

  private final Plan plan;
  private final Reading reading;
  private final Reports reports;
  private final Candidates candidates;
  private final Pace pace;
  private final boolean repeatsRows;
  private final Deque<Found> found = new ArrayDeque<>();

  /** Some rows that need no more fetching. Only a saving: forgetting them changes no answer. */
  private final Set<byte[]> settled = new TreeSet<>(Bytes.BYTES_COMPARATOR);

  private long settledBytes;

  /** The least position not yet read; null at the end. */
  private byte @Nullable [] target;

  Checker(Plan plan, Reading reading, Reports reports, byte[] from, long wanted) {
    this.plan = plan;
    this.reading = reading;
    this.reports = reports;
    candidates = plan.path.open(reading, PageSize.wanting(wanted));
    pace = new Pace(wanted);
    repeatsRows = plan.path.repeatsRows();
    target = from;
  }

  @Override
  public @Nullable Found next() throws IOException {
    while (found.isEmpty() && target != null) {
      check(pull(pace.next()));
    }
    return found.poll();
  }

  private List<Candidate> pull(int size) throws IOException {
    List<Candidate> batch = new ArrayList<>();
    long bytes = 0;
    while (target != null && batch.size() < size && bytes < MAX_BATCH_BYTES) {
      Candidate next = candidates.seek(target);
      target = next == null ? null : ByteRange.after(next.position);
      if (next != null
          && plan.rows.contains(next.row)
          && !reading.ignored().contains(next.row)
          && !settled.contains(next.row)) {
        batch.add(next);
        bytes += next.weight();
      }
    }
    return batch;
  }

  private void check(List<Candidate> batch) throws IOException {
    long now = System.currentTimeMillis();
    Cell[] @Nullable [] covered = new Cell[batch.size()][];
    Map<ByteBuffer, Integer> places = new HashMap<>();
    List<byte[]> rows = new ArrayList<>();
    for (int i = 0; i < covered.length; i++) {
      Candidate candidate = batch.get(i);
      covered[i] = coveredCells(candidate, now);
      if (covered[i] == null
          && candidate.cells == null
          && places.putIfAbsent(ByteBuffer.wrap(candidate.row), rows.size()) == null) {
        rows.add(candidate.row);
      }
    }
    Result[] fetched = rows.isEmpty() ? new Result[0] : reading.fetch(rows);
    for (int i = 0; i < covered.length; i++) {
      Candidate candidate = batch.get(i);
      if (covered[i] != null) {
        checkEntry(candidate, RowValues.of(candidate.row, covered[i]));
      } else if (!settled.contains(candidate.row)) {
        Integer place = places.get(ByteBuffer.wrap(candidate.row));
        checkRow(candidate, place == null ? candidate.cells : fetched[place].rawCells());
      }
    }
    long bytes = 0;
    for (Result row : fetched) {
      bytes += Store.weight(row.isEmpty() ? Collections.emptyList() : row.listCells());
    }
    pace.record(batch.size(), found.size(), fetched.length, bytes);
  }

  private Cell @Nullable [] coveredCells(Candidate candidate, long now) throws IOException {
    StoredEntry entry = candidate.entry;
    if (plan.entryChecks == null || entry == null) {
      return null;
    }
    if (entry.confirmed) {
      return entry.index.entries().values().cells(entry.parsed, entry.value, now);
    }
    if (ValueFormat.covers(entry.value)) {
      reports.add(entry.index, entry.key, candidate.row);
    }
    return null;
  }

  private void checkEntry(Candidate candidate, RowValues row) {
    for (Condition check : Objects.requireNonNull(plan.entryChecks)) {
      if (!check.holds(row)) {
        return;
      }
    }
    keep(candidate, row);
  }

  private void checkRow(Candidate candidate, Cell @Nullable [] cells) throws UncoveredRows {
    RowValues row = RowValues.of(candidate.row, cells);
    boolean matches = !row.cells().isEmpty() && plan.question.condition.holds(row);
    int order = 0;
    if (matches && !plan.path.isByRow()) {
      byte[] first = plan.path.positionOf(row);
      if (first == Path.UNKNOWN) {
        throw new UncoveredRows(KeyRanges.of(KeyRanges.only(candidate.row)));
      }
      order = first == null ? 1 : Bytes.compareTo(first, candidate.position);
    }
    if (matches && order == 0) {
      keep(candidate, row);
    } else if (candidate.entry != null) {
      reportIfSurplus(candidate.entry, candidate.row, cells);
    }
    if (repeatsRows && order <= 0) {
      settle(candidate.row);
    }
  }

  private void keep(Candidate candidate, RowValues row) {
    found.add(
        new Found(
            row, plan.order == null ? Strays.indexed(candidate.position) : plan.order.rank(row)));
  }

  private void reportIfSurplus(StoredEntry entry, byte[] row, Cell @Nullable [] cells) {
    if (entry.index.entries().ofVisible(row, cells).get(entry.key) == null) {
      reports.add(entry.index, entry.key, row);
    }
  }

  private void settle(byte[] row) {
    settledBytes += 64 + row.length;
    if (settledBytes > MAX_SETTLED_BYTES) {
      settled.clear();
      settledBytes = 0;
    }
    settled.add(row);
  }
}
