package dev.sidekey.model;

import static dev.sidekey.model.ModelField.bytes;
import static dev.sidekey.model.ModelField.text;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Row;
import dev.sidekey.client.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Result;

/** Compares each index's answers with what a plain scan gives. */
final class AnswerCheck {
  private record Question(ModelIndex index, String operator, Object value) {
    ModelField field() {
      return index.key().get(0);
    }

    /** What a covering index can answer alone, or else nothing, for the whole row. */
    List<ModelField> selected() {
      return index.include().isEmpty()
          ? List.of()
          : Stream.concat(index.key().stream(), index.include().stream())
              .filter(field -> field.qualifier != null)
              .toList();
    }

    Query query() {
      String where = index.where() == null ? "" : " AND " + index.where().text();
      Object parameter = value instanceof String text ? bytes(text) : value;
      Query query =
          Query.where(field() + " " + operator + " ?" + where, parameter).useIndex(index.name());
      return selected().isEmpty()
          ? query
          : query.select(selected().stream().map(ModelField::name).toArray(String[]::new));
    }

    boolean matches(Result row) {
      return index.admits(row) && field().values(row).stream().anyMatch(this::accepts);
    }

    private boolean accepts(Object candidate) {
      int order =
          value instanceof Long number
              ? Long.compare((long) candidate, number)
              : ((String) candidate).compareTo((String) value);
      return operator.contains(order < 0 ? "<" : order == 0 ? "=" : ">");
    }

    /** The cells that the answer must give, timestamps included. */
    List<String> cells(Result row) {
      return Arrays.stream(row.rawCells())
          .filter(
              cell -> selected().isEmpty() || selected().stream().anyMatch(it -> it.reads(cell)))
          .map(RandomWrites::describe)
          .toList();
    }

    @Override
    public String toString() {
      return "%s %s '%s' on %s"
          .formatted(field(), operator, RandomWrites.shown(value.toString()), index.name());
    }
  }

  private final Random random;
  private final ModelTable table;
  private final IndexedTable indexed;
  private long rowsCompared;

  AnswerCheck(Random random, ModelTable table, IndexedTable indexed) {
    this.random = random;
    this.table = table;
    this.indexed = indexed;
  }

  /** Asks every index for all its rows, and some for a part of them. */
  void check() throws IOException {
    List<Result> rows = table.scan();
    for (ModelIndex index : ModelIndex.ALL) {
      boolean numeric = index.key().get(0) == ModelField.N;
      rows = check(new Question(index, ">=", numeric ? (Object) (-1_000_000L) : ""), rows);
      if (random.nextInt(4) == 0) {
        List<String> texts =
            index.key().get(0) == ModelField.TAG ? RandomWrites.TAGS : RandomWrites.TEXTS;
        Object value =
            numeric ? (Object) random.nextLong(-3, 4) : texts.get(random.nextInt(texts.size()));
        String operator = List.of("=", "=", "<", "<=", ">").get(random.nextInt(5));
        rows = check(new Question(index, operator, value), rows);
      }
    }
  }

  long rowsCompared() {
    return rowsCompared;
  }

  /** Cells expire meanwhile, so an answer is wrong only between two equal scans. */
  private List<Result> check(Question question, List<Result> lastScan) throws IOException {
    List<Result> rows = lastScan;
    while (true) {
      Map<String, List<String>> expected = new TreeMap<>();
      rows.stream()
          .filter(question::matches)
          .forEach(row -> expected.put(text(row.getRow()), question.cells(row)));
      Map<String, List<String>> answer = ask(question);
      if (answer.equals(expected)) {
        rowsCompared += answer.size();
        return rows;
      }
      List<Result> again = table.scan();
      if (allCells(again).equals(allCells(rows))) {
        String row =
            RandomWrites.ROWS.stream()
                .filter(it -> !Objects.equals(answer.get(it), expected.get(it)))
                .findFirst()
                .orElseThrow();
        throw table.fault(
            "%s gave %s, and a scan %s".formatted(question, answer.get(row), expected.get(row)),
            row);
      }
      rows = again;
    }
  }

  private Map<String, List<String>> ask(Question question) throws IOException {
    Map<String, List<String>> answer = new TreeMap<>();
    try (Rows rows = indexed.query(question.query())) {
      for (Row row : rows) {
        String key = text(row.key());
        answer.merge(key, question.cells(row.result()), (first, second) -> List.of("twice"));
      }
    }
    return answer;
  }

  private static List<String> allCells(List<Result> rows) {
    List<String> cells = new ArrayList<>();
    rows.forEach(
        row -> row.listCells().forEach(cell -> cells.add(cell + RandomWrites.describe(cell))));
    return cells;
  }
}
