package dev.sidekey.bench;

import dev.sidekey.harness.Await;
import dev.sidekey.harness.HelpOption;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code bench scans} command. */
@Command(
    name = "scans",
    sortOptions = false,
    description =
        "Times a stock client's filtered scans of one region with a local index, and of a twin"
            + " without Sidekey. Then splits both, and times the index's return beside HBase's own"
            + " compaction of the twin's daughters.")
final class ScanBench implements Callable<Integer> {
  private static final int WARM_UPS = 2;

  @Option(
      names = "--rows",
      description = "Rows in the region, a multiple of 10,000. Default: ${DEFAULT-VALUE}.")
  private int rows = 1_000_000;

  @Option(names = "--rounds", description = "Timed rounds of each scan. Default: ${DEFAULT-VALUE}.")
  private int rounds = 7;

  @Option(names = "--splits", description = "Timed splits. Default: ${DEFAULT-VALUE}.")
  private int splits = 3;

  @Mixin HelpOption help = new HelpOption();

  private final Random customers = new Random(1);
  private final Progress progress = new Progress();
  private final Comparison report =
      new Comparison(progress, "Without Sidekey, ms", "With a local index, ms");

  @Override
  public Integer call() throws Exception {
    if (rows < 1 || rows % 10_000 != 0 || rounds < 1 || splits < 0) {
      System.err.println(
          "--rows must be a positive multiple of 10,000, --rounds at least 1, --splits at least 0");
      return CommandLine.ExitCode.USAGE;
    }
    progress.say("starting the cluster; logs go to " + Servers.LOGS);
    try (Servers servers = Servers.start()) {
      progress.say("loading rows");
      CustomerTable twin = CustomerTable.load(servers, rows);
      progress.say("copying and indexing them");
      CustomerTable indexed = twin.indexedCopy();
      progress.say("scanning in the shell");
      indexed.checkShellAgrees(twin);

      // First, since it brings both tables into the block cache.
      report.time("Scan for half the rows", WARM_UPS, rounds, twin, indexed, this::scanForHalf);
      report.time("Scan for 100 rows", WARM_UPS, rounds, twin, indexed, this::scanForFew);
      if (splits > 0) {
        report.time(
            "After a split: compacted, or at index speed", 0, splits, twin, indexed, this::split);
      }
      servers.cluster().checkNoneCrashed();
    }
    System.out.printf("%n%s; %,d rows%n", Figures.platform(), rows);
    report.print(System.out);
    return CommandLine.ExitCode.OK;
  }

  /** The mean of half a second's scans, each for another customer. */
  private double scanForFew(CustomerTable table) throws IOException {
    long start = System.nanoTime();
    int scans = 0;
    do {
      table.scanForCustomer(customers.nextInt(rows / 200));
      scans++;
    } while (millisSince(start) < 500);
    return millisSince(start) / scans;
  }

  private double scanForHalf(CustomerTable table) throws IOException {
    long start = System.nanoTime();
    table.scanForGuests();
    return millisSince(start);
  }

  /** From the moment when both daughters are open. */
  private double split(CustomerTable table) throws Exception {
    table.rejoin();
    // The call returns some time after the split is done.
    FutureTask<Void> split = new FutureTask<>(table::split);
    new Thread(split).start();
    Await.until("the daughters to open", table::hasOpenDaughters);
    long start = System.nanoTime();
    Await.await("the slow spell to end")
        .pollInterval(Duration.ofMillis(150))
        .until(table.isIndexed() ? table::isAtIndexSpeed : table::isCompacted);
    double millis = millisSince(start);
    split.get();
    table.settle();
    return millis;
  }

  private static double millisSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e6;
  }
}
