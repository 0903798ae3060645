package dev.sidekey.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidekey.chaos.Journal.Tally;
import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.client.admin.Verification;
import dev.sidekey.client.admin.Verifier;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.Build;
import dev.sidekey.harness.ProcessCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.util.StringUtils;

/** One fault run, from starting its cluster to the last checks. */
final class ChaosRun {
  static final TableName TABLE = TableName.valueOf("chaos");

  /** One region server's clock is this far ahead, another's half as far, and the third's right. */
  static final Duration SKEW = Duration.ofMinutes(4);

  private static final int WRITERS = 6;
  private static final int READERS = 3;

  private final ProcessCluster cluster;
  private final Tables tables;
  private final Connection connection;
  private final IndexedTable indexed;
  private final History history;
  private final Journal journal;
  private final Random seeds;
  private final Operations operations;

  /** What a run came to. Its files are in {@code logs}. */
  record Outcome(
      List<String> violations, Map<String, Long> faults, Map<String, Long> rows, Path logs) {}

  private ChaosRun(
      ProcessCluster cluster, Connection connection, History history, Journal journal, long seed)
      throws IOException {
    this.cluster = cluster;
    this.tables = new Tables(cluster);
    this.connection = connection;
    this.indexed = IndexedTable.open(connection, TABLE);
    this.history = history;
    this.journal = journal;
    this.seeds = new Random(seed);
    this.operations = new Operations(seed);
  }

  static Outcome run(Duration time, long seed, PrintStream console) throws IOException {
    String name = "chaos-" + seed;
    Path logs = Build.logs().resolve(name);
    History history = new History();
    try (ProcessCluster cluster = startCluster(name);
        Connection connection = ConnectionFactory.createConnection(impatient(cluster));
        Journal journal = new Journal(history, logs.resolve("history.log"), console)) {
      try {
        new ChaosRun(cluster, connection, history, journal, seed).run(time);
      } catch (Exception e) {
        journal.violation(StringUtils.stringifyException(e));
      }
      journal.summarize();
      if (!journal.violations().isEmpty()) {
        keepEvidence(cluster, journal);
      }
      return new Outcome(
          journal.violations(), journal.counts(Tally.FAULTS), journal.counts(Tally.ROWS), logs);
    }
  }

  private static void keepEvidence(ProcessCluster cluster, Journal journal) {
    try {
      cluster.keepEvidence();
    } catch (IOException e) {
      journal.say("Not all of HBase's files could be kept: " + e);
    }
  }

  private static ProcessCluster startCluster(String name) throws IOException {
    return ProcessCluster.builder()
        .name(name)
        .regionServers(3)
        .skew(0, SKEW)
        .skew(1, SKEW.dividedBy(2))
        .set("hbase.master.maxclockskew", Long.toString(SKEW.multipliedBy(2).toMillis()))
        .start();
  }

  /** Gives up soon, and often while an attempt is still on its way. */
  private static Configuration impatient(ProcessCluster cluster) {
    Configuration client = new Configuration(cluster.configuration());
    client.setInt("hbase.rpc.timeout", 4_000);
    client.setInt("hbase.client.operation.timeout", 10_000);
    client.setInt("hbase.client.meta.operation.timeout", 10_000);
    client.setInt("hbase.client.scanner.timeout.period", 10_000);
    client.setInt("hbase.client.pause", 20);
    client.setInt("hbase.client.retries.number", 9);
    return client;
  }

  private void run(Duration time) throws IOException, InterruptedException {
    install();
    Actors actors = new Actors(journal, seeds);
    startClients(actors);
    Lock administration = new ReentrantLock(true);
    ServerFaults servers = new ServerFaults(cluster, administration, journal, random());
    RegionFaults regions = new RegionFaults(cluster.connection(), journal, random());
    actors.start("server faults", Duration.ofSeconds(12), servers::step);
    actors.start(
        "region faults",
        Duration.ofSeconds(3),
        () -> {
          administration.lock();
          try {
            regions.step();
          } finally {
            administration.unlock();
          }
        });
    actors.start("watchdog", Duration.ofSeconds(5), new Watchdog(journal)::step);
    Reader sweeper = reader();
    Deck<Question> sweeps = new Deck<>(Question.sweeps(), random());
    actors.start("sweeper", Duration.ofMillis(700), () -> sweeper.ask(sweeps.next(), false));
    actors.runFor(time);
    if (journal.violations().isEmpty()) {
      checkAtRest();
    }
    servers.checkLogs();
    indexed.close();
  }

  private void install() throws IOException {
    tables.create(
        TABLE,
        List.of(
            family("d").setTimeToLive((int) Duration.ofDays(30).toSeconds()).build(),
            family("t").setMaxVersions(3).build(),
            family("n").build()),
        Bytes.toByteArrays(new String[] {"3", "7"}));
    writer().send(operations.firstRows(random()));
    tables.install(TABLE, IOUtils.resourceToString("/chaos.yaml", UTF_8));
    tables.awaitReady(TABLE);
    journal.say("The indexes are ready");
  }

  private static ColumnFamilyDescriptorBuilder family(String name) {
    // With any value, compactions keep a tombstone until its timestamp is in the past.
    return ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(name))
        .setConfiguration("hbase.hstore.time.to.purge.deletes", "1");
  }

  private void startClients(Actors actors) throws IOException {
    for (int i = 0; i < WRITERS; i++) {
      Writer writer = writer();
      Reader reader = reader();
      Random random = random();
      actors.start(
          "writer " + i,
          Duration.ofMillis(20),
          () -> {
            Operation last = writer.step();
            // An entry that is late is missed only by a query that follows at once.
            if (random.nextInt(10) == 0) {
              reader.step(last.row(), last.values());
            }
          });
    }
    for (int i = 0; i < READERS; i++) {
      Reader reader = reader();
      Random random = random();
      actors.start(
          "reader " + i,
          Duration.ofMillis(30),
          () -> reader.step(operations.pickRow(random), Map.of()));
    }
    // A server holds a load back for one lease.
    Configuration loading = impatient(cluster);
    loading.setInt("hbase.rpc.timeout", 10_000);
    Loader loader = new Loader(cluster, loading, operations, writer(), random());
    actors.start("bulk loader", Duration.ofSeconds(30), loader::step);
  }

  private void checkAtRest() throws IOException {
    journal.say("Waiting for every region, build and outbox");
    tables.awaitNoTransitions();
    tables.awaitOnline(TABLE);
    tables.awaitReady(TABLE);
    List<IndexStatus> indexes = tables.awaitDrained(TABLE).indexes();

    Reader reader = reader();
    Await.until("a full scan", reader::scanEverything);
    for (int i = 0; i < Question.FORMS; i++) {
      int form = i;
      Await.until("a query of form " + form, () -> reader.ask(form, form, Map.of()));
    }
    for (Question sweep : Question.sweeps()) {
      Await.until("a query of " + sweep, () -> reader.ask(sweep, false));
    }
    for (IndexStatus index : indexes) {
      Verification found = new Verifier(cluster.connection(), TABLE).verify(index.name());
      journal.say("verify " + found);
      if (found.foundDamage() || found.skippedUncovered()) {
        journal.violation("verify is not clean: " + found);
      }
    }
  }

  private Writer writer() throws IOException {
    return new Writer(connection.getTable(TABLE), operations, history, journal, random());
  }

  private Reader reader() throws IOException {
    return new Reader(indexed, connection.getTable(TABLE), history, journal, random());
  }

  private Random random() {
    return new Random(seeds.nextLong());
  }
}
