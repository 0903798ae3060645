package dev.sidekey.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Counts what happens, writes all of it to a file, and prints faults and violations. */
final class Journal implements AutoCloseable {
  private static final int PRINTED_VIOLATIONS = 10;

  /** What is counted. */
  enum Tally {
    ACKNOWLEDGED("Writes acknowledged"),
    UNKNOWN("Writes of unknown outcome"),
    ANSWERED("Queries answered"),
    FAILED("Queries that failed with a reason"),
    ROWS("Rows judged"),
    FAULTS("Faults"),
    REFUSED("Faults that HBase or Sidekey refused"),
    DISTRUSTED("Indexes that Sidekey rebuilt of its own accord");

    private final String title;

    Tally(String title) {
      this.title = title;
    }
  }

  private final History history;
  private final PrintStream console;
  private final PrintWriter file;
  private final Map<Tally, Map<String, Long>> counts = new ConcurrentSkipListMap<>();
  private final List<String> violations = new CopyOnWriteArrayList<>();

  Journal(History history, Path path, PrintStream console) throws IOException {
    this.history = history;
    this.console = console;
    this.file = new PrintWriter(path.toFile(), UTF_8);
  }

  void count(Tally tally, String kind, long more) {
    counts.computeIfAbsent(tally, it -> new ConcurrentSkipListMap<>()).merge(kind, more, Long::sum);
  }

  Map<String, Long> counts(Tally tally) {
    return new TreeMap<>(counts.getOrDefault(tally, Map.of()));
  }

  long total(Tally tally) {
    return counts(tally).values().stream().mapToLong(Long::longValue).sum();
  }

  /** With the wall clock, by which the servers' logs go. */
  String note(String text) {
    @SuppressWarnings("JavaTimeDefaultTimeZone")
    LocalTime time = LocalTime.now().truncatedTo(ChronoUnit.MILLIS);
    String line = time + " " + History.format(history.now()) + " " + text;
    file.println(line);
    return line;
  }

  void say(String text) {
    console.println(note(text));
    file.flush();
  }

  void violation(String text) {
    violations.add(text);
    if (violations.size() <= PRINTED_VIOLATIONS) {
      say("VIOLATION " + text);
    } else {
      note("VIOLATION " + text);
    }
  }

  List<String> violations() {
    return violations;
  }

  void summarize() {
    counts.forEach((tally, kinds) -> say("%s: %,d %s".formatted(tally.title, total(tally), kinds)));
    say("Violations: " + violations.size());
  }

  @Override
  public void close() {
    file.close();
  }
}
