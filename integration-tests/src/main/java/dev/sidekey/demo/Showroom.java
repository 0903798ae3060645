package dev.sidekey.demo;

import dev.sidekey.harness.Cities;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.DataFile;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.Scratch;
import dev.sidekey.harness.Tables;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.concurrent.Callable;
import java.util.logging.LogManager;
import org.apache.hadoop.hbase.TableName;
import org.apache.logging.log4j.core.config.Configurator;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** A command that runs on an embedded cluster, which holds a table of cities and its indexes. */
abstract class Showroom implements Callable<Integer> {
  static final TableName CITIES = TableName.valueOf("cities");

  // Hadoop prints on the standard streams, so they are taken from it.
  final PrintStream out = System.out;
  final PrintStream progress = System.err;

  @Option(names = "--verbose", description = "Print HBase's log on standard error.")
  private boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Print this help.")
  @SuppressWarnings("UnusedVariable") // Read by picocli.
  private boolean help;

  /** Returns the exit status. */
  abstract int show(Cluster cluster) throws Exception;

  final void runAndExit(String[] arguments) {
    CommandLine command = new CommandLine(this);
    // Asking for the writers now binds them to the real streams.
    System.exit(command.setOut(command.getOut()).setErr(command.getErr()).execute(arguments));
  }

  @Override
  public final Integer call() throws Exception {
    if (verbose) {
      System.setProperty("sidekey.log", "/dev/stderr");
      System.setProperty("sidekey.log.append", "true");
      Configurator.reconfigure();
    } else {
      LogManager.getLogManager().reset();
      System.setOut(new PrintStream(OutputStream.nullOutputStream()));
      System.setErr(System.out);
    }
    try (Scratch scratch = new Scratch()) {
      // Hadoop's web servers unpack themselves there.
      System.setProperty("java.io.tmpdir", scratch.directory("tmp").toString());
      try (Cluster cluster =
          step(
              "Starting ZooKeeper, HDFS and HBase with two region servers",
              EmbeddedCluster::start)) {
        furnish(cluster);
        int status = show(cluster);
        progress.println("Stopping the cluster and deleting its files.");
        return status;
      }
    }
  }

  private void furnish(Cluster cluster) throws Exception {
    Tables tables = new Tables(cluster);
    DataFile cities = DataFile.cities();
    step(
        "Loading %,d cities (GeoNames, geonames.org, CC BY 4.0)".formatted(cities.size()),
        () -> {
          Cities.create(tables, CITIES);
          cities.load(cluster.connection(), CITIES, Cities.FAMILY);
          tables.flush(CITIES);
          return CITIES;
        });
    String spec = Cities.spec(CITIES);
    out.print("\nThe spec:\n\n" + spec.indent(4) + "\n");
    step(
        "Installing the jar and the spec from HDFS with one alter",
        () -> tables.install(CITIES, spec));
    step("Building the indexes", () -> tables.awaitReady(CITIES));
  }

  private <T> T step(String what, Callable<T> work) throws Exception {
    progress.print(what + " ... ");
    long start = System.nanoTime();
    T result = work.call();
    progress.printf("%.1f s%n", (System.nanoTime() - start) / 1e9);
    return result;
  }
}
