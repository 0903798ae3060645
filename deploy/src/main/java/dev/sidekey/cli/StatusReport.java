package dev.sidekey.cli;

import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.client.admin.TableStatus;
import dev.sidekey.spec.Index;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A table's status, for people. */
final class StatusReport {
  private StatusReport() {}

  static void print(TableStatus status, PrintWriter out) {
    out.println(status.table() + (status.isReady() ? ": ready" : ": not ready"));
    line(out, "Problem", status.problem());
    boolean waiting = status.problem() == null && !status.isSpecInForce();
    line(out, waiting ? "Spec (not in force)" : "Spec", status.specPath());
    line(out, "Spec error", status.specError());
    line(out, "Jar", status.jarPath());
    line(out, "Last error", status.lastError());
    if (status.indexes().isEmpty()) {
      return;
    }
    out.println();
    Columns columns =
        new Columns(
            out,
            Arrays.asList(
                "INDEX", "SCOPE", "STATE", "COVERAGE", "SIZE", "OUTBOX", "AGE", "UNDECODABLE"));
    for (IndexStatus index : status.indexes()) {
      columns.add(
          Arrays.asList(
              index.name(),
              scope(index),
              index.state().toString(),
              Text.percent(index.coverage()),
              size(index),
              Text.number(index.outboxDepth()),
              index.outboxDepth() == 0 ? "-" : Text.duration(index.outboxAge()),
              Text.number(index.undecodable().getCount())));
    }
    columns.flush();
    status.indexes().forEach(index -> details(index, out));
  }

  private static void details(IndexStatus index, PrintWriter out) {
    Index definition = index.definition();
    if (definition != null
        && definition.writes() == Index.Writes.MANUAL
        && index.builtMillis() > 0) {
      line(out, index.name() + " was built", Instant.ofEpochMilli(index.builtMillis()).toString());
      line(out, index.name() + " is as of", Instant.ofEpochMilli(index.asOfMillis()).toString());
    }
    line(out, index.name() + " waits for", index.waitsFor());
    line(out, index.name() + " last error", index.lastError());
    for (String sample : index.undecodable().getSamplesList()) {
      line(out, index.name() + " cannot decode", sample);
    }
  }

  static String scope(IndexStatus index) {
    Index definition = index.definition();
    if (definition == null) {
      return index.indexTable() == null ? "local" : "global";
    }
    return definition.scope().name().toLowerCase(Locale.ROOT);
  }

  private static String size(IndexStatus index) {
    if (index.indexTable() == null) {
      return index.sizeBytes() == 0 ? "-" : Text.size(index.sizeBytes()) + " shared";
    }
    return index.sizeBytes() == 0 ? "< 1 MB" : Text.size(index.sizeBytes());
  }

  private static void line(PrintWriter out, String label, @Nullable String text) {
    if (text != null) {
      out.println(label + ": " + Text.lines(text));
    }
  }
}
