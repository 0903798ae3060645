package dev.sidekey.client.plan;

import dev.sidekey.condition.And;
import dev.sidekey.condition.Condition;
import dev.sidekey.condition.FieldComparison;
import dev.sidekey.condition.Not;
import dev.sidekey.condition.Or;
import dev.sidekey.condition.ValueRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** What is known of a row for which some conditions all hold. */
final class Facts {
  final List<Condition> conjuncts;
  final List<Bound> bounds = new ArrayList<>();

  /** The conjuncts that are choices between different things. */
  final List<Or> choices = new ArrayList<>(0);

  Facts(List<Condition> conjuncts) {
    this.conjuncts = conjuncts;
    for (Condition conjunct : conjuncts) {
      Bound bound = Bound.of(conjunct);
      if (bound != null) {
        add(bound);
      } else if (conjunct instanceof Or) {
        choices.add((Or) conjunct);
      }
    }
  }

  static List<Condition> conjunctsOf(Condition condition) {
    return condition instanceof And
        ? ((And) condition).terms()
        : Collections.singletonList(condition);
  }

  /** Whether this very conjunct is in the list. Equality would print both, with their IN lists. */
  @SuppressWarnings("ReferenceEquality")
  static boolean isAmong(Condition conjunct, List<? extends Condition> conjuncts) {
    return conjuncts.stream().anyMatch(other -> other == conjunct);
  }

  private void add(Bound bound) {
    if (bound.isSingle()) {
      for (int i = 0; i < bounds.size(); i++) {
        if (bounds.get(i).isOn(bound.item)) {
          bounds.set(i, bounds.get(i).and(bound));
          return;
        }
      }
    }
    bounds.add(bound);
  }

  boolean isImpossible() {
    return bounds.stream().anyMatch(Bound::isImpossible);
  }

  /** Whether every matching row has the same value. */
  boolean isConstant(Item item) {
    for (Bound bound : bounds) {
      if (bound.isOn(item) && bound.isSingle()) {
        return bound.missing || (bound.isPoints() && bound.ranges.size() == 1);
      }
    }
    return false;
  }

  /** True only if it is sure. */
  boolean imply(Condition goal) {
    if (goal instanceof And) {
      return ((And) goal).terms().stream().allMatch(this::imply);
    }
    if (goal instanceof Or && ((Or) goal).terms().stream().anyMatch(this::imply)) {
      return true;
    }
    Bound wanted = Bound.of(goal);
    if (wanted != null && bounds.stream().anyMatch(bound -> implies(bound, wanted))) {
      return true;
    }
    if (goal instanceof Not && denies(((Not) goal).term())) {
      return true;
    }
    for (Or choice : choices) {
      if (choice.terms().stream().allMatch(term -> new Facts(conjunctsOf(term)).imply(goal))) {
        return true;
      }
    }
    return goal instanceof FieldComparison && conjuncts.contains(goal);
  }

  private static boolean implies(Bound known, Bound wanted) {
    if (known.isOn(wanted.item)) {
      return known.missing == wanted.missing && ValueRange.covers(wanted.ranges, known.ranges);
    }
    // A cell that has a value has its qualifier.
    return known.isOn(wanted.item.field)
        && known.item.key != null
        && wanted.item.key == null
        && !known.missing
        && !wanted.missing
        && ValueRange.anyContains(wanted.ranges, known.item.key);
  }

  private boolean denies(Condition leaf) {
    Bound unwanted = Objects.requireNonNull(Bound.of(leaf));
    for (Condition conjunct : conjuncts) {
      Bound denied = conjunct instanceof Not ? Bound.of(((Not) conjunct).term()) : null;
      if (denied != null
          && denied.isOn(unwanted.item)
          && ValueRange.covers(denied.ranges, unwanted.ranges)) {
        return true;
      }
    }
    return false;
  }
}
