package dev.sidekey.bench.sweep;

import dev.sidekey.client.Query;
import dev.sidekey.client.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The Java API. */
final class JavaClient implements Client {
  @Override
  public Page query(Twins table, Question question) throws IOException {
    Query query = Query.where(question.condition());
    for (var option : question.options().entrySet()) {
      String value = option.getValue();
      query =
          switch (option.getKey()) {
            case "SELECT" -> query.select(value);
            case "INDEX" -> query.useIndex(value);
            case "ORDER_BY" -> query.orderBy(value);
            case "LIMIT" -> query.limit(Long.parseLong(value));
            case "AFTER" -> query.after(value);
            case "COUNT" -> query;
            default -> throw new IllegalArgumentException(option.getKey());
          };
    }
    if (question.isCount()) {
      return new Page(List.of(Long.toString(table.indexed().count(query))), null);
    }
    List<String> lines = new ArrayList<>();
    try (Rows rows = table.indexed().query(query)) {
      rows.forEach(row -> lines.add(question.line(row.result())));
      return new Page(lines, rows.pageToken());
    }
  }

  @Override
  public boolean isReady(Twins table) throws IOException {
    return table.rig().tables.status(table.name()).isReady();
  }
}
