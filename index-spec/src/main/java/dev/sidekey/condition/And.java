package dev.sidekey.condition;

import dev.sidekey.field.RowValues;
import java.util.List;

/** Holds when every term does. */
public final class And extends Junction {
  private And(List<Condition> terms) {
    super(terms, And.class);
  }

  /** Joins one or more terms. A single term is returned as it is. */
  public static Condition of(List<Condition> terms) {
    return terms.size() == 1 ? terms.get(0) : new And(terms);
  }

  @Override
  public boolean holds(RowValues row) {
    for (Condition term : terms()) {
      if (!term.holds(row)) {
        return false;
      }
    }
    return true;
  }
}
