package dev.sidekey.model;

import static dev.sidekey.model.ModelField.A;
import static dev.sidekey.model.ModelField.B;
import static dev.sidekey.model.ModelField.C;
import static dev.sidekey.model.ModelField.EXPIRING;
import static dev.sidekey.model.ModelField.LIST;
import static dev.sidekey.model.ModelField.MARK;
import static dev.sidekey.model.ModelField.N;
import static dev.sidekey.model.ModelField.SECOND_BYTE;
import static dev.sidekey.model.ModelField.TAG;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;

/** One of the model's indexes, and which keys a row should have in it. N is always descending. */
record ModelIndex(
    String name, List<ModelField> key, List<ModelField> include, Where where, String options) {

  /** A partial index's condition, for Sidekey and for the model. */
  record Where(String text, ModelField field, Predicate<List<Object>> test) {}

  static final List<ModelIndex> ALL = all();

  private static List<ModelIndex> all() {
    Where positive = new Where("N > 0", N, values -> !values.isEmpty() && (long) values.get(0) > 0);
    Where lapsed = new Where("EXPIRING IS NULL", EXPIRING, List::isEmpty);
    Where tagged = new Where("TAG = 'p'", TAG, values -> values.contains("p"));
    List<ModelField> none = List.of();
    List<ModelIndex> all =
        new ArrayList<>(
            List.of(
                new ModelIndex("plain", List.of(A), none, null, "buckets: 2, bucket_by: value"),
                new ModelIndex("composite", List.of(B, N), none, null, "writes: deferred"),
                new ModelIndex("covering", List.of(N), List.of(B, C), null, "buckets: 3"),
                new ModelIndex("expiring", List.of(EXPIRING, A), List.of(C), null, ""),
                new ModelIndex("partial", List.of(A), List.of(C), positive, "writes: deferred"),
                new ModelIndex("lapsed", List.of(B), List.of(EXPIRING), lapsed, ""),
                new ModelIndex("list", List.of(LIST, N), none, tagged, ""),
                new ModelIndex("family", List.of(TAG), List.of(C), null, ""),
                new ModelIndex("marks", List.of(A, MARK), none, null, ""),
                new ModelIndex("row_key", List.of(SECOND_BYTE, B), List.of(C), null, "")));
    for (ModelIndex it : List.copyOf(all)) {
      all.add(new ModelIndex("local_" + it.name, it.key, it.include, it.where, "scope: local"));
    }
    return List.copyOf(all);
  }

  static String spec(TableName table, List<ModelIndex> indexes) {
    StringBuilder spec = new StringBuilder("table: " + table + "\nfields:\n");
    for (ModelField field : ModelField.values()) {
      spec.append("  %s: %s\n".formatted(field, field.yaml));
    }
    spec.append("indexes:\n");
    indexes.forEach(index -> spec.append("  %s: {%s}\n".formatted(index.name, index.yaml())));
    return spec.toString();
  }

  private String yaml() {
    return "key: "
        + key.stream().map(field -> field == N ? "N desc" : field.name()).toList()
        + (include.isEmpty() ? "" : ", include: " + include)
        + (where == null ? "" : ", where: \"" + where.text + "\"")
        + (options.isEmpty() ? "" : ", " + options);
  }

  boolean admits(Result row) {
    return where == null || where.test.test(where.field.values(row));
  }

  /** Whether a cell can have a say in a row's keys. */
  boolean dependsOn(Cell cell) {
    return Stream.concat(key.stream(), Stream.ofNullable(where).map(Where::field))
        .anyMatch(field -> field.reads(cell));
  }

  /** The values in each of a row's keys, with null for a missing one. */
  List<List<Object>> keys(Result row) {
    List<List<Object>> keys = admits(row) ? key.get(0).keyParts(row) : List.of();
    for (ModelField field : key.subList(1, key.size())) {
      List<Object> values = new ArrayList<>(field.values(row));
      // Behind another field, a family always has the missing value too.
      if (values.isEmpty() || field == MARK) {
        values.add(null);
      }
      List<List<Object>> longer = new ArrayList<>();
      for (List<Object> start : keys) {
        values.forEach(it -> longer.add(Stream.concat(start.stream(), Stream.of(it)).toList()));
      }
      keys = longer;
    }
    return keys;
  }
}
