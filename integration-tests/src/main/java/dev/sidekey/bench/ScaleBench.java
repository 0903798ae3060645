package dev.sidekey.bench;

import dev.sidekey.harness.HelpOption;
import dev.sidekey.harness.ProcessCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.hbase.TableName;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code bench scale} command. */
@Command(
    name = "scale",
    sortOptions = false,
    description =
        "Compares time per row and server heap at two sizes of the orders table, and queries on a"
            + " much-updated row with those on a row that was written once. Ends with status 1 if"
            + " a ratio is above 1.5.")
final class ScaleBench implements Callable<Integer> {
  private static final double LIMIT = 1.5;
  private static final int GROWTH = 10;
  private static final int WARM_UPS = 1;
  private static final int READ_WARM_UPS = 3;
  private static final int ROUNDS = 5;

  /** A round of writes is this share of the smaller table. */
  private static final int SHARES = 20;

  private static final Duration READ_TIME = Duration.ofMillis(500);

  @Option(
      names = "--rows",
      description =
          "Rows in the smaller table, a multiple of 5,000; the larger has ten times as many. 0 skips"
              + " this part. Below 150,000 its ranges are shorter than the larger one's."
              + " Default: ${DEFAULT-VALUE}.")
  private int rows = 200_000;

  @Option(
      names = "--updates",
      description = "Updates of the one row. 0 skips this part. Default: ${DEFAULT-VALUE}.")
  private int updates = 100_000;

  @Mixin HelpOption help = new HelpOption();

  private final Progress progress = new Progress();
  private final List<Double> ratios = new ArrayList<>();

  /** A table, and what has been written to it. */
  private record Orders(Contestant table, Workload workload) {
    void growTo(int total) throws Exception {
      workload.growTo(total).run(table);
    }

    double microsPerRow(Measure measure) throws Exception {
      Round.Lap lap = workload.next(measure, READ_TIME).run(table);
      return measure.reads() ? lap.medianMillis() * 1e3 : lap.seconds() * 1e6 / lap.rows();
    }
  }

  @Override
  public Integer call() throws Exception {
    if (rows < 0 || rows % (SHARES * Workload.BATCH) != 0 || updates < 0 || rows + updates == 0) {
      System.err.println(
          "--rows must be a multiple of 5,000; it and --updates at least 0, and not both 0");
      return CommandLine.ExitCode.USAGE;
    }
    progress.say("starting the cluster; logs go to " + Servers.LOGS);
    System.out.printf("%n%s%n", Figures.platform());
    // The pool would keep, as live heap, the most that the memstores ever held.
    try (Servers servers =
        Servers.start(
            ProcessCluster.builder().set("hbase.hregion.memstore.chunkpool.maxsize", "0"))) {
      if (rows > 0) {
        compareSizes(servers);
      }
      if (updates > 0) {
        compareRows(servers);
      }
      servers.cluster().checkNoneCrashed();
    }
    double worst = ratios.stream().mapToDouble(Double::doubleValue).max().orElseThrow();
    System.out.printf(
        "%nThe greatest ratio that counts is %s: %s the limit of %s.%n",
        Figures.number(worst), worst <= LIMIT ? "within" : "above", LIMIT);
    return worst <= LIMIT ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
  }

  /** Two tables take turns, since one that grew would be timed on a colder JVM while small. */
  private void compareSizes(Servers servers) throws Exception {
    progress.say("creating tables");
    List<Orders> both = Together.map(List.of("small", "large"), name -> create(servers, name));
    Orders small = both.get(0);
    Orders large = both.get(1);
    List<TableName> tables = new ArrayList<>(small.table().tables());
    tables.addAll(large.table().tables());

    progress.say("loading %,d rows".formatted(rows));
    large.growTo(rows);
    for (Measure measure : List.of(Measure.UPDATE, Measure.LOOKUP, Measure.RANGE)) {
      large.microsPerRow(measure);
    }
    Servers.Heap before = servers.heap(tables);

    int timedInserts = (WARM_UPS + ROUNDS) * rows / SHARES;
    for (int step = 2; step <= GROWTH; step++) {
      progress.say("%,d rows loaded".formatted(large.workload().size()));
      large.growTo(step * rows - timedInserts);
    }
    small.growTo(rows - timedInserts);

    Comparison report =
        new Comparison(progress, "%,d rows".formatted(rows), "%,d rows".formatted(GROWTH * rows));
    for (Measure measure : List.of(Measure.INSERT, Measure.LOOKUP, Measure.RANGE, Measure.UPDATE)) {
      if (measure == Measure.LOOKUP) {
        progress.say("compacting");
        servers.compact(tables);
        progress.say("filling the block cache");
        servers.cache(tables);
      }
      String title = measure.title + (measure.reads() ? ", µs" : ", µs/row");
      int warmUps = measure.reads() ? READ_WARM_UPS : WARM_UPS;
      ratios.add(
          report.time(title, warmUps, ROUNDS, small, large, side -> side.microsPerRow(measure)));
    }
    for (Orders orders : both) {
      // Shows that the updates were indexed.
      orders.microsPerRow(Measure.RANGE);
    }

    Servers.Heap after = servers.heap(tables);
    ratios.add(report.add("Live heap of both servers, MB", before.all() / 1e6, after.all() / 1e6));
    ratios.add(
        report.add(
            "... in Sidekey's own classes, kB", before.sidekey() / 1e3, after.sidekey() / 1e3));
    report.print(System.out);
    for (Orders orders : both) {
      orders.table().close();
    }
  }

  /** The first rows come before the indexes, whose tables are then divided without splits. */
  private Orders create(Servers servers, String name) throws Exception {
    Workload workload = new Workload(rows / SHARES);
    PlainHBase plain = new PlainHBase(servers.cluster(), TableName.valueOf(name));
    workload.growTo(2_000).run(plain);
    return new Orders(
        new Sidekey(servers.cluster(), plain, "scope: global", Entrant.INCLUDE), workload);
  }

  private void compareRows(Servers servers) throws Exception {
    progress.say("creating tables of one row");
    List<OneRow> both = Together.map(List.of("once", "often"), name -> new OneRow(servers, name));
    try (OneRow once = both.get(0);
        OneRow often = both.get(1)) {
      once.update(1, progress);
      often.update(updates, progress);
      Comparison report =
          new Comparison(progress, "Written once, µs", "Updated %,d times, µs".formatted(updates));
      for (OneRow.Question question : OneRow.QUESTIONS) {
        report.time(
            question + ", not compacted (no limit)",
            1,
            1,
            once,
            often,
            row -> row.micros(question));
      }
      long keys = often.storedKeys();
      progress.say("compacting");
      servers.compact(once.tables());
      servers.compact(often.tables());
      for (OneRow.Question question : OneRow.QUESTIONS) {
        ratios.add(
            report.time(
                question.toString(),
                READ_WARM_UPS,
                ROUNDS,
                once,
                often,
                row -> row.micros(question)));
      }
      report.print(System.out);
      System.out.printf(
          "%nThe two index tables held %,d keys, live or deleted, before the compaction and %,d"
              + " after it.%n",
          keys, often.storedKeys());
    }
  }
}
