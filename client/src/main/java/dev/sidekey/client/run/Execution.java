package dev.sidekey.client.run;

import dev.sidekey.client.QueryException;
import dev.sidekey.client.lease.Drain;
import dev.sidekey.client.lease.ReadyIndex;
import dev.sidekey.client.lease.Reports;
import dev.sidekey.client.plan.Order;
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
import dev.sidekey.field.RowValues;
import dev.sidekey.field.Words;
import dev.sidekey.format.ByteRange;
import dev.sidekey.spec.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan. All its state is the rank of the last row and the set of strays, so after a
 * page token, a loss of coverage or a failed call it goes on in the same way: by opening its
 * streams anew from there.
 */
public final class Execution {
  /** Past this many rows, a sort that no index helps with would read its rows too many times. */
  static final int MAX_SORTED = 100_000;

  /** With more always-recheck rows than this, the whole table is scanned. */
  private static final int MAX_RECHECKED = 10_000;

  private static final byte[] START = {};

  private final Plan plan;
  private final Store store;
  private final Reading reading;
  private final Reports reports;
  private final Strays strays;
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
    this.reports = reports;
    reading = new Reading(store, plan.columns(), plan.guarded);
    strays = after == null ? new Strays() : after.strays;
    last = after == null ? null : after.rank;
    wanted = limit;
  }

  /** Waits for deferred indexes, and finds the rows that the indexes do not hold. */
  public void start(boolean allowLag, Deadline deadline) throws IOException {
    if (isScanningStrays()) {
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
      Matches open = stream == null ? open() : stream;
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
    return strayRows().list().size();
  }

  private boolean isScanningStrays() {
    return plan.order == null && last != null && Strays.isScanned(last);
  }

  private KeyRanges strayRows() {
    return strays.all().intersect(plan.rows);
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

  private Matches open() {
    reading.ignore(strays.all());
    Order order = plan.order;
    if (order == null) {
      return openUnordered();
    }
    boolean hasStrays = !strays.all().isEmpty();
    if (hasStrays && plan.rows.minus(strays.all()).isEmpty()) {
      return sorted(new StraySource(order), order);
    }
    Matches indexed = sorted(new PathSource(order), order);
    return hasStrays
        ? new Interleaved(indexed, sorted(new StraySource(order), order), order)
        : indexed;
  }

  private Matches openUnordered() {
    byte[] from = last == null ? START : ByteRange.after(last[1]);
    boolean second = isScanningStrays();
    Matches indexed = second ? () -> null : new Checker(plan, reading, reports, from, wanted);
    if (strays.all().isEmpty()) {
      return indexed;
    }
    Matches scanned =
        scanStrays(
            second ? from : START,
            wanted,
            row -> strays.isOwed(row, plan.path) ? Strays.scanned(row.key()) : null);
    return () -> {
      Found found = indexed.next();
      return found == null ? scanned.next() : found;
    };
  }

  private Matches sorted(Sorter.Source source, Order order) {
    long rows = Math.max(1, Math.min(wanted, Integer.MAX_VALUE)) + 1;
    return new Sorter(source, order, last, rows, Sorter.MAX_BYTES);
  }

  /** The matching strays in row order, but for those that are given no rank. */
  private Matches scanStrays(
      byte[] from, long rows, Function<RowValues, byte @Nullable [][]> ranks) {
    Candidates scan = reading.rows(strayRows(), PageSize.wanting(rows));
    return new Matches() {
      private byte[] target = from;

      @Override
      public @Nullable Found next() throws IOException {
        for (Candidate next = scan.seek(target); next != null; next = scan.seek(target)) {
          target = ByteRange.after(next.row);
          RowValues row = RowValues.of(next.row, next.cells);
          byte[][] rank = plan.question.condition.holds(row) ? ranks.apply(row) : null;
          if (rank != null) {
            return new Found(row, rank);
          }
        }
        return null;
      }
    };
  }

  private final class StraySource implements Sorter.Source {
    private final Order order;

    StraySource(Order order) {
      this.order = order;
    }

    @Override
    public Matches open(byte @Nullable [][] after) {
      byte[] from = after != null && order.isByRow() ? ByteRange.after(after[0]) : START;
      return scanStrays(from, order.isByRow() ? wanted : Long.MAX_VALUE, order::rank);
    }

    @Override
    public boolean isPassed(byte[][] held, byte[][] latest) {
      return order.isByRow();
    }
  }

  private final class PathSource implements Sorter.Source {
    private final Order order;
    private final int served;

    PathSource(Order order) {
      this.order = order;
      served = plan.path.served(order);
    }

    @Override
    public Matches open(byte @Nullable [][] after) {
      byte[] from = after == null ? START : plan.path.seek(order, after);
      Matches rows =
          new Checker(plan, reading, reports, from, served > 0 ? wanted : Long.MAX_VALUE);
      if (from.length > 0 && plan.path.seeksPastMissing(order)) {
        return thenMissing(rows);
      }
      return served > 0 || wanted <= MAX_SORTED ? rows : refusingMany(rows);
    }

    @Override
    public boolean isPassed(byte[][] held, byte[][] latest) {
      return plan.path.isPassed(order, held, latest, served);
    }

    /** Only a reader that gets to the end pays for the search for rows without the first value. */
    private Matches thenMissing(Matches rows) {
      return new Matches() {
        private @Nullable Matches again;

        @Override
        public @Nullable Found next() throws IOException {
          if (again == null) {
            Found found = rows.next();
            if (found != null) {
              return found;
            }
            again = new Checker(plan, reading, reports, START, Long.MAX_VALUE);
          }
          Matches all = again;
          Found found = all.next();
          while (found != null && found.rank[0] != null) {
            found = all.next();
          }
          return found;
        }
      };
    }

    private Matches refusingMany(Matches rows) {
      return new Matches() {
        private int count;

        @Override
        public @Nullable Found next() throws IOException {
          Found found = rows.next();
          if (found != null && ++count > MAX_SORTED) {
            throw new QueryException(
                String.format(
                    Locale.ROOT,
                    "More than %,d rows match, and the plan does not read them in order. Set a limit"
                        + " of at most that many, or use an index whose key ends with [%s]",
                    MAX_SORTED,
                    Words.printable(order.toString())));
          }
          return found;
        }
      };
    }
  }
}
