package dev.sidekey.coprocessor.scan;

import static java.util.Collections.emptyList;

import dev.sidekey.condition.ValueRange;
import dev.sidekey.field.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A row meets it if, in one of some columns, the bytes of its newest value lie in given ranges. */
final class Demand {
  final Map<Column, List<ValueRange>> values;

  private Demand(Map<Column, List<ValueRange>> values) {
    this.values = values;
  }

  static Demand of(Column column, List<ValueRange> ranges) {
    return new Demand(Collections.singletonMap(column, ranges));
  }

  static Demand anyOf(List<Demand> demands) {
    Map<Column, List<ValueRange>> values = new TreeMap<>();
    for (Demand demand : demands) {
      demand.values.forEach(
          (column, ranges) ->
              values.computeIfAbsent(column, c -> new ArrayList<>()).addAll(ranges));
    }
    values.replaceAll((column, ranges) -> ValueRange.union(ranges, emptyList()));
    return new Demand(values);
  }

  /** Makes one of those that are about the same single column, such as the two ends of a range. */
  static List<Demand> tighten(List<Demand> demands) {
    List<Demand> tight = new ArrayList<>();
    List<Demand> opposites = new ArrayList<>();
    for (Demand demand : demands) {
      if (demand.values.size() > 1) {
        tight.add(demand);
      } else {
        demand.values.forEach(
            (column, ranges) -> opposites.add(of(column, ValueRange.complement(ranges))));
      }
    }
    // One sort, where intersecting them in turn would take quadratic time.
    anyOf(opposites)
        .values
        .forEach((column, ranges) -> tight.add(of(column, ValueRange.complement(ranges))));
    return tight;
  }

  boolean isEquality() {
    return values.values().stream().flatMap(List::stream).allMatch(ValueRange::isPoint);
  }
}
