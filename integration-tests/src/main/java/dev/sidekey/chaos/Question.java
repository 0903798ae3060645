package dev.sidekey.chaos;

import static dev.sidekey.chaos.Column.BLUE;
import static dev.sidekey.chaos.Column.COUNT;
import static dev.sidekey.chaos.Column.KIND;
import static dev.sidekey.chaos.Column.LIST;
import static dev.sidekey.chaos.Column.NOTE;
import static dev.sidekey.chaos.Column.RED;
import static dev.sidekey.chaos.Column.SIZE;
import static dev.sidekey.chaos.Column.TRAIL;

import java.util.List;
import java.util.Random;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A query, and what it means.
 *
 * @param index the index to use, or null to leave that to the planner
 * @param deciding the columns of the condition and of the index's key
 * @param selected the columns to return, which include those that are tested
 */
record Question(
    @Nullable String index,
    String condition,
    Test test,
    List<Column> deciding,
    List<Column> selected,
    @Nullable Column order) {

  static final List<Column> ALL = List.of(Column.values());

  /** How many forms of query there are. */
  static final int FORMS = 13;

  /** The condition, in plain Java. */
  interface Test {
    boolean holds(int row, ToLongFunction<Column> values);
  }

  /** One form of query, for rows that are like the given one. */
  static Question about(int form, int row, ToLongFunction<Column> like, Random random) {
    return switch (form) {
      case 0 -> equal("keys_only", KIND, like, ALL);
      case 1 -> equal("local", KIND, like, ALL);
      case 2 -> equal("deferred", KIND, like, List.of(KIND, NOTE));
      case 3 -> equal("tags", random.nextBoolean() ? RED : BLUE, like, ALL);
      case 4 -> equal("local_tags", random.nextBoolean() ? RED : BLUE, like, ALL);
      case 5 -> equal("counts", COUNT, like, List.of(COUNT, TRAIL));
      case 6 -> equal("local_trails", TRAIL, like, ALL);
      case 7 -> sizes("covering", like, random, List.of(SIZE, KIND), List.of(SIZE, KIND, NOTE));
      case 8 -> sizes("covering", like, random, List.of(SIZE, KIND), ALL);
      case 9 -> sizes("local_covering", like, random, List.of(SIZE), List.of(SIZE, NOTE));
      case 10 -> listed(Keys.shard(row), like.applyAsLong(LIST));
      default -> joined(form == 11, like);
    };
  }

  static Question equal(
      @Nullable String index, Column column, ToLongFunction<Column> like, List<Column> selected) {
    long value = like.applyAsLong(column);
    return new Question(
        index,
        equality(column, value),
        (row, values) -> values.applyAsLong(column) == value,
        List.of(column),
        selected,
        null);
  }

  /** Questions that each read a whole index, so that no lost entry goes unnoticed for long. */
  static List<Question> sweeps() {
    return List.of(
        sweep("deferred", "kind >= ''", List.of(KIND), List.of(KIND, NOTE)),
        sweep("covering", "size >= 0", List.of(SIZE, KIND), List.of(SIZE, KIND, NOTE)),
        sweep("local_covering", "size >= 0", List.of(SIZE), List.of(SIZE, NOTE)),
        sweep("keys_only", "kind >= ''", List.of(KIND), ALL),
        sweep("counts", "count >= 0", List.of(COUNT), List.of(COUNT, TRAIL)),
        sweep("tags", "tag['red'] >= ''", List.of(RED), ALL));
  }

  private static Question sweep(
      String index, String condition, List<Column> key, List<Column> selected) {
    Test present = (row, values) -> values.applyAsLong(key.get(0)) != Column.ABSENT;
    return new Question(index, condition, present, key, selected, null);
  }

  /** Every row that has a cell. */
  static Question everything() {
    return new Question(
        null,
        "every row",
        (row, values) -> ALL.stream().anyMatch(it -> values.applyAsLong(it) != Column.ABSENT),
        ALL,
        ALL,
        null);
  }

  private static Question sizes(
      String index,
      ToLongFunction<Column> like,
      Random random,
      List<Column> deciding,
      List<Column> selected) {
    long low = Math.max(0, like.applyAsLong(SIZE) - random.nextInt(8));
    long high = like.applyAsLong(SIZE) + random.nextInt(8);
    return new Question(
        index,
        "size BETWEEN " + low + " AND " + high,
        (row, values) -> values.applyAsLong(SIZE) >= low && values.applyAsLong(SIZE) <= high,
        deciding,
        selected,
        SIZE);
  }

  private static Question listed(int shard, long item) {
    return new Question(
        "partial",
        "shard = '%d' AND list IN ('%d', '%d') AND size < 500".formatted(shard, item, item + 1),
        (row, values) -> {
          long first = values.applyAsLong(LIST);
          long size = values.applyAsLong(SIZE);
          return Keys.shard(row) == shard
              && first != Column.ABSENT
              && Math.abs(first - item) <= 1
              && size != Column.ABSENT
              && size < 500;
        },
        List.of(LIST, SIZE),
        ALL,
        null);
  }

  private static Question joined(boolean both, ToLongFunction<Column> like) {
    long kind = like.applyAsLong(KIND);
    long red = like.applyAsLong(RED);
    return new Question(
        null,
        equality(KIND, kind) + (both ? " AND " : " OR ") + equality(RED, red),
        (row, values) ->
            both
                ? values.applyAsLong(KIND) == kind && values.applyAsLong(RED) == red
                : values.applyAsLong(KIND) == kind || values.applyAsLong(RED) == red,
        List.of(KIND, RED),
        ALL,
        null);
  }

  private static String equality(Column column, long value) {
    String literal =
        switch (column) {
          case COUNT -> Long.toString(value);
          case TRAIL -> "'" + "x".repeat((int) value) + "'";
          default -> "'" + value + "'";
        };
    return column.field() + " = " + literal;
  }

  @Override
  public String toString() {
    return condition + (index == null ? "" : " on " + index);
  }
}
