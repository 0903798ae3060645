package dev.sidekey.condition;

import dev.sidekey.field.RowValues;
import java.util.List;

/** Holds when some term does. */
public final class Or extends Junction {
  private Or(List<Condition> terms) {
    super(terms, Or.class);
  }

  /** Joins one or more terms. A single term is returned as it is. */
  public static Condition of(List<Condition> terms) {
    return terms.size() == 1 ? terms.get(0) : new Or(terms);
  }

  @Override
  public boolean holds(RowValues row) {
    for (Condition term : terms()) {
      if (term.holds(row)) {
        return true;
      }
    }
    return false;
  }
}
