package dev.sidekey.cli;

import dev.sidekey.client.admin.Uninstaller;
import dev.sidekey.mapreduce.OfflineBuild;
import java.io.IOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "uninstall", description = "Removes all that Sidekey added for a table.")
@SuppressWarnings("NullAway.Init") // picocli sets the table.
final class UninstallCommand extends Subcommand {
  @Parameters(paramLabel = "TABLE", description = "The data table, which may have been dropped.")
  private TableName table;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  private boolean yes;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Another directory that apply once uploaded to.")
  private @Nullable String directory;

  @Override
  public Integer call() throws IOException {
    try (Connection connection = main.connect()) {
      Uninstaller uninstaller = new Uninstaller(connection, table, main.terminal::note);
      boolean installed = uninstaller.isInstalled();
      if (installed && !yes) {
        main.terminal.confirm("Delete every index of " + table + "? Its own data stays.");
      }
      uninstaller.run(directory);
      OfflineBuild.sweep(connection, table);
      main.terminal.out.println(
          installed ? "Removed Sidekey from " + table : "Sidekey is not installed on " + table);
      return Main.DONE;
    }
  }
}
