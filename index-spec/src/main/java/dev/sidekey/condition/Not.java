package dev.sidekey.condition;

import dev.sidekey.field.Field;
import dev.sidekey.field.RowValues;
import java.util.Set;

/** Holds when its term does not, which includes a row that has no value at all. */
public final class Not extends Condition {
  private final Condition term;

  Not(Condition term) {
    this.term = term;
  }

  /** A {@link Match} or a {@link CellMatch}. */
  public Condition term() {
    return term;
  }

  @Override
  public boolean holds(RowValues row) {
    return !term.holds(row);
  }

  @Override
  void addFields(Set<Field> fields) {
    term.addFields(fields);
  }
}
