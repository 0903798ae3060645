package dev.sidekey.chaos;

import static java.util.Objects.requireNonNull;

import dev.sidekey.chaos.Answer.Found;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Holds one answer against the history, by the first of Sidekey's guarantees. */
final class Judge {
  private final History history;
  private final Answer answer;
  private final Question question;
  private final List<String> violations = new ArrayList<>();
  private final List<Integer> suspects = new ArrayList<>();
  private int demanded;

  Judge(History history, Answer answer) {
    this.history = history;
    this.answer = answer;
    this.question = answer.question();
    Map<Integer, Integer> times = new HashMap<>();
    answer.rows().forEach(found -> times.merge(found.row(), 1, Integer::sum));
    answer.rows().forEach(this::checkReturned);
    checkOrder();
    history.rows().forEach((row, past) -> checkSteady(row, past, times.getOrDefault(row, 0)));
  }

  List<String> violations() {
    return violations;
  }

  /** The rows that the violations name. */
  List<Integer> suspects() {
    return suspects;
  }

  /** How many rows the answer had to hold. A run in which that is never any proves little. */
  int demanded() {
    return demanded;
  }

  /** A returned row matches, and is as it may have been at some moment while the query ran. */
  private void checkReturned(Found found) {
    RowHistory past = history.rows().getOrDefault(found.row(), new RowHistory());
    if (!question.test().holds(found.row(), found::value)) {
      report("does not match, as " + found.values(), found.row(), past);
    } else if (!explain(found, past, new EnumMap<>(Column.class))) {
      report("was never " + found.values() + " while the query ran", found.row(), past);
    }
  }

  /** Looks for a write to explain each column's value, such that no write shows only in part. */
  private boolean explain(Found found, RowHistory past, Map<Column, Write> chosen) {
    if (chosen.size() == question.selected().size()) {
      return true;
    }
    Column column = question.selected().get(chosen.size());
    List<Write> possible = possible(past, column);
    for (Write write : possible) {
      boolean fits =
          write.isGrowth()
              ? found.value(column) > possible.get(0).value(column)
              : found.value(column) == write.value(column);
      if (fits && isAtomic(column, write, chosen)) {
        chosen.put(column, write);
        if (explain(found, past, chosen)) {
          return true;
        }
        chosen.remove(column);
      }
    }
    return false;
  }

  private static boolean isAtomic(Column column, Write write, Map<Column, Write> chosen) {
    for (Map.Entry<Column, Write> entry : chosen.entrySet()) {
      Write other = entry.getValue();
      if ((write.values.containsKey(entry.getKey()) && other.rank < write.rank)
          || (other.values.containsKey(column) && write.rank < other.rank)) {
        return false;
      }
    }
    return true;
  }

  /** A matching row whose indexed values cannot have changed meanwhile comes exactly once. */
  private void checkSteady(int row, RowHistory past, int times) {
    Map<Column, Long> values = new EnumMap<>(Column.class);
    for (Column column : question.deciding()) {
      List<Write> possible = possible(past, column);
      long value = possible.get(0).value(column);
      for (Write write : possible) {
        if (write.value(column) != value) {
          return;
        }
      }
      values.put(column, value);
    }
    if (question.test().holds(row, column -> requireNonNull(values.get(column)))) {
      demanded += answer.complete() ? 1 : 0;
      if (times > 1 || (times == 0 && answer.complete())) {
        report(times == 0 ? "is missing" : "came " + times + " times", row, past);
      }
    }
  }

  private void checkOrder() {
    Column order = question.order();
    List<Found> rows = answer.rows();
    for (int i = 1; order != null && i < rows.size(); i++) {
      if (rows.get(i).value(order) < rows.get(i - 1).value(order)) {
        violations.add(answer + ": " + rows.get(i) + " came after " + rows.get(i - 1));
      }
    }
  }

  private List<Write> possible(RowHistory past, Column column) {
    return past.possible(column, answer.begun(), answer.ended());
  }

  private void report(String what, int row, RowHistory past) {
    StringBuilder text = new StringBuilder(answer + ": row " + row + " " + what);
    question.selected().stream()
        .flatMap(column -> possible(past, column).stream())
        .filter(write -> write.begun >= 0)
        .distinct()
        .forEach(write -> text.append("\n    ").append(write));
    violations.add(text.toString());
    suspects.add(row);
  }
}
