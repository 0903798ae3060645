package dev.sidekey.cli;

import dev.sidekey.client.admin.IndexAdmin;
import java.io.IOException;
import org.apache.hadoop.hbase.client.Connection;
import picocli.CommandLine.Command;

@Command(name = "disable", description = "Stops reading and maintaining an index.")
final class DisableCommand extends IndexCommand {
  @Override
  void change(Connection connection) throws IOException {
    new IndexAdmin(connection).disable(table, index);
  }
}
