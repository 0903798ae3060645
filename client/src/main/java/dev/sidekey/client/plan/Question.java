package dev.sidekey.client.plan;

import dev.sidekey.client.QueryException;
import dev.sidekey.condition.Condition;
import dev.sidekey.condition.ConditionException;
import dev.sidekey.condition.Conditions;
import dev.sidekey.spec.Spec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A query's words, checked against a spec. */
public final class Question {
  public final Condition condition;
  public final Selection selection;

  /** Null if any order will do. */
  final @Nullable Order order;

  final Facts facts;

  /**
   * Parses them.
   *
   * @throws ConditionException if the condition is faulty
   * @throws QueryException if the selection or the order is
   */
  public Question(
      Spec spec,
      String where,
      List<?> parameters,
      @Nullable List<String> select,
      @Nullable String orderBy) {
    condition = Conditions.parse(where, spec.fields(), parameters);
    facts = new Facts(Facts.conjunctsOf(condition));
    selection = new Selection(select, spec);
    order = orderBy == null ? null : Order.parse(orderBy, spec, facts);
  }

  /** Stable text of all that decides which rows come, and in what order. */
  public String definition() {
    Collection<Item> items = selection.items();
    return condition.definition()
        + "\n"
        + (items == null ? "*" : items.stream().map(Item::definition).collect(Collectors.toList()))
        + "\n"
        + (order == null ? "*" : order.definition());
  }

  /** What is selected or ordered by; null if that is the whole row. */
  @Nullable List<Item> outputs() {
    Collection<Item> items = selection.items();
    if (items == null) {
      return null;
    }
    List<Item> outputs = new ArrayList<>(items);
    if (order != null) {
      order.terms.forEach(term -> outputs.add(term.item));
    }
    return outputs;
  }
}
