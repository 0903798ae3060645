package dev.sidekey.cli;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Row;
import dev.sidekey.client.Rows;
import dev.sidekey.field.Field;
import dev.sidekey.field.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A query's options and its run, for the command and for the HBase shell. */
final class QueryOptions {
  private static final int ROWS_PER_FLUSH = 1_000;

  @Option(
      names = "--select",
      paramLabel = "FIELD,...",
      description = "The fields to print after the row key. Default: all.")
  List<String> select = new ArrayList<>();

  @Option(
      names = "--order-by",
      paramLabel = "ORDER",
      description = "Such as 'population desc, name'.")
  @Nullable String orderBy;

  @Option(names = "--limit", paramLabel = "N", description = "At most this many rows.")
  @Nullable Long limit;

  @Option(names = "--after", paramLabel = "TOKEN", description = "Go on after an earlier page.")
  @Nullable String after;

  @Option(names = "--count", description = "Print the number of matches instead.")
  boolean count;

  @Option(names = "--index", paramLabel = "NAME", description = "Use this index.")
  @Nullable String index;

  @Option(names = "--explain", description = "Also print the plan and its cost.")
  boolean explain;

  @Option(names = "--allow-scan", description = "Scan the table if no index serves the condition.")
  boolean allowScan;

  @Option(names = "--allow-lag", description = "Read deferred and manual indexes as they are.")
  boolean allowLag;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), tsv, json or keys.")
  RowPrinter.Format format = RowPrinter.Format.TABLE;

  /** How the user would pass a page token. */
  String nextPage = "--after %s";

  void run(Connection connection, TableName name, String condition, Terminal terminal)
      throws IOException {
    try (IndexedTable table = IndexedTable.open(connection, name);
        Rows rows = table.query(query(condition))) {
      if (count) {
        long matches = 0;
        while (rows.next() != null) {
          matches++;
        }
        terminal.out.println(matches);
      } else {
        print(rows, terminal);
        String token = rows.pageToken();
        if (token != null) {
          terminal.note("Next page: " + String.format(nextPage, token));
        }
      }
      if (explain) {
        terminal.note(rows.explanation().toString());
      }
    }
  }

  private Query query(String condition) {
    Query query = Query.where(condition).after(after);
    // A page token holds only for the selection and order that it was made with.
    boolean bare = count && after == null;
    if (!select.isEmpty() && !bare) {
      query = query.select(Words.splitList(String.join(",", select)).toArray(new String[0]));
    } else if (bare || format == RowPrinter.Format.KEYS) {
      query = query.select();
    }
    query = orderBy == null || bare ? query : query.orderBy(orderBy);
    query = limit == null ? query : query.limit(limit);
    query = index == null ? query : query.useIndex(index);
    query = allowScan ? query.allowScan() : query;
    return allowLag ? query.allowLag() : query;
  }

  private void print(Rows rows, Terminal terminal) throws IOException {
    List<String> columns = new ArrayList<>(rows.columns());
    if (!columns.contains(Field.ROW_KEY.name())) {
      columns.add(0, Field.ROW_KEY.name());
    }
    RowPrinter printer = new RowPrinter(format, columns, terminal.out);
    long printed = 0;
    for (Row row = rows.next(); row != null; row = rows.next()) {
      printer.print(row.key(), row::get);
      if (++printed % ROWS_PER_FLUSH == 0) {
        terminal.flush();
      }
    }
    printer.finish();
  }
}
