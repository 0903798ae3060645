package dev.sidekey.bench;

import static java.util.Objects.requireNonNull;

import dev.sidekey.bench.Results.Sample;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.CommonFSUtils;

/** Contestants that hold the same orders, and take turns at each round of each measure. */
final class Contest implements AutoCloseable {
  /** A 32nd of HBase's default, so that most rounds of inserts have flushes. */
  private static final long FLUSH_BYTES = 4 << 20;

  private static final Duration READ_TIME = Duration.ofMillis(600);

  private static final Duration WARM_UP = Duration.ofSeconds(2);

  /** Phoenix's reads take about a minute to reach their speed; its three contestants share code. */
  private static final Duration PHOENIX_WARM_UP = Duration.ofSeconds(10);

  /** A difference of a few percent shows only over many short rounds. */
  private static final int ORDINARY_SLICES = 4;

  private static final Duration QUIET = Duration.ofMillis(50);
  private static final Duration LONGEST_SETTLING = Duration.ofSeconds(1);

  record Plan(int rows, int warmUps, int rounds, boolean jfr) {}

  private final Servers servers;
  private final Progress progress;
  private final Results results;
  private final Plan plan;
  private final Workload workload;
  private final Map<Entrant, Contestant> contestants = new EnumMap<>(Entrant.class);

  Contest(Servers servers, Progress progress, Results results, Plan plan) {
    this.servers = servers;
    this.progress = progress;
    this.results = results;
    this.plan = plan;
    workload = new Workload(plan.rows());
  }

  void enter(Collection<Entrant> entrants) throws Exception {
    progress.say("creating tables");
    List<Entrant> chosen = List.copyOf(entrants);
    List<Contestant> entered = Together.map(chosen, entrant -> entrant.enter(servers.cluster()));
    List<TableName> tables = new ArrayList<>();
    for (int i = 0; i < chosen.size(); i++) {
      contestants.put(chosen.get(i), entered.get(i));
      tables.addAll(entered.get(i).tables());
    }
    Together.map(tables, this::flushOften);
    servers.spread(tables);
  }

  private TableName flushOften(TableName table) throws IOException {
    Admin admin = servers.tables().admin();
    TableDescriptorBuilder changed = TableDescriptorBuilder.newBuilder(admin.getDescriptor(table));
    admin.modifyTable(changed.setMemStoreFlushSize(FLUSH_BYTES).build());
    return table;
  }

  int rows() {
    return workload.size();
  }

  void run(Set<Measure> measures) throws Exception {
    if (!measures.contains(Measure.INSERT)) {
      progress.say("loading rows");
      Round load = workload.growTo(plan.rows() * (plan.warmUps() + plan.rounds()));
      for (Contestant contestant : contestants.values()) {
        load.run(contestant);
      }
    }
    boolean compacted = false;
    for (Measure measure : measures) {
      if (measure.reads() && !compacted) {
        compact();
        compacted = true;
      }
      if (measure.hasRounds()) {
        time(measure);
      }
    }
    // A run that only writes has not yet shown that the writes were indexed.
    for (Contestant contestant : contestants.values()) {
      workload.checkAnswers(contestant);
    }
  }

  private void compact() throws Exception {
    progress.say("compacting");
    List<Entrant> all = List.copyOf(contestants.keySet());
    List<Long> sizes = Together.map(all, entrant -> compactedIndexBytes(contestant(entrant)));
    for (int i = 0; i < all.size(); i++) {
      if (Measure.SIZE.suits(all.get(i))) {
        results.add(Measure.SIZE, all.get(i), Sample.of(sizes.get(i) / (double) rows()));
      }
      servers.cache(contestant(all.get(i)).tables());
    }
  }

  /** All but the orders themselves, which Phoenix keeps under shorter column names. */
  private long compactedIndexBytes(Contestant contestant) throws Exception {
    List<TableName> tables = contestant.tables();
    long bytes = servers.compact(tables);
    Path root = CommonFSUtils.getRootDir(servers.cluster().configuration());
    Path orders = new Path(CommonFSUtils.getTableDir(root, tables.get(0)), "*/{d,0}/*");
    for (FileStatus file : servers.cluster().fileSystem().globStatus(orders)) {
      bytes -= file.getLen();
    }
    return bytes;
  }

  private void time(Measure measure) throws Exception {
    List<Entrant> turns = new ArrayList<>(contestants.keySet());
    turns.removeIf(entrant -> !measure.suits(entrant));
    int slices = measure.isOrdinary() ? ORDINARY_SLICES : 1;
    // The first measure also has the servers' own code to compile.
    int warmUps = plan.warmUps() * (measure == Measure.INSERT ? 2 : slices);
    for (int number = -warmUps; number < plan.rounds() * slices; number++) {
      if (plan.jfr() && number == 0) {
        servers.startRecording(measure);
      }
      Round round = workload.next(measure, READ_TIME.dividedBy(slices));
      Map<Entrant, String> figures = new EnumMap<>(Entrant.class);
      for (Entrant entrant : turns) {
        boolean warming = number < 0 && measure.reads() && !measure.isOrdinary();
        Duration longer =
            entrant.isPhoenix()
                ? PHOENIX_WARM_UP.dividedBy(measure == Measure.LOOKUP ? 1 : 2)
                : WARM_UP;
        long cpuBefore = servers.cpuNanos();
        Round.Lap lap = (warming ? round.lasting(longer) : round).run(contestant(entrant));
        if (number >= 0) {
          settle();
        }
        Sample sample = Sample.of(measure, lap, servers.cpuNanos() - cpuBefore);
        if (number >= 0) {
          results.add(measure, entrant, sample);
        }
        figures.put(entrant, Figures.number(sample.value()));
      }
      progress.say(measure + (number < 0 ? " warm-up " : " round " + (number + 1) + " ") + figures);
      // No contestant is always the first, or the last.
      Collections.rotate(turns, 1);
    }
    if (plan.jfr()) {
      servers.stopRecording(measure);
    }
  }

  /** Keeps the flushes and compactions that one contestant started out of the next one's time. */
  private void settle() throws InterruptedException {
    long began = System.nanoTime();
    long before;
    do {
      before = servers.cpuNanos();
      Thread.sleep(QUIET.toMillis());
    } while (servers.cpuNanos() - before > QUIET.toNanos() / 2
        && System.nanoTime() - began < LONGEST_SETTLING.toNanos());
  }

  private Contestant contestant(Entrant entrant) {
    return requireNonNull(contestants.get(entrant));
  }

  @Override
  public void close() throws IOException {
    for (Contestant contestant : contestants.values()) {
      contestant.close();
    }
  }
}
