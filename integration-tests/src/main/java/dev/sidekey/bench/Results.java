package dev.sidekey.bench;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** What each contestant did in each round of each measure. */
final class Results {
  /** One round. A measure that has no rounds of calls has only a value. */
  record Sample(double value, double p99Millis, double cpuMicros) {
    static Sample of(double value) {
      return new Sample(value, Double.NaN, Double.NaN);
    }

    static Sample of(Measure measure, Round.Lap lap, long cpuNanos) {
      return new Sample(
          measure.unit == Measure.Unit.RATE ? lap.rows() / lap.seconds() : lap.medianMillis(),
          lap.p99Millis(),
          cpuNanos / 1e3 / lap.rows());
    }
  }

  private final Map<Measure, Map<Entrant, List<Sample>>> samples = new EnumMap<>(Measure.class);
  private final Set<Entrant> entrants = new TreeSet<>();

  void add(Measure measure, Entrant entrant, Sample sample) {
    entrants.add(entrant);
    samples
        .computeIfAbsent(measure, unused -> new EnumMap<>(Entrant.class))
        .computeIfAbsent(entrant, unused -> new ArrayList<>())
        .add(sample);
  }

  Set<Measure> measures() {
    return samples.keySet();
  }

  Set<Entrant> entrants() {
    return entrants;
  }

  /** One figure of each round, ascending; none if the contestant did not take part. */
  double[] sorted(Measure measure, Entrant entrant, ToDoubleFunction<Sample> figure) {
    return of(measure, entrant).stream().mapToDouble(figure).sorted().toArray();
  }

  /** Round by round, since the machine's speed drifts less within a round than between them. */
  double[] ratios(Measure measure, Entrant entrant, Entrant base, ToDoubleFunction<Sample> figure) {
    List<Sample> own = of(measure, entrant);
    List<Sample> other = of(measure, base);
    return IntStream.range(0, Math.min(own.size(), other.size()))
        .mapToDouble(i -> figure.applyAsDouble(own.get(i)) / figure.applyAsDouble(other.get(i)))
        .sorted()
        .toArray();
  }

  private List<Sample> of(Measure measure, Entrant entrant) {
    return samples.getOrDefault(measure, Map.of()).getOrDefault(entrant, List.of());
  }
}
