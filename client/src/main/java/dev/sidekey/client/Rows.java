package dev.sidekey.client;

import dev.sidekey.client.plan.Plan;
import dev.sidekey.client.region.Deadline;
import dev.sidekey.client.region.Store;
import dev.sidekey.client.run.Execution;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The result of a query, read as it is consumed, in bounded memory. Not thread-safe. It holds no
 * scanner open, so it may be read as slowly as the caller likes, and again after an {@link
 * IOException}.
 */
public final class Rows implements Iterable<Row>, Closeable {
  private final Plan plan;
  private final Execution run;
  private final Store store;
  private final Deadline deadline;
  private long left;
  private boolean closed;
  private @Nullable Explanation atLimit;

  Rows(Plan plan, Execution run, Store store, Deadline deadline, long limit) {
    this.plan = plan;
    this.run = run;
    this.store = store;
    this.deadline = deadline;
    left = limit;
  }

  /**
   * The next row, or null at the end and from then on.
   *
   * @throws IOException if a read fails or times out. The next call goes on from the last row, with
   *     no gap or repeat
   * @throws QueryException if more rows must be sorted together than can be
   * @throws IllegalStateException if these rows are closed
   */
  public @Nullable Row next() throws IOException {
    if (!hasNext()) {
      return null;
    }
    left--;
    return new Row(Objects.requireNonNull(run.next()).row, plan.question.selection);
  }

  /**
   * The remaining rows. It shares its place with {@link #next}, so a second iterator does not start
   * again. It throws {@link UncheckedIOException} if a read fails.
   */
  @Override
  public Iterator<Row> iterator() {
    return new Iterator<Row>() {
      @Override
      public boolean hasNext() {
        try {
          return Rows.this.hasNext();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }

      @Override
      public Row next() {
        try {
          Row row = Rows.this.next();
          if (row == null) {
            throw new NoSuchElementException();
          }
          return row;
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    };
  }

  /** What was selected; by default {@code ROW_KEY} and every field of the spec. */
  public List<String> columns() {
    return plan.question.selection.labels();
  }

  /**
   * A token for {@link Query#after} that leads to the rows not yet returned, or null if there are
   * none. To know that, it looks for one more row. The token can be read: it holds the last row's
   * key and the values that it was ordered by.
   */
  public @Nullable String pageToken() {
    if (left == 0 && atLimit == null) {
      atLimit = explanation();
    }
    try {
      deadline.restart();
      return run.peek() == null ? null : run.pageToken();
    } catch (IOException e) {
      // There may be more. If the failure lasts, the query for the next page reports it.
      return run.pageToken();
    }
  }

  /** The plan, and what it has cost so far. A look past the limit is told apart, in the words. */
  public Explanation explanation() {
    long entries = run.reading().entriesRead();
    long rows = run.reading().rowsFetched();
    String words = plan.describe();
    if (run.scannedRanges() > 0) {
      words += "\nScan " + run.scannedRanges() + " row range(s) that the index does not cover.";
    }
    if (atLimit == null || atLimit.calls() == store.calls()) {
      return new Explanation(words, entries, rows, store.calls());
    }
    words +=
        String.format(
            Locale.ROOT,
            "\nLooking past the limit, for the page token, took %d more row(s) and %d more call(s).",
            rows - atLimit.rowsFetched(),
            store.calls() - atLimit.calls());
    return new Explanation(words, atLimit.entriesRead(), atLimit.rowsFetched(), atLimit.calls());
  }

  /** Ends the rows. The page token and the explanation can still be taken. */
  @Override
  public void close() {
    closed = true;
  }

  /** Under one deadline. */
  long count() throws IOException {
    long count = 0;
    while (count < left && run.next() != null) {
      count++;
    }
    return count;
  }

  private boolean hasNext() throws IOException {
    if (closed) {
      throw new IllegalStateException("These rows are closed");
    }
    deadline.restart();
    return left > 0 && run.peek() != null;
  }
}
