package dev.sidekey.bench.sweep;

import static dev.sidekey.bench.Figures.number;

import dev.sidekey.bench.Figures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The table of a sweep, and its verdict. */
final class Results {
  /** For noise, time may grow by this many times the growth of the input. */
  static final double ALLOWANCE = 1.5;

  private static final List<String> HEADINGS =
      List.of(
          "Case",
          "Interface",
          "Input",
          "Small, ms",
          "Large, ms",
          "Input grew",
          "Time grew",
          "Plain HBase, small",
          "Plain HBase, large",
          "Rounds");

  /** The times of a step's rounds at one size. The plain ones are none if it has no twin. */
  record Times(List<Double> sidekey, List<Double> plain) {
    Times() {
      this(new ArrayList<>(), new ArrayList<>());
    }
  }

  private final Map<Case, List<String>> lines = new LinkedHashMap<>();
  private final List<String> faults = new ArrayList<>();

  /** The table keeps the order of these, whatever the order of their steps. */
  Results(List<Case> cases) {
    cases.forEach(each -> lines.put(each, new ArrayList<>()));
  }

  /** Returns the line. */
  synchronized String add(Case of, String title, String via, Times small, Times large) {
    double input = of.large() / (double) of.small();
    double time = median(large.sidekey) / median(small.sidekey);
    boolean tooFast = time > ALLOWANCE * input;
    if (tooFast) {
      faults.add("%s: %s (%s) grew faster than its input".formatted(of.name(), title, via));
    }
    return add(
        of,
        title,
        via,
        String.format(Locale.ROOT, "%,d to %,d %s", of.small(), of.large(), of.unit()),
        shown(small.sidekey),
        shown(large.sidekey),
        number(input),
        tooFast ? "**" + number(time) + "**" : number(time),
        shown(small.plain),
        shown(large.plain),
        Integer.toString(small.sidekey.size()));
  }

  synchronized String fail(Case of, String title, String via, Throwable failure) {
    String cause = StringUtils.normalizeSpace(ExceptionUtils.getRootCauseMessage(failure));
    faults.add(
        "%s: %s (%s) failed: %s"
            .formatted(of.name(), title, via, StringUtils.abbreviate(cause, 300)));
    return add(of, title, via, "**failed**", "", "", "", "", "", "", "");
  }

  private String add(Case of, String title, String... cells) {
    String line = "| %s: %s | %s |".formatted(of.name(), title, String.join(" | ", cells));
    lines.computeIfAbsent(of, unused -> new ArrayList<>()).add(line);
    return line;
  }

  boolean passed() {
    return faults.isEmpty();
  }

  String markdown() {
    List<String> all = new ArrayList<>();
    all.add("| " + String.join(" | ", HEADINGS) + " |");
    all.add("|" + " --- |".repeat(HEADINGS.size()));
    lines.values().forEach(all::addAll);
    all.add("");
    all.add(
        "Time may grow %s times as much as the input, to allow for noise.".formatted(ALLOWANCE));
    faults.forEach(fault -> all.add("- " + fault));
    if (passed()) {
      all.add("Nothing grew faster, and every answer was right.");
    }
    return String.join("\n", all);
  }

  private static String shown(List<Double> times) {
    return times.isEmpty() ? "" : number(median(times));
  }

  private static double median(List<Double> times) {
    return Figures.median(times.stream().mapToDouble(Double::doubleValue).sorted().toArray());
  }
}
