package dev.sidekey.client.run;

import dev.sidekey.client.QueryException;
import dev.sidekey.client.lease.Reports;
import dev.sidekey.client.plan.Order;
import dev.sidekey.client.plan.Plan;
import dev.sidekey.client.stream.Candidate;
import dev.sidekey.client.stream.Candidates;
import dev.sidekey.client.stream.PageSize;
import dev.sidekey.client.stream.Reading;
import dev.sidekey.field.RowValues;
import dev.sidekey.field.Words;
import dev.sidekey.format.ByteRange;
import java.io.IOException;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts together the streams that give a plan's rows: a {@link Checker} for those of its path and a
 * scan for the strays, each behind a {@link Sorter} if there is an order.
 */
final class Pipeline {
  /** Past this many rows, a sort that no index helps with would read its rows too many times. */
  private static final int MAX_SORTED = 100_000;

  private static final byte[] START = {};

  private final Plan plan;
  private final Reading reading;
  private final Reports reports;
  private final Strays strays;

  /** How many more rows the caller means to take. A sort asks again for each of its passes. */
  private final LongSupplier wanted;

  Pipeline(Plan plan, Reading reading, Reports reports, Strays strays, LongSupplier wanted) {
    this.plan = plan;
    this.reading = reading;
    this.reports = reports;
    this.strays = strays;
    this.wanted = wanted;
  }

  /** The rows that rank after {@code last}; all of them for null. */
  Matches open(byte @Nullable [][] last) {
    reading.ignore(strays.all());
    Order order = plan.order;
    if (order == null) {
      return openUnordered(last);
    }
    boolean hasStrays = !strays.all().isEmpty();
    if (hasStrays && plan.rows.minus(strays.all()).isEmpty()) {
      return sorted(new StraySource(order), order, last);
    }
    Matches indexed = sorted(new PathSource(order), order, last);
    return hasStrays
        ? new Interleaved(indexed, sorted(new StraySource(order), order, last), order)
        : indexed;
  }

  private Matches openUnordered(byte @Nullable [][] last) {
    byte[] from = last == null ? START : ByteRange.after(last[1]);
    boolean second = Strays.isScanning(plan, last);
    Matches indexed =
        second ? () -> null : new Checker(plan, reading, reports, from, wanted.getAsLong());
    if (strays.all().isEmpty()) {
      return indexed;
    }
    Matches scanned =
        scanStrays(
            second ? from : START,
            wanted.getAsLong(),
            row -> strays.isOwed(row, plan.path) ? Strays.scanned(row.key()) : null);
    return () -> {
      Found found = indexed.next();
      return found == null ? scanned.next() : found;
    };
  }

  private Matches sorted(Sorter.Source source, Order order, byte @Nullable [][] last) {
    long rows = Math.max(1, Math.min(wanted.getAsLong(), Integer.MAX_VALUE)) + 1;
    return new Sorter(source, order, last, rows, Sorter.MAX_BYTES);
  }

  /** The matching strays in row order, but for those that are given no rank. */
  private Matches scanStrays(
      byte[] from, long rows, Function<RowValues, byte @Nullable [][]> ranks) {
    Candidates scan = reading.rows(strays.within(plan), PageSize.wanting(rows));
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

  /** The strays, which come in row order whatever order is wanted. */
  private final class StraySource implements Sorter.Source {
    private final Order order;

    StraySource(Order order) {
      this.order = order;
    }

    @Override
    public Matches open(byte @Nullable [][] after) {
      byte[] from = after != null && order.isByRow() ? ByteRange.after(after[0]) : START;
      return scanStrays(from, order.isByRow() ? wanted.getAsLong() : Long.MAX_VALUE, order::rank);
    }

    @Override
    public boolean isPassed(byte[][] held, byte[][] latest) {
      return order.isByRow();
    }
  }

  /** The rows of the plan's path, in as much of the order as it serves. */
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
          new Checker(
              plan, reading, reports, from, served > 0 ? wanted.getAsLong() : Long.MAX_VALUE);
      if (from.length > 0 && plan.path.seeksPastMissing(order)) {
        return thenMissing(rows);
      }
      return served > 0 || wanted.getAsLong() <= MAX_SORTED ? rows : refusingMany(rows);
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
