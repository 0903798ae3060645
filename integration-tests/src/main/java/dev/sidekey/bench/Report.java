package dev.sidekey.bench;

import static dev.sidekey.bench.Figures.median;
import static dev.sidekey.bench.Figures.number;
import static dev.sidekey.bench.Figures.spread;

import dev.sidekey.bench.Measure.Unit;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The results, as a Markdown table with a column for each contestant. */
final class Report {
  private static final Entrant YARDSTICK = Entrant.DUAL_WRITE;

  private record Sample(double value, double p99Millis, double cpuMicros) {}

  private final List<Entrant> entrants;
  private final Map<Measure, Map<Entrant, List<Sample>>> samples = new EnumMap<>(Measure.class);
  private final Map<Entrant, Double> bytesPerRow = new EnumMap<>(Entrant.class);

  Report(List<Entrant> entrants) {
    this.entrants = entrants;
  }

  static double value(Measure measure, Round.Lap lap) {
    return measure.unit == Unit.RATE ? lap.rows() / lap.seconds() : lap.medianMillis();
  }

  void add(Measure measure, Entrant entrant, Round.Lap lap, long cpuNanos) {
    samples
        .computeIfAbsent(measure, unused -> new EnumMap<>(Entrant.class))
        .computeIfAbsent(entrant, unused -> new ArrayList<>())
        .add(new Sample(value(measure, lap), lap.p99Millis(), cpuNanos / 1e3 / lap.rows()));
  }

  void addSize(Entrant entrant, double bytes) {
    bytesPerRow.put(entrant, bytes);
  }

  void print(PrintStream out) {
    row(out, "", Entrant::toString);
    row(out, "---", entrant -> "---");
    samples.forEach((measure, byEntrant) -> print(out, measure, byEntrant));
    if (!bytesPerRow.isEmpty()) {
      row(
          out,
          "On disk with indexes, bytes/row",
          entrant -> number(bytesPerRow.getOrDefault(entrant, 0.0)));
    }
  }

  private void print(PrintStream out, Measure measure, Map<Entrant, List<Sample>> byEntrant) {
    Function<Entrant, List<Sample>> of = entrant -> byEntrant.getOrDefault(entrant, List.of());
    row(
        out,
        measure.title + (measure.unit == Unit.RATE ? ", rows/s" : ", median ms"),
        entrant -> spread(sorted(of.apply(entrant), Sample::value)));
    if (entrants.contains(YARDSTICK)) {
      row(
          out,
          "... times " + YARDSTICK,
          entrant -> spread(ratios(of.apply(entrant), of.apply(YARDSTICK))));
    }
    row(
        out,
        "... p99 of a call, ms",
        entrant -> number(median(sorted(of.apply(entrant), Sample::p99Millis))));
    row(
        out,
        "... server CPU, µs/" + (measure.reads() ? "query" : "row"),
        entrant -> number(median(sorted(of.apply(entrant), Sample::cpuMicros))));
  }

  private void row(PrintStream out, String title, Function<Entrant, String> cell) {
    out.printf("| %-37s |", title);
    entrants.forEach(entrant -> out.printf(" %-26s |", cell.apply(entrant)));
    out.println();
  }

  /** Round by round, since the machine's speed drifts less within a round than between them. */
  private static double[] ratios(List<Sample> own, List<Sample> other) {
    return IntStream.range(0, own.size())
        .mapToDouble(round -> own.get(round).value() / other.get(round).value())
        .sorted()
        .toArray();
  }

  private static double[] sorted(List<Sample> rounds, ToDoubleFunction<Sample> figure) {
    return rounds.stream().mapToDouble(figure).sorted().toArray();
  }
}
