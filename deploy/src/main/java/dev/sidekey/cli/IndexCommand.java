package dev.sidekey.cli;

import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.client.admin.IndexState;
import dev.sidekey.client.admin.TableStatus;
import java.io.IOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import picocli.CommandLine.Parameters;

/** A command that changes one index, and then says what state it is in. */
@SuppressWarnings("NullAway.Init") // picocli sets the arguments.
abstract class IndexCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "TABLE", description = "The data table.")
  TableName table;

  @Parameters(index = "1", paramLabel = "INDEX", description = "The index's name in the spec.")
  String index;

  abstract void change(Connection connection) throws IOException;

  @Override
  public final Integer call() throws IOException {
    try (Connection connection = main.connect()) {
      change(connection);
      TableStatus status = new IndexAdmin(connection).status(table);
      IndexState state = status.index(index).state();
      main.terminal.out.println(index + " is " + state);
      if (status.isStopped()) {
        main.terminal.note(status.problem() + "; this takes effect once it runs Sidekey again");
      }
      return Main.DONE;
    }
  }
}
