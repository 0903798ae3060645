package dev.sidekey.cli;

import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.client.admin.Sampler;
import dev.sidekey.client.admin.TableStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Waits for the servers, and shows their progress and their errors meanwhile. */
final class Waiting {
  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "Fail after waiting this long. The servers go on. Default: no limit.")
  private long timeoutSeconds = Long.MAX_VALUE;

  private final Set<String> shownErrors = new HashSet<>();
  private long estimatedRows = -1;

  void until(Terminal terminal, Connection connection, TableName table, Predicate<TableStatus> done)
      throws IOException {
    try (Progress progress = new Progress(terminal, "Building")) {
      new IndexAdmin(connection)
          .await(
              table,
              Duration.ofSeconds(timeoutSeconds),
              status -> {
                if (done.test(status)) {
                  return true;
                }
                if (progress.isDue() && !status.isStopped()) {
                  show(terminal, status.problem());
                  show(terminal, status.lastError());
                  status.indexes().forEach(index -> show(terminal, index.lastError()));
                  status.indexes().forEach(index -> showWait(terminal, index));
                  update(progress, connection, status);
                }
                return false;
              });
      progress.finish();
    }
  }

  private void show(Terminal terminal, @Nullable String error) {
    if (error != null && shownErrors.add(error)) {
      terminal.note((terminal.interactive ? "\n" : "") + "Still waiting, after: " + error);
    }
  }

  private void showWait(Terminal terminal, IndexStatus index) {
    String awaited = index.waitsFor();
    if (awaited != null && shownErrors.add(awaited)) {
      terminal.note((terminal.interactive ? "\n" : "") + index.name() + " waits for " + awaited);
    }
  }

  /** Indexes are built side by side, so the bar is that of the one that has furthest to go. */
  private void update(Progress progress, Connection connection, TableStatus status) {
    long least = Long.MAX_VALUE;
    for (IndexStatus index : status.indexes()) {
      if (index.state().isInProgress()) {
        long rows = estimatedRows(connection, status.table());
        least = Math.min(least, (long) (index.coverage() * rows) + index.rowsBuilt());
      }
    }
    if (least != Long.MAX_VALUE) {
      progress.update(least, Math.max(estimatedRows, least + least / 100 + 1));
    }
  }

  private long estimatedRows(Connection connection, TableName table) {
    if (estimatedRows < 0) {
      try {
        estimatedRows = Sampler.estimateRows(connection, table);
      } catch (IOException e) {
        // Regions are reopening, most likely. Only the bar needs this, and it asks again.
        return 0;
      }
    }
    return estimatedRows;
  }
}
