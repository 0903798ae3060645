package dev.sidekey.bench;

import static dev.sidekey.bench.Entrant.COVERING;
import static dev.sidekey.bench.Entrant.DEFERRED;
import static dev.sidekey.bench.Entrant.DUAL_WRITE;
import static dev.sidekey.bench.Entrant.KEYS_ONLY;
import static dev.sidekey.bench.Entrant.LOCAL;
import static dev.sidekey.bench.Entrant.PLAIN;

import dev.sidekey.bench.Results.Sample;
import java.util.ArrayList;
import java.util.List;

/**
 * A bound on the ratio of one of Sidekey's figures to another contestant's: the least for a rate,
 * and the most for anything else.
 *
 * @param p99 whether the figure is the 99th percentile of a call's time
 */
record Target(Measure measure, boolean p99, Entrant entrant, Entrant base, double bound) {
  static final List<Entrant> KINDS = List.of(COVERING, KEYS_ONLY, LOCAL);

  static List<Target> all() {
    List<Target> all = new ArrayList<>();
    againstPhoenix(all, Measure.INSERT, 3, 2, 2.5);
    againstPhoenix(all, Measure.UPDATE, 2.5, 2.5, 2.5);
    againstPhoenix(all, Measure.PUTS, 2.25, 1.5, 2);
    againstPhoenix(all, Measure.PUT, 0.55, 0.9, 2 / 3.0);
    againstPhoenix(all, Measure.LOOKUP, 0.25, 0.25, 1 / 3.0);
    againstPhoenix(all, Measure.RANGE, 0.5, 0.25, 0.5);
    againstPhoenix(all, Measure.BUILD, 0.5, 0.5, 0.5);
    againstPhoenix(all, Measure.SIZE, 1, 1, 1);
    for (Target main : List.copyOf(all)) {
      if (main.measure.hasRounds()) {
        all.add(new Target(main.measure, true, main.entrant, main.base, 1));
      }
    }
    for (Entrant kind : KINDS) {
      all.add(new Target(Measure.UNINDEXED, false, kind, PLAIN, 0.95));
      all.add(new Target(Measure.GET, false, kind, PLAIN, 1.05));
      all.add(new Target(Measure.SCAN, false, kind, PLAIN, 1.05));
    }
    all.add(new Target(Measure.PUT, false, DEFERRED, PLAIN, 1.3));
    all.add(new Target(Measure.INSERT, false, DEFERRED, DUAL_WRITE, 0.75));
    return all;
  }

  private static void againstPhoenix(List<Target> all, Measure measure, double... bounds) {
    for (int i = 0; i < bounds.length; i++) {
      Entrant kind = KINDS.get(i);
      all.add(new Target(measure, false, kind, kind.peer().orElseThrow(), bounds[i]));
    }
  }

  boolean higherIsBetter() {
    return !p99 && measure.unit == Measure.Unit.RATE;
  }

  /** Ascending; none if the run left out the measure or either side. */
  double[] ratios(Results results) {
    return results.ratios(measure, entrant, base, p99 ? Sample::p99Millis : Sample::value);
  }

  boolean isMet(Results results) {
    double ratio = Figures.median(ratios(results));
    return higherIsBetter() ? ratio >= bound : ratio <= bound;
  }

  /** What the targets in one row of a table have in common. */
  String title() {
    return "%s, %s, to %s"
        .formatted(
            measure.title, p99 ? "p99" : measure.unit.label, base.isPhoenix() ? "Phoenix" : base);
  }
}
