package dev.sidekey.cli;

import dev.sidekey.client.admin.TableStatus;
import java.io.IOException;
import org.apache.hadoop.hbase.client.Connection;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that starts a build of one index, and follows it. */
abstract class BuildCommand extends IndexCommand {
  @Option(
      names = "--wait",
      negatable = true,
      defaultValue = "true",
      fallbackValue = "true",
      description = "Show progress until the index is ready. This is the default.")
  private boolean wait;

  @Mixin private Waiting waiting = new Waiting();

  abstract void start(Connection connection) throws IOException;

  @Override
  final void change(Connection connection) throws IOException {
    start(connection);
    if (wait) {
      waiting.until(main.terminal, connection, table, this::isOver);
    }
  }

  private boolean isOver(TableStatus status) {
    return status.isStopped()
        || (status.problem() == null
            && status.isSpecInForce()
            && !status.index(index).state().isInProgress());
  }
}
