package dev.sidekey.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.sidekey.bench.Results.Sample;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** The results as two Markdown tables: the ratios that have targets, and every figure. */
final class Report {
  private final Results results;
  private final StringBuilder text = new StringBuilder();

  private Report(Results results) {
    this.results = results;
  }

  static String of(Results results, List<Target> targets) {
    Report report = new Report(results);
    if (!targets.isEmpty()) {
      report.addRatios(targets);
    }
    report.addFigures();
    return report.text.toString();
  }

  private void addRatios(List<Target> targets) {
    List<Entrant> columns = targets.stream().map(Target::entrant).distinct().sorted().toList();
    head("Ratio (least to greatest); target", columns);
    targets.stream()
        .collect(groupingBy(Target::title, LinkedHashMap::new, toList()))
        .forEach(
            (title, row) ->
                row(
                    title,
                    columns,
                    entrant ->
                        row.stream()
                            .filter(target -> target.entrant() == entrant)
                            .map(this::verdict)
                            .collect(joining())));
    text.append('\n');
  }

  private String verdict(Target target) {
    return (target.isMet(results) ? "%s; %s %s" : "**%s; short of %s %s**")
        .formatted(
            Figures.spread(target.ratios(results)),
            target.higherIsBetter() ? "≥" : "≤",
            Figures.number(target.bound()));
  }

  private void addFigures() {
    head("Median", results.entrants());
    for (Measure measure : results.measures()) {
      medians(measure.title + ", " + measure.unit.label, measure, Sample::value, Figures::spread);
      if (measure.hasRounds()) {
        medians("... p99 of a call, ms", measure, Sample::p99Millis, Report::median);
        String each = measure.reads() ? "call" : "row";
        medians("... server CPU, µs/" + each, measure, Sample::cpuMicros, Report::median);
      }
    }
  }

  private void medians(
      String title,
      Measure measure,
      ToDoubleFunction<Sample> figure,
      Function<double[], String> summary) {
    row(
        title,
        results.entrants(),
        entrant -> {
          double[] sorted = results.sorted(measure, entrant, figure);
          return sorted.length == 0 ? "" : summary.apply(sorted);
        });
  }

  private static String median(double[] sorted) {
    return Figures.number(Figures.median(sorted));
  }

  private void head(String corner, Collection<Entrant> columns) {
    row(corner, columns, Entrant::toString);
    row("---", columns, entrant -> "---");
  }

  private void row(String title, Collection<Entrant> columns, Function<Entrant, String> cell) {
    text.append(columns.stream().map(cell).collect(joining(" | ", "| " + title + " | ", " |\n")));
  }
}
