package dev.sidekey.bench.sweep;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A query for one field, and the HBase filter that finds the same rows. Its answer is a list of
 * lines: a key and a value for each row, or one number for a count.
 *
 * @param options by the names that they have in the shell
 */
record Question(String condition, Filter filter, Map<String, String> options) {
  private static final Map<String, String> DEFAULTS = Map.of("SELECT", "v");

  static Question is(String field, String value) {
    return column(field + " = '" + value + "'", field, CompareOperator.EQUAL, toBytes(value));
  }

  static Question from(String field, String least) {
    return column(
        field + " >= '" + least + "'", field, CompareOperator.GREATER_OR_EQUAL, toBytes(least));
  }

  static Question counted() {
    return column("n > 0", "n", CompareOperator.GREATER, toBytes(0L)).select("n");
  }

  static Question tagged(String tag) {
    return column("tag = '" + tag + "'", tag, CompareOperator.GREATER_OR_EQUAL, new byte[0]);
  }

  /** Only for a table in which every row has a tag. */
  static Question anyTag() {
    return new Question("tag >= ''", new FilterList(), DEFAULTS);
  }

  private static Question column(String text, String column, CompareOperator test, byte[] value) {
    var filter = new SingleColumnValueFilter(Twins.DATA, toBytes(column), test, value);
    filter.setFilterIfMissing(true);
    return new Question(text, filter, DEFAULTS);
  }

  Question and(Question other) {
    return join(" AND ", FilterList.Operator.MUST_PASS_ALL, other);
  }

  Question or(Question other) {
    return join(" OR ", FilterList.Operator.MUST_PASS_ONE, other);
  }

  private Question join(String word, FilterList.Operator operator, Question other) {
    return new Question(
        condition + word + other.condition,
        new FilterList(operator, filter, other.filter),
        options);
  }

  Question select(String field) {
    return with("SELECT", field);
  }

  Question through(String index) {
    return with("INDEX", index);
  }

  Question count() {
    return with("COUNT", "true");
  }

  /** In the order of the selected field. */
  Question inPagesOf(int rows) {
    return with("ORDER_BY", field()).with("LIMIT", rows);
  }

  Question with(String option, Object value) {
    Map<String, String> more = new TreeMap<>(options);
    more.put(option, value.toString());
    return new Question(condition, filter, more);
  }

  String field() {
    return requireNonNull(options.get("SELECT"));
  }

  boolean isOrdered() {
    return options.containsKey("ORDER_BY");
  }

  boolean isCount() {
    return options.containsKey("COUNT");
  }

  /** A row as the command prints it. */
  String line(Result row) {
    String value =
        switch (field()) {
          case "tag" ->
              row.getFamilyMap(Twins.DATA).entrySet().stream()
                  .map(tag -> Bytes.toString(tag.getKey()) + "=" + Bytes.toString(tag.getValue()))
                  .filter(tag -> tag.startsWith(Twins.TAG))
                  .collect(joining(","));
          case "n" -> Long.toString(Bytes.toLong(row.getValue(Twins.DATA, toBytes("n"))));
          default -> Bytes.toString(row.getValue(Twins.DATA, toBytes(field())));
        };
    return Bytes.toString(row.getRow()) + " " + value;
  }

  /** Fails unless the answer is the expected one, which has the order asked for or that of keys. */
  void check(List<String> expected, List<String> answer) {
    if (expected.isEmpty() || expected.equals(List.of("0"))) {
      throw new IllegalStateException("No row matches " + condition + ", so it shows nothing");
    }
    List<String> got = isOrdered() ? answer : answer.stream().sorted().toList();
    for (int i = 0; i < Math.max(expected.size(), got.size()); i++) {
      if (!lineAt(got, i).equals(lineAt(expected, i))) {
        throw new IllegalStateException(
            "Wrong answer to %s: line %d of %d is \"%s\", not \"%s\" of %d"
                .formatted(
                    condition,
                    i + 1,
                    got.size(),
                    StringUtils.abbreviate(lineAt(got, i), 60),
                    StringUtils.abbreviate(lineAt(expected, i), 60),
                    expected.size()));
      }
    }
  }

  private static String lineAt(List<String> lines, int i) {
    return i < lines.size() ? lines.get(i) : "";
  }
}
