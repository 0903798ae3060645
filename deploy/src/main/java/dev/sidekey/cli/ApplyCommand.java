package dev.sidekey.cli;

import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.client.admin.IndexSample;
import dev.sidekey.client.admin.IndexState;
import dev.sidekey.client.admin.Installer;
import dev.sidekey.client.admin.Plan;
import dev.sidekey.client.admin.Sampler;
import dev.sidekey.client.admin.TableStatus;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.Spec;
import dev.sidekey.spec.SpecException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "apply", description = "Installs, changes or upgrades a table's indexes.")
final class ApplyCommand extends Subcommand {
  @Mixin private SpecFile file = new SpecFile();
  @Mixin private PlanOptions options = new PlanOptions();
  @Mixin private Waiting waiting = new Waiting();

  @Option(names = "--wait", description = "Show progress until every index is ready.")
  private boolean wait;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask before dropping an index, or about values that do not decode.")
  private boolean yes;

  @Override
  public Integer call() throws IOException, SpecException {
    Spec spec = file.read();
    TableName table = spec.table();
    Terminal terminal = main.terminal;
    try (Connection connection = main.connect();
        Admin admin = connection.getAdmin()) {
      Plan plan = options.plan(connection, spec);
      PlanOptions.print(plan, terminal.out);
      terminal.out.flush();
      boolean enabled = admin.isTableEnabled(table);
      if (enabled && warnOfUndecodable(connection, plan) && !yes) {
        terminal.confirm("Such values count as missing, so queries will not find them. Go ahead?");
      }
      if (!plan.drops().isEmpty() && !yes) {
        terminal.confirm("Drop " + String.join(", ", plan.drops()) + " and delete the data?");
      }
      new Installer(connection).apply(plan);
      if (!enabled && !wait) {
        terminal.note(
            table + " is disabled, so it was not sampled. Builds start when it is enabled.");
      } else if (wait) {
        waiting.until(terminal, connection, table, ApplyCommand::isSettled);
        terminal.out.println();
        StatusReport.print(new IndexAdmin(connection).status(table), terminal.out);
      } else {
        // Only the servers can tell whether they accept the spec.
        waiting.until(terminal, connection, table, TableStatus::isSpecInForce);
        if (!plan.isEmpty()) {
          terminal.out.println("Applied. Follow the builds with: sidekey status --wait " + table);
        }
      }
      return Main.DONE;
    }
  }

  private static boolean isSettled(TableStatus status) {
    return status.isReady()
        && status.indexes().stream().noneMatch(index -> index.state() == IndexState.REMOVED);
  }

  private boolean warnOfUndecodable(Connection connection, Plan plan) throws IOException {
    List<IndexSample> samples = new ArrayList<>();
    for (Index index : plan.spec().indexes().values()) {
      if (plan.change(index) != Plan.Change.KEEP) {
        samples.add(new IndexSample(index));
      }
    }
    if (!samples.isEmpty()) {
      AdviseCommand.sample(
          main.terminal,
          new Sampler(connection, plan.spec().table(), Sampler.DEFAULT_ROWS),
          row -> samples.forEach(sample -> sample.add(row)));
    }
    samples.removeIf(sample -> sample.undecodableShare() <= 0.01);
    for (IndexSample sample : samples) {
      main.terminal.note(sample.index().name() + ": " + AdviseCommand.undecodable(sample));
    }
    return !samples.isEmpty();
  }
}
