package dev.sidekey.cli;

import dev.sidekey.client.admin.Plan;
import dev.sidekey.spec.Spec;
import dev.sidekey.spec.SpecException;
import java.io.IOException;
import org.apache.hadoop.hbase.client.Connection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "plan", description = "Shows what apply would change.")
final class PlanCommand extends Subcommand {
  @Mixin private SpecFile file = new SpecFile();
  @Mixin private PlanOptions options = new PlanOptions();

  @Option(names = "--shell", description = "Print the plan as a script for the HBase shell.")
  private boolean shell;

  @Override
  public Integer call() throws IOException, SpecException {
    Spec spec = file.read();
    try (Connection connection = main.connect()) {
      Plan plan = options.plan(connection, spec);
      if (shell) {
        ShellScript.print(plan, main.terminal.out);
      } else {
        PlanOptions.print(plan, main.terminal.out);
      }
      return Main.DONE;
    }
  }
}
