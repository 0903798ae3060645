package dev.sidekey.client.plan;

import dev.sidekey.condition.CellMatch;
import dev.sidekey.condition.Condition;
import dev.sidekey.condition.Match;
import dev.sidekey.condition.Not;
import dev.sidekey.condition.Or;
import dev.sidekey.condition.ValueRange;
import dev.sidekey.field.Field;
import dev.sidekey.field.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a matching row surely has: a value of one item within some ranges, or no value at all. */
final class Bound {
  final Item item;
  final List<ValueRange> ranges;

  /** If so, the ranges mean nothing. */
  final boolean missing;

  /** The conjuncts that together say just this. */
  final List<Condition> sources;

  private final boolean points;

  private Bound(Item item, List<ValueRange> ranges, boolean missing, List<Condition> sources) {
    this.item = item;
    this.ranges = ranges;
    this.missing = missing;
    this.sources = sources;
    boolean all = !missing;
    for (int i = 0; all && i < ranges.size(); i++) {
      all = ranges.get(i).isPoint();
    }
    points = all;
  }

  /** Null if the condition bounds no one item. */
  static @Nullable Bound of(Condition condition) {
    List<Condition> sources = Collections.singletonList(condition);
    if (condition instanceof Match) {
      Match match = (Match) condition;
      return new Bound(item(match.field(), null), match.ranges(), false, sources);
    }
    if (condition instanceof CellMatch) {
      CellMatch match = (CellMatch) condition;
      return new Bound(item(match.field(), match.key()), match.ranges(), false, sources);
    }
    if (condition instanceof Not) {
      Bound denied = of(((Not) condition).term());
      return denied != null && denied.ranges.equals(Collections.singletonList(ValueRange.ALL))
          ? new Bound(denied.item, denied.ranges, true, sources)
          : null;
    }
    return condition instanceof Or ? ofAny(((Or) condition).terms(), sources) : null;
  }

  private static @Nullable Bound ofAny(List<Condition> terms, List<Condition> sources) {
    Bound first = null;
    List<ValueRange> ranges = new ArrayList<>();
    for (Condition term : terms) {
      Bound bound = of(term);
      if (bound == null || bound.missing || (first != null && !bound.isOn(first.item))) {
        return null;
      }
      first = first == null ? bound : first;
      ranges.addAll(bound.ranges);
    }
    return first == null
        ? null
        : new Bound(first.item, ValueRange.union(ranges, Collections.emptyList()), false, sources);
  }

  private static Item item(Field field, byte @Nullable [] key) {
    return new Item(field.name(), field, key);
  }

  /** By definition, so that it holds for an index that was built under other names. */
  boolean isOn(Field field) {
    return item.field.definition().equals(field.definition());
  }

  boolean isOn(Item other) {
    return isOn(other.field) && Arrays.equals(item.key, other.key);
  }

  /** Whether two bounds on this item must be met by the same value. */
  boolean isSingle() {
    return item.key == null ? !item.field.manyValued() : item.field.rawOf(item.key) != null;
  }

  Bound and(Bound other) {
    List<Condition> both = new ArrayList<>(sources);
    both.addAll(other.sources);
    return missing == other.missing
        ? new Bound(item, ValueRange.intersect(ranges, other.ranges), missing, both)
        : new Bound(item, Collections.emptyList(), false, both);
  }

  boolean isImpossible() {
    return ranges.isEmpty();
  }

  boolean isPoints() {
    return points;
  }

  /** A guess at the share of rows that meet it. There are no statistics: only its form counts. */
  double share() {
    if (missing || item.field.type() == ValueType.BOOLEAN) {
      return 0.5;
    }
    if (points) {
      return 0.01 * Math.min(ranges.size(), 8);
    }
    boolean hasLow = ranges.get(0).low() != null;
    boolean hasHigh = ranges.get(ranges.size() - 1).high() != null;
    return hasLow && hasHigh ? 0.1 : hasLow || hasHigh ? 0.3 : 0.9;
  }
}
