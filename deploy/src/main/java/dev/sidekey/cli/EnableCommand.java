package dev.sidekey.cli;

import dev.sidekey.client.admin.IndexAdmin;
import java.io.IOException;
import org.apache.hadoop.hbase.client.Connection;
import picocli.CommandLine.Command;

@Command(name = "enable", description = "Lets a disabled index catch up.")
final class EnableCommand extends BuildCommand {
  @Override
  void start(Connection connection) throws IOException {
    new IndexAdmin(connection).enable(table, index);
  }
}
