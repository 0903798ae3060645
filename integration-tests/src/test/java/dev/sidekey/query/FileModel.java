package dev.sidekey.query;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A data file in memory, with random conditions that it evaluates by itself. It uses none of
 * Sidekey's code. Each value is held as its place among the distinct values of its column.
 */
final class FileModel {
  /** A condition's text, and SQL's answer for a row: true, false, or null for unknown. */
  record Clause(String text, IntFunction<Boolean> test) {}

  private record Values(List<String> sorted, int[][] byRow, boolean number, boolean list) {}

  private final Map<String, Values> columns = new LinkedHashMap<>();
  private final List<String> indexed;
  private final int size;

  /** The first column is called ROW_KEY. */
  FileModel(
      List<Map<String, String>> rows,
      List<String> names,
      Set<String> numbers,
      Set<String> lists,
      List<String> indexed) {
    this.indexed = indexed;
    size = rows.size();
    for (String name : names) {
      boolean number = numbers.contains(name);
      List<List<String>> cells =
          rows.stream()
              .map(row -> row.get(name))
              .map(
                  text ->
                      text == null
                          ? List.<String>of()
                          : lists.contains(name) ? List.of(text.split(",")) : List.of(text))
              .toList();
      Comparator<String> order =
          number
              ? Comparator.comparing(BigDecimal::new)
              : Comparator.comparing(Bytes::toBytes, Arrays::compareUnsigned);
      Set<String> texts = cells.stream().flatMap(List::stream).collect(Collectors.toSet());
      Set<String> distinct = new TreeSet<>(order);
      distinct.addAll(texts);
      List<String> sorted = List.copyOf(distinct);
      Map<String, Integer> places = new HashMap<>();
      texts.forEach(text -> places.put(text, Collections.binarySearch(sorted, text, order)));
      int[][] byRow =
          cells.stream()
              .map(items -> items.stream().mapToInt(places::get).toArray())
              .toArray(int[][]::new);
      columns.put(
          columns.isEmpty() ? "ROW_KEY" : name,
          new Values(sorted, byRow, number, lists.contains(name)));
    }
  }

  List<String> singleValued() {
    return columns.keySet().stream().filter(name -> !columns.get(name).list).toList();
  }

  /** The numbers of the matching rows, in an order whose terms end in asc or desc. */
  List<Integer> evaluate(Clause clause, List<String> order) {
    Comparator<Integer> all = (a, b) -> 0;
    for (String term : Stream.concat(order.stream(), Stream.of("ROW_KEY asc")).toList()) {
      int[][] values = columns.get(term.substring(0, term.indexOf(' '))).byRow;
      Comparator<Integer> one =
          Comparator.comparingInt(row -> values[row].length == 0 ? -1 : values[row][0]);
      all = all.thenComparing(term.endsWith("desc") ? one.reversed() : one);
    }
    return IntStream.range(0, size)
        .filter(row -> Boolean.TRUE.equals(clause.test.apply(row)))
        .boxed()
        .sorted(all)
        .toList();
  }

  /** One that the indexes can serve. Its values come mostly from one row, so that some match. */
  Clause condition(Random random) {
    int row = random.nextInt(size);
    Clause served = served(random, row);
    return switch (random.nextInt(10)) {
      case 0, 1, 2 -> and(served, served(random, row));
      case 3, 4 -> and(served, any(random, row, 2));
      case 5 -> or(served, served(random, random.nextInt(size)));
      case 6 -> and(or(served, served(random, random.nextInt(size))), served(random, row));
      case 7 -> or(and(served, any(random, row, 1)), and(served(random, row), served(random, row)));
      default -> served;
    };
  }

  private Clause served(Random random, int row) {
    return comparison(random, indexed.get(random.nextInt(indexed.size())), row, true);
  }

  private Clause any(Random random, int row, int depth) {
    String name = List.copyOf(columns.keySet()).get(random.nextInt(columns.size()));
    return switch (depth == 0 ? 4 + random.nextInt(3) : random.nextInt(7)) {
      case 0 -> and(any(random, row, depth - 1), any(random, row, depth - 1));
      case 1 -> or(any(random, row, depth - 1), any(random, row, depth - 1));
      case 2, 3 -> not(any(random, row, depth - 1));
      case 4 -> new Clause(name + " IS NULL", each -> columns.get(name).byRow[each].length == 0);
      default -> comparison(random, name, row, false);
    };
  }

  private Clause comparison(Random random, String name, int row, boolean narrow) {
    Values column = columns.get(name);
    int count = column.sorted.size();
    int[] own = column.byRow[row];
    int at = own.length == 0 ? random.nextInt(count) : own[random.nextInt(own.length)];
    int other = random.nextInt(count);
    int near = Math.min(count - 1, at + random.nextInt(1 + count / 300));
    // A narrow comparison with one bound stays near that end of the values.
    int edge = narrow ? random.nextInt(1 + count / 300) : at;
    int top = count - 1 - edge;
    IntFunction<String> literal =
        place -> column.number ? column.sorted.get(place) : quote(column.sorted.get(place));
    String text = column.sorted.get(at);
    String prefix = text.substring(0, Math.min(text.length(), 4 + random.nextInt(4)));
    int kind = random.nextInt(12);
    if (kind == 0 && !column.number && !name.equals("ROW_KEY")) {
      String pattern = quote(prefix.replaceAll("[%_\\\\]", "\\\\$0") + "%");
      return test(name, " LIKE " + pattern, place -> column.sorted.get(place).startsWith(prefix));
    }
    if (kind == 1 && !narrow && !column.list) {
      return test(name, " != " + literal.apply(at), place -> place != at);
    }
    return switch (kind) {
      case 2 ->
          test(
              name,
              " IN (" + literal.apply(at) + ", " + literal.apply(other) + ")",
              place -> place == at || place == other);
      case 3, 4 ->
          test(
              name,
              " BETWEEN " + literal.apply(at) + " AND " + literal.apply(near),
              place -> place >= at && place <= near);
      case 5 ->
          random.nextBoolean()
              ? test(name, " < " + literal.apply(edge), place -> place < edge)
              : test(name, " <= " + literal.apply(edge), place -> place <= edge);
      case 6 ->
          random.nextBoolean()
              ? test(name, " > " + literal.apply(top), place -> place > top)
              : test(name, " >= " + literal.apply(top), place -> place >= top);
      default -> test(name, " = " + literal.apply(at), place -> place == at);
    };
  }

  private Clause test(String name, String text, IntPredicate holds) {
    Values column = columns.get(name);
    return new Clause(
        name + text,
        row -> {
          for (int place : column.byRow[row]) {
            if (holds.test(place)) {
              return true;
            }
          }
          return column.byRow[row].length == 0 && !column.list ? null : Boolean.FALSE;
        });
  }

  private static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private static Clause not(Clause a) {
    return new Clause(
        "NOT (" + a.text + ")",
        row -> a.test.apply(row) == null ? null : Boolean.valueOf(!a.test.apply(row)));
  }

  private static Clause and(Clause a, Clause b) {
    return join(a, "AND", b, false);
  }

  private static Clause or(Clause a, Clause b) {
    return join(a, "OR", b, true);
  }

  private static Clause join(Clause a, String word, Clause b, Boolean decisive) {
    return new Clause(
        "(" + a.text + " " + word + " " + b.text + ")",
        row -> {
          Boolean x = a.test.apply(row);
          Boolean y = decisive.equals(x) ? x : b.test.apply(row);
          return decisive.equals(y) || x != null ? y : null;
        });
  }
}
