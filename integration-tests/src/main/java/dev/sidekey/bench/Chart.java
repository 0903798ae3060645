package dev.sidekey.bench;

import java.util.List;
import java.util.Locale;

/** An SVG bar chart of how many times better than Phoenix each kind of index did. */
final class Chart {
  private static final List<String> COLOURS = List.of("#1f6feb", "#1a7f37", "#bc4c00");
  private static final int WIDTH = 760;
  private static final int LEFT = 200;
  private static final int TOP = 56;
  private static final int BAR = 14;
  private static final int GAP = 10;

  private final StringBuilder svg = new StringBuilder();

  private Chart() {}

  static String of(Results results, List<Target> targets) {
    List<Target> bars = targets.stream().filter(it -> it.base().isPhoenix() && !it.p99()).toList();
    double longest = bars.stream().mapToDouble(it -> lead(it, results)).max().orElse(1);
    double scale = (WIDTH - LEFT - 50) / Math.max(4, longest);
    Chart chart = new Chart();
    chart.add(
        "<text x='10' y='18' font-weight='bold'>%s</text>",
        "Times as fast as Phoenix, or as small. The dashed line is Phoenix; a tick is a target.");
    for (int kind = 0; kind < COLOURS.size(); kind++) {
      chart.add(
          "<text x='%d' y='40' fill='%s'>■ %s</text>",
          LEFT + 100 * kind, COLOURS.get(kind), Target.KINDS.get(kind));
    }
    int y = TOP - GAP;
    for (int i = 0; i < bars.size(); i++, y += BAR) {
      Target bar = bars.get(i);
      if (i == 0 || bars.get(i - 1).measure() != bar.measure()) {
        y += GAP;
        chart.add("<text x='10' y='%d'>%s</text>", y + BAR - 3, bar.measure().title);
      }
      chart.addBar(bar, lead(bar, results), scale, y);
    }
    chart.add("<path d='M%.1f %d V%d' stroke='black' stroke-dasharray='3'/>", LEFT + scale, TOP, y);
    return """
        <svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>
        <rect width='100%%' height='100%%' fill='white'/>
        %s</svg>
        """
        .formatted(WIDTH, y + GAP, chart.svg);
  }

  private void addBar(Target bar, double lead, double scale, int y) {
    double goal = bar.higherIsBetter() ? bar.bound() : 1 / bar.bound();
    String colour = COLOURS.get(Target.KINDS.indexOf(bar.entrant()));
    add(
        "<rect x='%d' y='%d' width='%.1f' height='%d' fill='%s'/>",
        LEFT, y, lead * scale, BAR - 2, colour);
    add("<path d='M%.1f %d v%d' stroke='black'/>", LEFT + goal * scale, y, BAR - 2);
    add(
        "<text x='%.1f' y='%d'>%s</text>",
        LEFT + Math.max(lead, goal) * scale + 5, y + BAR - 3, Figures.number(lead));
  }

  private static double lead(Target target, Results results) {
    double ratio = Figures.median(target.ratios(results));
    return target.higherIsBetter() ? ratio : 1 / ratio;
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void add(String element, Object... values) {
    svg.append(String.format(Locale.ROOT, element, values)).append('\n');
  }
}
