package dev.sidekey.bench;

import dev.sidekey.bench.sweep.Sweep;
import dev.sidekey.harness.HelpOption;
import dev.sidekey.harness.ProcessCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code bench} command. */
@Command(
    name = "bench",
    sortOptions = false,
    subcommands = {ScanBench.class, ScaleBench.class, Sweep.class},
    description = {
      "Times Sidekey beside plain HBase, application dual-write and Apache Phoenix, on two region"
          + " servers in processes of their own. Each stores the same orders with indexes on order id"
          + " and on (merchant, created). They take turns within each round, and every answer is"
          + " checked.",
      "Figures are medians of the rounds. Compare them only within one run. The status is 1 if a"
          + " ratio is short of its target."
    })
public final class Bench implements Callable<Integer> {
  @Option(
      names = "--contestants",
      split = ",",
      paramLabel = "NAME",
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private Set<Entrant> entrants = EnumSet.allOf(Entrant.class);

  @Option(
      names = "--measures",
      split = ",",
      paramLabel = "NAME",
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private Set<Measure> measures = EnumSet.allOf(Measure.class);

  @Option(
      names = "--rows",
      description =
          "Rows in a batched round, a multiple of 250. Rounds of single puts have a tenth (8 threads)"
              + " or a twenty-fifth (1 thread). Default: ${DEFAULT-VALUE}.")
  private int rows = 20_000;

  @Option(
      names = "--build-rows",
      description = "Rows of the table on which indexes are built. Default: ${DEFAULT-VALUE}.")
  private int buildRows = 1_000_000;

  @Option(
      names = "--rounds",
      description = "Timed rounds of each measure. Default: ${DEFAULT-VALUE}.")
  private int rounds = 5;

  @Option(
      names = "--warm-ups",
      paramLabel = "<rounds>",
      description =
          "Untimed rounds before those; twice as many of inserts. Default: ${DEFAULT-VALUE}.")
  private int warmUps = 2;

  @Option(
      names = "--jfr",
      description =
          "Record the timed rounds of each measure, on the region servers and the client.")
  private boolean jfr;

  @Mixin HelpOption help = new HelpOption();

  private final Progress progress = new Progress();
  private final Results results = new Results();

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Bench()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (rows < 2 * Workload.BATCH || rows % Workload.BATCH != 0 || buildRows < 1) {
      System.err.println("--rows must be a multiple of 250 from 500 on, --build-rows at least 1");
      return CommandLine.ExitCode.USAGE;
    }
    if (rounds < 1 || warmUps < 0) {
      System.err.println("--rounds must be at least 1, --warm-ups at least 0");
      return CommandLine.ExitCode.USAGE;
    }
    progress.say("starting the cluster; logs and results go to " + Servers.LOGS);
    try (Servers servers = start()) {
      measure(servers);
      servers.cluster().checkNoneCrashed();
    } finally {
      // What was measured before a failure is worth keeping.
      report();
    }
    return targets().stream().allMatch(target -> target.isMet(results)) ? 0 : 1;
  }

  private Servers start() throws IOException {
    ProcessCluster.Builder plan = ProcessCluster.builder();
    if (entrants.stream().noneMatch(Entrant::isPhoenix)) {
      return Servers.start(plan);
    }
    Phoenix.equip(plan);
    return Servers.start(plan, Phoenix.jars());
  }

  private void measure(Servers servers) throws Exception {
    if (!measures.equals(Set.of(Measure.BUILD))) {
      Contest.Plan plan = new Contest.Plan(rows, warmUps, rounds, jfr);
      try (Contest contest = new Contest(servers, progress, results, plan)) {
        contest.enter(entrants);
        contest.run(EnumSet.copyOf(measures));
        progress.say("%,d rows in the end".formatted(contest.rows()));
      }
    }
    if (measures.contains(Measure.BUILD)) {
      new Builds(servers, progress, results, buildRows)
          .run(entrants.stream().filter(Measure.BUILD::suits).sorted().toList());
    }
  }

  /** Those that this run can judge. */
  private List<Target> targets() {
    return Target.all().stream().filter(target -> target.ratios(results).length > 0).toList();
  }

  private void report() throws IOException {
    String tables = Report.of(results, targets());
    System.out.printf("%n%s%n%n%s", Figures.platform(), tables);
    Files.writeString(Servers.LOGS.resolve("figures.md"), tables);
    Files.writeString(Servers.LOGS.resolve("performance.svg"), Chart.of(results, targets()));
  }
}
