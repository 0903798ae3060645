package dev.sidekey.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidekey.harness.HelpOption;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code chaos} command. */
@Command(
    name = "chaos",
    sortOptions = false,
    description = {
      "Writes to and queries a table with every kind of index, on three region servers whose clocks"
          + " differ by minutes, while servers are killed and paused and regions are moved, split"
          + " and merged. Every answer is judged against the history of the writes.",
      "The first violation ends the run, with status 1."
    })
public final class Chaos implements Callable<Integer> {
  @Option(names = "--minutes", description = "How long to run. Default: ${DEFAULT-VALUE}.")
  private int minutes = 20;

  @Option(
      names = "--seed",
      description = "Fixes the writes and faults, but not their timing. Default: ${DEFAULT-VALUE}.")
  private long seed = 1;

  @Mixin HelpOption help = new HelpOption();

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Chaos())
            .setErr(new PrintWriter(System.err, true, UTF_8))
            .execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    if (minutes < 1) {
      System.err.println("--minutes must be at least 1");
      return CommandLine.ExitCode.USAGE;
    }
    // HBase's client prints a stack trace for every scan of a disabled table.
    System.setErr(new PrintStream(OutputStream.nullOutputStream()));
    System.out.println("Starting the cluster");
    ChaosRun.Outcome outcome = ChaosRun.run(Duration.ofMinutes(minutes), seed, System.out);
    System.out.println("The history and the servers' logs are in " + outcome.logs());
    return outcome.violations().isEmpty() ? 0 : 1;
  }
}
