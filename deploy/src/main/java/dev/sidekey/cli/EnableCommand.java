package dev.sidekey.cli;

import dev.sidekey.client.admin.IndexAdmin;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(name = "enable", description = "Lets a disabled index catch up.")
final class EnableCommand extends BuildCommand {
  @Override
  void start(IndexAdmin admin) throws IOException {
    admin.enable(table, index);
  }
}
