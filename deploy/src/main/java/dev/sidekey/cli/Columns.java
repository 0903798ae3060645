package dev.sidekey.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Prints rows in aligned columns. It holds a batch at a time, and columns only ever widen. */
final class Columns {
  private static final int BATCH_ROWS = 1_000;
  private static final int BATCH_CHARS = 1 << 20;

  /** A longer value is printed whole, and pushes only its own row out of line. */
  private static final int MAX_WIDTH = 60;

  private final PrintWriter out;
  private final int[] widths;
  private final List<List<String>> batch = new ArrayList<>();
  private long chars;

  Columns(PrintWriter out, List<String> headings) {
    this.out = out;
    widths = new int[headings.size()];
    add(headings);
  }

  /** The cells must be safe to print. */
  void add(List<String> row) {
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(MAX_WIDTH, width(row.get(i))));
      chars += row.get(i).length();
    }
    batch.add(row);
    if (batch.size() >= BATCH_ROWS || chars >= BATCH_CHARS) {
      flush();
    }
  }

  void flush() {
    for (List<String> row : batch) {
      StringBuilder line = new StringBuilder();
      int end = 0;
      for (int i = 0; i < widths.length; i++) {
        String cell = row.get(i);
        line.append(cell);
        end = cell.isEmpty() ? end : line.length();
        for (int pad = Math.min(widths[i], width(cell)); pad < widths[i] + 2; pad++) {
          line.append(' ');
        }
      }
      out.println(line.substring(0, end));
    }
    batch.clear();
    chars = 0;
  }

  private static int width(String cell) {
    return cell.codePointCount(0, cell.length());
  }
}
