package dev.sidekey.cli;

import dev.sidekey.field.Field;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints a query's rows as they come. */
final class RowPrinter {
  enum Format {
    TABLE,
    TSV,
    JSON,
    KEYS
  }

  private final Format format;
  private final List<String> columns;
  private final PrintWriter out;
  private final Columns table;
  private boolean first = true;

  RowPrinter(Format format, List<String> columns, PrintWriter out) {
    this.format = format;
    this.columns = columns;
    this.out = out;
    List<String> headings = new ArrayList<>();
    columns.forEach(column -> headings.add(Text.value(column)));
    table = new Columns(out, headings);
    if (format == Format.TSV) {
      out.println(String.join("\t", headings));
    } else if (format == Format.JSON) {
      out.print('[');
    }
  }

  void print(byte[] key, Function<String, @Nullable Object> values) throws IOException {
    if (format == Format.KEYS) {
      out.println(Text.value(key));
      return;
    }
    List<@Nullable Object> row = new ArrayList<>(columns.size());
    for (String column : columns) {
      row.add(column.equals(Field.ROW_KEY.name()) ? key : values.apply(column));
    }
    if (format == Format.JSON) {
      out.println(first ? "" : ",");
      out.print(JsonRows.object(columns, row));
      first = false;
    } else if (format == Format.TSV) {
      out.println(String.join("\t", texts(row, "\\N")));
    } else {
      table.add(texts(row, "NULL"));
    }
  }

  /** Left out after a failure, so that JSON that is cut short does not parse. */
  void finish() {
    if (format == Format.TABLE) {
      table.flush();
    } else if (format == Format.JSON) {
      out.println(first ? "]" : System.lineSeparator() + "]");
    }
  }

  private static List<String> texts(List<@Nullable Object> row, String missing) {
    List<String> texts = new ArrayList<>(row.size());
    for (Object value : row) {
      texts.add(value == null ? missing : Text.value(value));
    }
    return texts;
  }
}
