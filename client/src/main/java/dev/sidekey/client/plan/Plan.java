package dev.sidekey.client.plan;

import dev.sidekey.client.lease.ReadyIndex;
import dev.sidekey.client.region.Columns;
import dev.sidekey.client.stream.KeyRanges;
import dev.sidekey.condition.Condition;
import dev.sidekey.field.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One way to answer a question. */
public final class Plan {
  public final Question question;
  public final Path path;

  /** The order of the result; null if that is the order of the path's positions. */
  public final @Nullable Order order;

  /** Every matching row is within these. */
  public final KeyRanges rows;

  public final boolean guarded;

  /** What is left to check on a covering entry's cells; null if every row must be fetched. */
  public final @Nullable List<Condition> entryChecks;

  private final List<IndexPath> leaves = new ArrayList<>(1);

  Plan(Question question, Path option, KeyRanges rows, boolean guarded) {
    this.question = question;
    this.rows = rows;
    this.guarded = guarded;
    path = question.order == null ? option : option.inOrder(question.order);
    order = question.order == null && path.isByRow() ? Order.BY_ROW : question.order;
    entryChecks = Needs.ofEntry(question, path);
    path.addLeaves(leaves);
  }

  public Columns columns() {
    return Needs.of(question, leaves, guarded);
  }

  public Collection<ReadyIndex> indexes() {
    Set<ReadyIndex> indexes = new LinkedHashSet<>();
    leaves.forEach(leaf -> indexes.add(leaf.match.index));
    return indexes;
  }

  /** Stable text that two plans of one question share if they give rows in the same order. */
  public String sequence() {
    return order == null ? path.definition() : "";
  }

  double cost() {
    double cost = path.cost() * (entryChecks == null ? 1 : 0.2);
    if (question.order == null) {
      return cost;
    }
    int served = path.served(question.order);
    return cost * (served == question.order.length() ? 0.2 : served > 0 ? 0.4 : 1);
  }

  /** In words, a sentence a line. */
  public String describe() {
    StringBuilder text = new StringBuilder("Read " + path.describe() + ".\n");
    if (entryChecks != null) {
      text.append("Answer from the index alone, fetching a row only if its entry is in doubt.");
    } else if (leaves.isEmpty()) {
      text.append("Check the condition on each row.");
    } else {
      text.append("Fetch each row and check the condition on it.");
    }
    if (question.order != null) {
      int served = path.served(question.order);
      String by = Words.printable(question.order.toString());
      if (served == question.order.length()) {
        text.append("\nRows come in order of ").append(by).append(", with no sort.");
      } else {
        text.append(served > 0 ? "\nSort ties by " : "\nSort all matches by ");
        text.append(by).append(", in bounded memory.");
      }
    }
    return text.toString();
  }
}
