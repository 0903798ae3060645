package dev.sidekey.bench;

import dev.sidekey.harness.HelpOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.hadoop.hbase.TableName;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code bench} command. */
@Command(
    name = "bench",
    sortOptions = false,
    subcommands = {ScanBench.class, ScaleBench.class},
    description = {
      "Times Sidekey beside plain HBase and application dual-write, on two region servers in"
          + " processes of their own. Each stores the same orders with indexes on order id and on"
          + " (merchant, created). They take turns within each round, and every answer is checked.",
      "Figures are medians of the rounds, with the least and the greatest. Compare them only"
          + " within one run."
    })
public final class Bench implements Callable<Integer> {
  private static final Duration READ_TIME = Duration.ofSeconds(1);
  private static final Duration READ_WARM_UP = Duration.ofSeconds(3);
  private static final Duration FINAL_CHECK = Duration.ofMillis(200);

  @Option(
      names = "--contestants",
      split = ",",
      paramLabel = "NAME",
      description = "Any of ${COMPLETION-CANDIDATES}; the last three are Sidekey. Default: all.")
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
              + " or a fiftieth (1 thread). Default: ${DEFAULT-VALUE}.")
  private int rows = 40_000;

  @Option(
      names = "--rounds",
      description = "Timed rounds of each measure. Default: ${DEFAULT-VALUE}.")
  private int rounds = 5;

  @Option(
      names = "--warm-ups",
      paramLabel = "<rounds>",
      description = "Untimed rounds before those. Default: ${DEFAULT-VALUE}.")
  private int warmUps = 3;

  @Option(
      names = "--jfr",
      description =
          "Record the timed rounds of each measure, on the region servers and the client.")
  private boolean jfr;

  @Mixin HelpOption help = new HelpOption();

  private final Map<Entrant, Contestant> contestants = new EnumMap<>(Entrant.class);
  private final Progress progress = new Progress();

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Bench()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (rows < 1 || rows % Workload.BATCH != 0 || rounds < 1 || warmUps < 0) {
      System.err.println(
          "--rows must be a positive multiple of 250, --rounds at least 1, --warm-ups at least 0");
      return CommandLine.ExitCode.USAGE;
    }
    progress.say("starting the cluster; logs and recordings go to " + Servers.LOGS);
    try (Servers servers = Servers.start()) {
      enter(servers);
      Workload workload = new Workload(rows);
      Report report = new Report(List.copyOf(contestants.keySet()));
      run(servers, workload, report);
      System.out.printf(
          "%n%s; %d rounds after %d to warm up; %,d rows in the end%n%n",
          Figures.platform(), rounds, warmUps, workload.size());
      report.print(System.out);
      for (Contestant contestant : contestants.values()) {
        contestant.close();
      }
    }
    return CommandLine.ExitCode.OK;
  }

  private void enter(Servers servers) throws Exception {
    progress.say("creating tables");
    List<Entrant> chosen = List.copyOf(entrants);
    List<Contestant> entered = Together.map(chosen, entrant -> entrant.enter(servers.cluster()));
    List<TableName> tables = new ArrayList<>();
    for (int i = 0; i < chosen.size(); i++) {
      contestants.put(chosen.get(i), entered.get(i));
      tables.addAll(entered.get(i).tables());
    }
    servers.spread(tables);
    progress.say("ready");
  }

  private void run(Servers servers, Workload workload, Report report) throws Exception {
    if (!measures.contains(Measure.INSERT)) {
      progress.say("loading rows");
      for (int round = 0; round < warmUps + rounds; round++) {
        runUntimed(workload.next(Measure.INSERT, Round.NO_LIMIT));
      }
    }
    boolean compacted = false;
    for (Measure measure : EnumSet.copyOf(measures)) {
      if (measure.reads() && !compacted) {
        progress.say("compacting");
        for (var entry : contestants.entrySet()) {
          report.addSize(
              entry.getKey(),
              servers.compact(entry.getValue().tables()) / (double) workload.size());
        }
        compacted = true;
      }
      time(measure, servers, workload, report);
    }
    // A run that only writes has not yet shown that the writes were indexed.
    runUntimed(workload.next(Measure.LOOKUP, FINAL_CHECK));
    runUntimed(workload.next(Measure.RANGE, FINAL_CHECK));
    servers.cluster().checkNoneCrashed();
  }

  private void runUntimed(Round round) throws Exception {
    for (Contestant contestant : contestants.values()) {
      round.run(contestant);
    }
  }

  private void time(Measure measure, Servers servers, Workload workload, Report report)
      throws Exception {
    var turns = new ArrayList<>(contestants.entrySet());
    for (int number = -warmUps; number < rounds; number++) {
      if (jfr && number == 0) {
        servers.startRecording(measure);
      }
      Round round = workload.next(measure, number < 0 ? READ_WARM_UP : READ_TIME);
      Map<Entrant, String> figures = new EnumMap<>(Entrant.class);
      for (var turn : turns) {
        long cpuBefore = servers.cpuNanos();
        Round.Lap lap = round.run(turn.getValue());
        if (number >= 0) {
          report.add(measure, turn.getKey(), lap, servers.cpuNanos() - cpuBefore);
        }
        figures.put(turn.getKey(), Figures.number(Report.value(measure, lap)));
      }
      progress.say(measure + (number < 0 ? " warm-up " : " round " + (number + 1) + " ") + figures);
      // No contestant is always the first, or the last.
      Collections.rotate(turns, 1);
    }
    if (jfr) {
      servers.stopRecording(measure);
    }
  }
}
