package dev.sidekey.bench;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A Markdown table of figures for two sides, each with the second's ratio to the first. */
final class Comparison {
  /** Does something to one side, and returns the figure that counts. */
  interface Timed<T> {
    double run(T side) throws Exception;
  }

  private final Progress progress;
  private final List<String> lines = new ArrayList<>();

  Comparison(Progress progress, String base, String other) {
    this.progress = progress;
    lines.add("| | %s | %s | Ratio |".formatted(base, other));
    lines.add("| --- | --- | --- | --- |");
  }

  /** Lets the sides take turns, adds a row, and returns the median of the rounds' ratios. */
  <T> double time(String title, int warmUps, int rounds, T base, T other, Timed<T> timed)
      throws Exception {
    double[] ofBase = new double[rounds];
    double[] ofOther = new double[rounds];
    for (int round = -warmUps; round < rounds; round++) {
      boolean baseFirst = round % 2 == 0;
      double first = timed.run(baseFirst ? base : other);
      double second = timed.run(baseFirst ? other : base);
      int at = Math.max(round, 0);
      ofBase[at] = baseFirst ? first : second;
      ofOther[at] = baseFirst ? second : first;
      progress.say(
          "%s: %s, then %s"
              .formatted(title, Figures.number(ofBase[at]), Figures.number(ofOther[at])));
    }
    double[] ratios =
        IntStream.range(0, rounds).mapToDouble(i -> ofOther[i] / ofBase[i]).sorted().toArray();
    Arrays.sort(ofBase);
    Arrays.sort(ofOther);
    row(title, Figures.spread(ofBase), Figures.spread(ofOther), Figures.spread(ratios));
    return Figures.median(ratios);
  }

  /** Adds a row for figures that were taken once, and returns their ratio. */
  double add(String title, double base, double other) {
    row(title, Figures.number(base), Figures.number(other), Figures.number(other / base));
    return other / base;
  }

  private void row(String... cells) {
    lines.add("| " + String.join(" | ", cells) + " |");
  }

  void print(PrintStream out) {
    out.println();
    lines.forEach(out::println);
  }
}
