package dev.sidekey.chaos;

import dev.sidekey.chaos.Answer.Found;
import dev.sidekey.chaos.Journal.Tally;
import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.QueryException;
import dev.sidekey.client.Row;
import dev.sidekey.client.Rows;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;

/** Asks questions, and has each answer judged. */
final class Reader {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  private final IndexedTable indexed;
  private final Table table;
  private final History history;
  private final Journal journal;
  private final Random random;

  private interface Source {
    void read(BiConsumer<byte[], Result> rows) throws IOException;
  }

  Reader(IndexedTable indexed, Table table, History history, Journal journal, Random random) {
    this.indexed = indexed;
    this.table = table;
    this.history = history;
    this.journal = journal;
    this.random = random;
  }

  /** Asks something at random, for rows that share the given values. */
  void step(int row, Map<Column, Long> values) {
    int form = random.nextInt(Question.FORMS + 1);
    if (form < Question.FORMS) {
      ask(form, row, values);
    } else {
      scanByKind(like(values).applyAsLong(Column.KIND));
    }
  }

  /** Returns whether there was a whole answer. */
  boolean ask(int form, int row, Map<Column, Long> values) {
    return ask(Question.about(form, row, like(values), random), random.nextInt(5) == 0);
  }

  boolean ask(Question question, boolean paged) {
    Query query = paged ? query(question).limit(3 + random.nextInt(20)) : query(question);
    return judge(
        Objects.requireNonNullElse(question.index(), "planned"),
        question,
        found -> {
          String token = null;
          do {
            try (Rows rows = indexed.query(query.after(token))) {
              for (Row next = rows.next(); next != null; next = rows.next()) {
                found.accept(next.key(), next.result());
              }
              journal.note(rows.explanation().toString().replace('\n', ' '));
              token = paged ? rows.pageToken() : null;
            } catch (QueryException e) {
              // As documented, a token is refused once its plan is no longer possible.
              if (token != null
                  && String.valueOf(e.getMessage()).contains("indexes have changed")) {
                throw new IOException(e);
              }
              throw e;
            }
          } while (token != null);
        });
  }

  /** Shows that no acknowledged write is lost, with no index involved. */
  boolean scanEverything() {
    return judge("full scan", Question.everything(), scan(new Scan()));
  }

  /** A stock scan, which a local index speeds up. */
  private void scanByKind(long kind) {
    Column column = Column.KIND;
    SingleColumnValueFilter filter =
        new SingleColumnValueFilter(
            column.family(), column.qualifier(), CompareOperator.EQUAL, column.encode(kind));
    filter.setFilterIfMissing(true);
    // Of one family, because HBase itself can tear a row of several during a flush (HBASE-29254).
    Question question = Question.equal(null, column, it -> kind, Column.DATA);
    judge("filtered scan", question, scan(new Scan().addFamily(column.family()).setFilter(filter)));
  }

  private Source scan(Scan scan) {
    return found -> {
      try (ResultScanner rows = table.getScanner(scan)) {
        for (Result row = rows.next(); row != null; row = rows.next()) {
          found.accept(row.getRow(), row);
        }
      }
    };
  }

  private static Query query(Question question) {
    Query query = Query.where(question.condition()).timeout(TIMEOUT);
    if (!question.selected().equals(Question.ALL)) {
      query = query.select(question.selected().stream().map(Column::field).toArray(String[]::new));
    }
    if (question.index() != null) {
      query = query.useIndex(question.index());
    }
    return question.order() == null ? query : query.orderBy(question.order().field());
  }

  private ToLongFunction<Column> like(Map<Column, Long> values) {
    long any = random.nextInt(Column.SIZES);
    return column -> {
      long value = values.getOrDefault(column, Column.ABSENT);
      return value >= 0 ? value : column == Column.SIZE ? any : 1 + any % Column.KINDS;
    };
  }

  /** Tells a wrong index from a lost write, before later writes blur the difference. */
  private void noteCells(int row) {
    byte[] key = Keys.of(row);
    Scan raw = new Scan().withStartRow(key).withStopRow(key, true).setRaw(true).readAllVersions();
    try (ResultScanner rows = table.getScanner(raw)) {
      journal.say("Row " + row + " now holds " + rows.next());
    } catch (IOException e) {
      journal.say("Row " + row + " cannot be read just now: " + e);
    }
  }

  private boolean judge(String kind, Question question, Source source) {
    List<Found> rows = new ArrayList<>();
    long begun = history.beginQuery();
    IOException failure = null;
    try {
      source.read(
          (key, row) ->
              rows.add(new Found(Keys.number(key), Column.read(question.selected(), row))));
    } catch (IOException e) {
      failure = e;
    }
    Answer answer = new Answer(question, begun, history.now(), rows, failure == null);
    Judge judge = new Judge(history, answer);
    history.endQuery(begun);

    journal.note(kind + " " + answer + " gave " + rows.stream().map(Found::row).toList());
    judge.violations().forEach(violation -> journal.violation(kind + " " + violation));
    judge.suspects().stream().limit(3).forEach(this::noteCells);
    journal.count(Tally.ROWS, "returned", rows.size());
    journal.count(Tally.ROWS, "required", judge.demanded());
    if (failure == null) {
      journal.count(Tally.ANSWERED, kind, 1);
    } else {
      journal.count(Tally.FAILED, failure.getClass().getSimpleName(), 1);
      journal.note("and failed: " + failure.toString().lines().findFirst().orElse(""));
    }
    return failure == null;
  }
}
