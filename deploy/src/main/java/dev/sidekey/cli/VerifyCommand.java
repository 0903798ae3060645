package dev.sidekey.cli;

import static java.util.stream.Collectors.joining;

import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.client.admin.Sampler;
import dev.sidekey.client.admin.TableStatus;
import dev.sidekey.client.admin.Verification;
import dev.sidekey.client.admin.Verifier;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "verify", description = "Compares indexes with their table, beside live writes.")
@SuppressWarnings("NullAway.Init") // picocli sets the table.
final class VerifyCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "TABLE", description = "The data table.")
  private TableName table;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "INDEX",
      description = "The index's name in the spec. Default: all.")
  private @Nullable String index;

  @Option(names = "--repair", description = "Mend what is found.")
  private boolean repair;

  private long estimatedRows;

  @Override
  public Integer call() throws IOException {
    try (Connection connection = main.connect()) {
      TableStatus status = new IndexAdmin(connection).status(table);
      if (status.problem() != null) {
        throw new IOException(status.problem());
      }
      if (index == null && status.indexes().isEmpty()) {
        throw new IOException(table + " has no index; see: sidekey status " + table);
      }
      List<IndexStatus> indexes =
          index == null ? status.indexes() : Collections.singletonList(status.index(index));
      estimatedRows = Sampler.estimateRows(connection, table);
      boolean failed = false;
      for (IndexStatus each : indexes) {
        String obstacle = Verifier.obstacle(each);
        if (obstacle == null) {
          Verification result = verify(connection, each.name());
          print(result);
          failed |= result.isDamaged();
        } else {
          main.terminal.out.println(each.name() + ": not compared, because " + obstacle);
          failed |= index != null;
        }
        main.terminal.flush();
      }
      return failed ? Main.FAILED : Main.DONE;
    }
  }

  private Verification verify(Connection connection, String name) throws IOException {
    try (Progress progress = new Progress(main.terminal, "Verifying " + name)) {
      Verification result =
          new Verifier(connection, table).run(name, repair, soFar -> show(soFar, progress));
      progress.finish();
      return result;
    }
  }

  /** A row is half done when its entries were looked up, and done when they were traced back. */
  private void show(Verification soFar, Progress progress) {
    long rows = soFar.rowsRead();
    double traced = Math.min(0.99, soFar.entries() / (soFar.wantedEntries() + 1.0));
    long total = soFar.entries() > 0 ? rows : Math.max(estimatedRows, rows);
    progress.update((long) (rows * (1 + traced) / 2), Math.max(1, total));
  }

  private void print(Verification result) {
    PrintWriter out = main.terminal.out;
    out.printf(
        "%s: %s in %s and %s%n",
        result.index(),
        result.isDamaged() ? "DAMAGED" : result.foundDamage() ? "repaired" : "no damage",
        Text.count(result.rows(), "row", "rows"),
        Text.count(result.entries(), "entry", "entries"));
    result.findings().forEach((kind, finding) -> out.println("  " + describe(kind, finding)));
    if (result.skippedUncovered()) {
      out.println("  Not compared: rows that it does not cover yet, which queries scan meanwhile");
    }
    if (result.oversizedRows() > 0) {
      out.println(
          "  Not compared: "
              + Text.count(result.oversizedRows(), "row", "rows")
              + " with too many entries to list");
    }
    if (result.isDamaged()) {
      String target = table + " " + result.index();
      out.println(
          repair
              ? "  The rest cannot be mended in place. Run: sidekey rebuild " + target
              : "  To mend it, run: sidekey verify " + target + " --repair");
    }
  }

  private String describe(Verification.Kind kind, Verification.Finding finding) {
    return Text.number(finding.entries())
        + (" " + kind.name().toLowerCase(Locale.ROOT))
        + (kind.isDamage() ? "" : " (harmless)")
        + (repair ? ", " + Text.number(finding.mended()) + " mended" : "")
        + (kind == Verification.Kind.GARBLED ? "; sample keys: " : "; sample rows: ")
        + finding.samples().stream()
            .map(row -> Text.value(Collections.singleton(row)))
            .collect(joining(", "));
  }
}
