package dev.sidekey.bench.sweep;

import dev.sidekey.bench.Figures;
import dev.sidekey.bench.Progress;
import dev.sidekey.bench.Together;
import dev.sidekey.bench.sweep.Results.Times;
import dev.sidekey.bench.sweep.Step.Via;
import dev.sidekey.harness.Build;
import dev.sidekey.harness.HelpOption;
import dev.sidekey.harness.ProcessCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.hbase.HConstants;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code bench sweep} command. */
@Command(
    name = "sweep",
    sortOptions = false,
    description =
        "Times many kinds of input, small and large, through the Java API, the command and the HBase"
            + " shell, beside plain HBase. Ends with status 1 if an answer is wrong, or a time grows"
            + " more than "
            + Results.ALLOWANCE
            + " times as much as its input.")
public final class Sweep implements Callable<Integer> {
  private static final int HEAP_MB = 2_048;
  private static final int CACHE_MB = 20;

  @Option(
      names = "--cases",
      split = ",",
      paramLabel = "NAME",
      completionCandidates = Names.class,
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<String> names = Names.ALL;

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      description =
          "Multiplies all sizes but the numbers of indexes and regions. From 0.01 to 100. Default:"
              + " ${DEFAULT-VALUE}.")
  private double scale = 1;

  @Option(
      names = "--seconds",
      description =
          "Each step is repeated for this long, and most at least three times. Default:"
              + " ${DEFAULT-VALUE}.")
  private double seconds = 1;

  @Mixin HelpOption help = new HelpOption();

  private final Progress progress = new Progress();

  static final class Names implements Iterable<String> {
    static final List<String> ALL = Cases.ALL.stream().map(Case::name).toList();

    @Override
    public Iterator<String> iterator() {
      return ALL.iterator();
    }
  }

  private record Staged(Case of, Stage small, Stage large) {}

  @Override
  public Integer call() throws Exception {
    if (!Names.ALL.containsAll(names) || !(scale >= 0.01 && scale <= 100 && seconds >= 0)) {
      System.err.println(
          "--cases takes any of %s; --scale must be from 0.01 to 100, --seconds at least 0"
              .formatted(String.join(", ", Names.ALL)));
      return ExitCode.USAGE;
    }
    List<Case> cases =
        Cases.ALL.stream()
            .filter(each -> names.contains(each.name()))
            .map(each -> each.scaled(scale))
            .toList();
    Results results = new Results(cases);
    progress.say("starting the cluster; logs go to " + Build.logs().resolve("sweep"));
    try (ProcessCluster cluster = start();
        Rig rig = new Rig(cluster, scale)) {
      run(cases, rig, results);
      System.out.printf(
          "%n%s; two servers, each with %d MB of block cache and only the quick compiler%n%n%s%n",
          Figures.platform(), CACHE_MB, results.markdown());
      cluster.checkNoneCrashed();
    }
    return results.passed() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  /** No step is long enough to repay the optimising compiler, whose threads would be noise. */
  private static ProcessCluster start() throws IOException {
    return ProcessCluster.builder()
        .name("sweep")
        .set(HConstants.HFILE_BLOCK_CACHE_SIZE_KEY, Double.toString(CACHE_MB / (double) HEAP_MB))
        .regionServerJvm(
            (server, jvm) ->
                jvm.withOptions(
                    "-Xms" + HEAP_MB + "m",
                    "-Xmx" + HEAP_MB + "m",
                    "-XX:ReservedCodeCacheSize=256m"))
        .start();
  }

  private void run(List<Case> cases, Rig rig, Results results) throws Exception {
    progress.say("setting up");
    List<Staged> staged = new ArrayList<>();
    // Much of setting up is waiting, so all cases do it at once.
    Together.map(cases, each -> setUp(each, rig, results)).forEach(staged::addAll);
    for (Via via : Via.values()) {
      boolean first = true;
      for (Staged each : staged) {
        for (int i = 0; i < each.small.steps.size(); i++) {
          Step small = each.small.steps.get(i);
          Step large = each.large.steps.get(i);
          if (small.via() == via) {
            if (first && via == Via.SHELL) {
              attempt(results, each.of, "start", via.title, rig.shell::start);
            }
            first = false;
            attempt(
                results,
                each.of,
                small.title(),
                via.title,
                () -> time(each.of, small, large, results));
          }
        }
      }
    }
    progress.say("verifying the indexes that were written to");
    Together.map(
        staged, each -> attempt(results, each.of, "final verify", "Java", () -> verify(each)));
    progress.say("done");
  }

  /** Returns nothing if it fails. */
  private List<Staged> setUp(Case of, Rig rig, Results results) {
    Staged staged = new Staged(of, new Stage(rig), new Stage(rig));
    Step.Action both =
        () ->
            Together.map(
                List.of(staged.small, staged.large),
                stage -> {
                  of.setup().run(stage, stage.equals(staged.small) ? of.small() : of.large());
                  return stage;
                });
    if (!attempt(results, of, "set up", "Java", both)) {
      return List.of();
    }
    progress.say(of.name() + " is set up");
    return List.of(staged);
  }

  /** The sizes take turns, so that neither has the colder JVMs. The median drops a cold round. */
  private void time(Case of, Step small, Step large, Results results) throws Exception {
    List<Step> steps = List.of(small, large);
    List<Times> times = List.of(new Times(), new Times());
    long start = System.nanoTime();
    for (int round = 0;
        round < small.leastRounds() || System.nanoTime() - start < seconds * 1e9;
        round++) {
      for (int turn = 0; turn < 2; turn++) {
        int size = (round + turn) % 2;
        Step step = steps.get(size);
        times.get(size).sidekey().add(step.task().millis(round));
        if (step.plain() != null) {
          times.get(size).plain().add(step.plain().millis(round));
        }
      }
    }
    progress.say(results.add(of, small.title(), small.via().title, times.get(0), times.get(1)));
  }

  private static void verify(Staged staged) throws Exception {
    for (Stage stage : List.of(staged.small, staged.large)) {
      for (Twins twins : stage.written) {
        twins.verifyAll();
      }
    }
  }

  /** A failure becomes a line of the table, and the sweep goes on. */
  private boolean attempt(Results results, Case of, String title, String via, Step.Action action) {
    try {
      action.run();
      return true;
    } catch (Exception e) {
      progress.say(results.fail(of, title, via, e));
      e.printStackTrace(System.err);
      return false;
    }
  }
}
