package dev.sidekey.cli;

import java.io.IOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Prints the rows that match a condition.")
@SuppressWarnings("NullAway.Init") // picocli sets the arguments.
final class QueryCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "TABLE", description = "The data table.")
  private TableName table;

  @Parameters(
      index = "1",
      paramLabel = "CONDITION",
      description = "Such as \"merchant = 'm42' AND amount > 10\".")
  private String condition;

  @Mixin private QueryOptions options = new QueryOptions();

  @Override
  public Integer call() throws IOException {
    // Java has put this in place of what the locale lacks, and the query would find nothing.
    if (condition.indexOf('\uFFFD') >= 0) {
      throw new IllegalArgumentException(
          "The condition has characters that the locale lacks; set LC_ALL=C.UTF-8");
    }
    try (Connection connection = main.connect()) {
      options.run(connection, table, condition, main.terminal);
      return Main.DONE;
    }
  }
}
