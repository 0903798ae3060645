package dev.sidekey.chaos;

import dev.sidekey.chaos.Journal.Tally;
import dev.sidekey.harness.ProcessCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Kills, pauses and restarts processes, and leaves them all running again. */
final class ServerFaults {
  private static final Pattern COMPLAINT =
      Pattern.compile("([Tt]he|Removing) coprocessor '?dev\\.sidekey");

  private enum Fault {
    KILL,
    KILL_TWO,
    PAUSE,

    /** A server wakes to find that its regions have long been given to others. */
    PAUSE_TOO_LONG,
    RESTART_MASTER,
    RESTART_CLUSTER,
    CRASH_CLUSTER
  }

  private final ProcessCluster cluster;
  private final Journal journal;
  private final Random random;
  private final Deck<Fault> deck;

  /** The servers that were taken for dead while they lived, and so had to abort. */
  private final List<String> expired = new CopyOnWriteArrayList<>();

  /** Keeps administration out of a clean shutdown, which HBase would wait for. */
  private final Lock administration;

  ServerFaults(ProcessCluster cluster, Lock administration, Journal journal, Random random) {
    this.cluster = cluster;
    this.administration = administration;
    this.journal = journal;
    this.random = random;
    List<Fault> more = List.of(Fault.KILL, Fault.KILL, Fault.KILL, Fault.KILL, Fault.PAUSE);
    deck = new Deck<>(Stream.concat(Stream.of(Fault.values()), more.stream()).toList(), random);
  }

  void step() throws IOException, InterruptedException {
    cluster.checkNoneCrashed();
    Fault fault = deck.next();
    int server = random.nextInt(cluster.regionServerCount());
    int other = (server + 1) % cluster.regionServerCount();
    journal.say(fault + (fault.ordinal() <= Fault.PAUSE_TOO_LONG.ordinal() ? " " + server : ""));
    switch (fault) {
      case KILL -> {
        cluster.kill(server);
        cluster.start(server);
      }
      case KILL_TWO -> {
        cluster.kill(server);
        // The second dies while it recovers the first one's regions.
        Thread.sleep(random.nextInt(4_000));
        cluster.kill(other);
        cluster.start(server, other);
      }
      case PAUSE -> {
        cluster.pause(server);
        Thread.sleep(1_000 + random.nextInt(7_000));
        cluster.resume(server);
      }
      case PAUSE_TOO_LONG -> {
        expired.add(cluster.serverName(server).toString());
        cluster.pause(server);
        cluster.expire(server);
        Thread.sleep(6_000 + random.nextInt(8_000));
        cluster.resume(server);
        // Time to do harm, before it aborts as HBase demands.
        Thread.sleep(2_000);
        cluster.kill(server);
        cluster.start(server);
      }
      case RESTART_MASTER -> cluster.restartMaster();
      case RESTART_CLUSTER -> restartCluster();
      case CRASH_CLUSTER -> cluster.crashAndRestart();
    }
    journal.count(Tally.FAULTS, fault.toString(), 1);
  }

  private void restartCluster() throws IOException, InterruptedException {
    administration.lockInterruptibly();
    try {
      new Tables(cluster).awaitNoTransitions();
      cluster.restart();
    } finally {
      administration.unlock();
    }
  }

  /** Finds the aborts that a later kill would hide, and counts rebuilds that nobody asked for. */
  void checkLogs() throws IOException {
    cluster.checkNoneCrashed();
    for (int server = 0; server < cluster.regionServerCount(); server++) {
      try (Stream<String> log = Files.lines(cluster.log(server), StandardCharsets.ISO_8859_1)) {
        log.forEach(this::checkLine);
      }
    }
  }

  private void checkLine(String line) {
    boolean aborts =
        line.contains("ABORTING region server") && expired.stream().noneMatch(line::contains);
    if (aborts || COMPLAINT.matcher(line).find()) {
      journal.violation("A server's log says: " + line);
    } else if (line.contains("Sidekey will rebuild an index")) {
      journal.count(Tally.DISTRUSTED, line.substring(line.lastIndexOf(": ") + 2), 1);
    }
  }
}
