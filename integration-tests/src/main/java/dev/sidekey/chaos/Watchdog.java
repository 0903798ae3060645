package dev.sidekey.chaos;

import dev.sidekey.chaos.Journal.Tally;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** A cluster that has stopped serving breaks no promise, so a run must show that it has not. */
final class Watchdog {
  /** Far longer than two restarts of the whole cluster in a row. */
  static final Duration PATIENCE = Duration.ofMinutes(5);

  private record Change(long count, long at) {}

  private final Journal journal;
  private final Map<String, Change> latest = new HashMap<>();

  Watchdog(Journal journal) {
    this.journal = journal;
  }

  void step() {
    journal.counts(Tally.ANSWERED).forEach((kind, count) -> check("query by " + kind, count));
    check("insert", journal.counts(Tally.ACKNOWLEDGED).getOrDefault("insert", 0L));
  }

  private void check(String kind, long count) {
    long now = System.nanoTime();
    Change last = latest.get(kind);
    if (last == null || last.count() != count) {
      latest.put(kind, new Change(count, now));
    } else if (now - last.at() > PATIENCE.toNanos()) {
      journal.violation("No " + kind + " has succeeded for " + PATIENCE.toMinutes() + " minutes");
    }
  }
}
