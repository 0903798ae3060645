package dev.sidekey.client.run;

import dev.sidekey.client.lease.Drain;
import dev.sidekey.client.lease.ReadyIndex;
import dev.sidekey.client.lease.Reports;
import dev.sidekey.client.plan.Plan;
import dev.sidekey.client.region.Deadline;
import dev.sidekey.client.region.Store;
import dev.sidekey.client.stream.Candidate;
import dev.sidekey.client.stream.Candidates;
import dev.sidekey.client.stream.KeyRanges;
import dev.sidekey.client.stream.Lane;
import dev.sidekey.client.stream.PageSize;
import dev.sidekey.client.stream.Reading;
import dev.sidekey.client.stream.UncoveredRows;
import dev.sidekey.format.ByteRange;
import dev.sidekey.spec.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan. All its state is the rank of the last row and the set of strays, so after a
 * page token, a loss of coverage or a failed call it goes on in the same way: by opening its {@code
 * Pipeline} anew from there.
 */
public final class Execution {
  /** With more always-recheck rows than this, the whole table is scanned. */
  private static final int MAX_RECHECKED = 10_000;

  private static final byte[] START = {};

  private final Plan plan;
  private final Store store;
  private final Reading reading;
  private final Strays strays;
  private final Pipeline pipeline;
  private long wanted;
  private byte @Nullable [][] last;
  private @Nullable Matches stream;
  private @Nullable Found peeked;

  /**
   * @param limit how many rows the caller means to take
   */
  public Execution(Plan plan, Store store, Reports reports, long limit, @Nullable PageToken after) {
    this.plan = plan;
    this.store = store;

    reading = new Reading(store, plan.columns(), plan.guarded);
    strays = after == null ? new Strays() : after.strays;
    last = after == null ? null : after.rank;
    wanted = limit;
    pipeline = new Pipeline(plan, reading, reports, strays, () -> wanted);
  }

  /** Waits for deferred indexes, and finds the rows that the indexes do not hold. */
  public void start(boolean allowLag, Deadline deadline) throws IOException {
    if (Strays.isScanning(plan, last)) {
      return;
    }
    for (ReadyIndex index : plan.indexes()) {
      if (!allowLag && index.index().writes() == Index.Writes.DEFERRED) {
        Drain.await(store, index, deadline);
      }
      if (!index.uncovered().isEmpty()) {
        addStrays(KeyRanges.of(index.uncovered()));
      }
      if (index.hasRecheck()) {
        addRechecked(index);
      }
    }
  }

  /** The next row, which is not consumed. The limit is the caller's to keep. */
  public @Nullable Found peek() throws IOException {
    while (peeked == null) {
      Matches open = stream == null ? pipeline.open(last) : stream;
      // Stays null if the read fails, since the stream may have lost its place.
      stream = null;
      try {
        peeked = open.next();
        stream = open;
        break;
      } catch (UncoveredRows e) {
        addStrays(e.rows);
      }
    }
    return peeked;
  }

  public @Nullable Found next() throws IOException {
    Found found = peek();
    if (found != null) {
      peeked = null;
      last = found.rank;
      wanted--;
    }
    return found;
  }

  /** For the rows after those that {@link #next} has returned. */
  public String pageToken() {
    return PageToken.write(store.name(), plan, last, strays);
  }

  public Reading reading() {
    return reading;
  }

  /** The number of row ranges that are scanned in place of an index. */
  public int scannedRanges() {
    return strays.within(plan).list().size();
  }

  private void addStrays(KeyRanges rows) {
    strays.add(rows, plan.order != null || last == null ? START : last[1]);
    reading.ignore(strays.all());
  }

  private void addRechecked(ReadyIndex index) throws IOException {
    Lane lane = new Lane(index, index.keys().recheckRange().start(), KeyRanges.ALL, true);
    while (true) {
      Candidates entries = reading.entries(lane, plan.rows.hull(), PageSize.wanting(MAX_RECHECKED));
      List<ByteRange> rows = new ArrayList<>();
      try {
        Candidate next = entries.seek(START);
        while (next != null && rows.size() < MAX_RECHECKED) {
          rows.add(KeyRanges.only(next.row));
          next = entries.seek(ByteRange.after(next.row));
        }
        addStrays(next == null ? KeyRanges.of(rows) : KeyRanges.ALL);
        return;
      } catch (UncoveredRows e) {
        addStrays(e.rows);
      }
    }
  }
}
