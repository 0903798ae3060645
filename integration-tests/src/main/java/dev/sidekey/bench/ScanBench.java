package dev.sidekey.bench;

import dev.sidekey.harness.Await;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.util.VersionInfo;
import picocli.CommandLine;
import picocli.CommandLine.Command;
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

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Print this help.")
  @SuppressWarnings("UnusedVariable") // Read by picocli.
  private boolean help;

  private final List<String> report = new ArrayList<>();
  private final Random customers = new Random(1);
  private final long started = System.nanoTime();

  /** Does something to a table, and returns the milliseconds that count. */
  private interface Timed {
    double run(CustomerTable table) throws Exception;
  }

  @Override
  public Integer call() throws Exception {
    if (rows < 1 || rows % 10_000 != 0 || rounds < 1 || splits < 0) {
      System.err.println(
          "--rows must be a positive multiple of 10,000, --rounds at least 1, --splits at least 0");
      return CommandLine.ExitCode.USAGE;
    }
    progress("starting the cluster; logs go to " + Servers.LOGS);
    try (Servers servers = Servers.start()) {
      progress("loading rows");
      CustomerTable twin = CustomerTable.load(servers, rows);
      progress("copying and indexing them");
      CustomerTable indexed = twin.indexedCopy();
      progress("scanning in the shell");
      indexed.checkShellAgrees(twin);

      // First, since it brings both tables into the block cache.
      compare("Scan for half the rows", WARM_UPS, rounds, twin, indexed, this::scanForHalf);
      compare("Scan for 100 rows", WARM_UPS, rounds, twin, indexed, this::scanForFew);
      if (splits > 0) {
        compare(
            "After a split: compacted, or at index speed", 0, splits, twin, indexed, this::split);
      }
      servers.cluster().checkNoneCrashed();
    }
    System.out.printf(
        "%nHBase %s, Java %s, %d cores; %,d rows%n%n",
        VersionInfo.getVersion(),
        Runtime.version(),
        Runtime.getRuntime().availableProcessors(),
        rows);
    System.out.println("| | Without Sidekey, ms | With a local index, ms | With / without |");
    System.out.println("| --- | --- | --- | --- |");
    report.forEach(System.out::println);
    return CommandLine.ExitCode.OK;
  }

  private void compare(
      String title, int warmUps, int count, CustomerTable twin, CustomerTable indexed, Timed timed)
      throws Exception {
    double[] without = new double[count];
    double[] with = new double[count];
    for (int round = -warmUps; round < count; round++) {
      boolean twinFirst = round % 2 == 0;
      double first = timed.run(twinFirst ? twin : indexed);
      double second = timed.run(twinFirst ? indexed : twin);
      int at = Math.max(round, 0);
      without[at] = twinFirst ? first : second;
      with[at] = twinFirst ? second : first;
      progress("%s: %.1f ms without, %.1f with".formatted(title, without[at], with[at]));
    }
    report.add(
        "| %s | %s | %s | %s |"
            .formatted(
                title,
                spread(without),
                spread(with),
                spread(
                    IntStream.range(0, count).mapToDouble(i -> with[i] / without[i]).toArray())));
  }

  private static String spread(double[] figures) {
    return Report.spread(Arrays.stream(figures).sorted().toArray());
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

  private void progress(String what) {
    System.err.printf("%4.0f s  %s%n", millisSince(started) / 1e3, what);
  }
}
