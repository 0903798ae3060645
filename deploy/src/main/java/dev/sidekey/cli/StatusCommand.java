package dev.sidekey.cli;

import com.google.gson.stream.JsonWriter;
import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.client.admin.TableStatus;
import java.io.IOException;
import java.time.Instant;
import java.util.Objects;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Shows the state of each index of a table.")
@SuppressWarnings("NullAway.Init") // picocli sets the table.
final class StatusCommand extends Subcommand {
  @Parameters(paramLabel = "TABLE", description = "The data table.")
  private TableName table;

  @Option(names = "--wait", description = "Show progress until every index is ready.")
  private boolean wait;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Mixin private Waiting waiting = new Waiting();

  @Override
  public Integer call() throws IOException {
    try (Connection connection = main.connect()) {
      if (wait) {
        waiting.until(main.terminal, connection, table, TableStatus::isReady);
      }
      TableStatus status = new IndexAdmin(connection).status(table);
      if (json) {
        printJson(status);
      } else {
        StatusReport.print(status, main.terminal.out);
      }
      return status.problem() == null && status.specError() == null ? Main.DONE : Main.FAILED;
    }
  }

  private void printJson(TableStatus status) throws IOException {
    JsonWriter out = new JsonWriter(main.terminal.out);
    out.setIndent("  ");
    out.beginObject();
    out.name("table").value(status.table().getNameAsString());
    out.name("ready").value(status.isReady());
    out.name("problem").value(status.problem());
    out.name("spec").value(status.specPath());
    out.name("spec_in_force").value(status.isSpecInForce());
    out.name("spec_error").value(status.specError());
    out.name("jar").value(status.jarPath());
    out.name("last_error").value(status.lastError());
    out.name("indexes").beginArray();
    for (IndexStatus index : status.indexes()) {
      long built = index.builtMillis();
      out.beginObject();
      out.name("name").value(index.name());
      out.name("scope").value(StatusReport.scope(index));
      out.name("state").value(index.state().toString());
      out.name("coverage").value(index.coverage());
      out.name("instance").value(String.format("%08x", index.instance()));
      out.name("index_table").value(Objects.toString(index.indexTable(), null));
      out.name("built").value(built == 0 ? null : Instant.ofEpochMilli(built).toString());
      out.name("as_of")
          .value(built == 0 ? null : Instant.ofEpochMilli(index.asOfMillis()).toString());
      out.name("waits_for").value(index.waitsFor());
      out.name("size_bytes").value(index.sizeBytes());
      out.name("outbox_depth").value(index.outboxDepth());
      out.name("outbox_age_millis").value(index.outboxAge().toMillis());
      out.name("undecodable").value(index.undecodable().getCount());
      out.name("undecodable_samples").beginArray();
      for (String sample : index.undecodable().getSamplesList()) {
        out.value(sample);
      }
      out.endArray();
      out.name("last_error").value(index.lastError());
      out.endObject();
    }
    out.endArray().endObject();
    main.terminal.out.println();
  }
}
