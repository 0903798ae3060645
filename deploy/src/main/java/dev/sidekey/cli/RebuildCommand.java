package dev.sidekey.cli;

import dev.sidekey.client.admin.IndexAdmin;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(name = "rebuild", description = "Builds an index afresh, while the old one answers.")
final class RebuildCommand extends BuildCommand {
  @Override
  void start(IndexAdmin admin) throws IOException {
    admin.rebuild(table, index);
  }
}
