package dev.sidekey.condition;

import dev.sidekey.field.Field;
import dev.sidekey.field.RowValues;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An immutable test of a row: an {@link And}, {@link Or}, {@link Match}, {@link CellMatch}, {@link
 * Not} or {@link FieldComparison}.
 *
 * <p>Negations stand only at the leaves. There, what SQL calls unknown can be taken for false, so
 * two truth values are enough.
 */
public abstract class Condition {
  Condition() {}

  /** The row must have the cells of all of {@link #fields} that it has in the table. */
  public abstract boolean holds(RowValues row);

  /** The fields that are read, in order of appearance. */
  public final Set<Field> fields() {
    Set<Field> fields = new LinkedHashSet<>();
    addFields(fields);
    return fields;
  }

  abstract void addFields(Set<Field> fields);

  /** Stable text of what the condition means, with fields' definitions in place of their names. */
  public final String definition() {
    return Printer.DEFINITION.print(this);
  }

  /** Stable text, with bound values, that is safe to print and parses to an equivalent. */
  @Override
  public final String toString() {
    return Printer.READABLE.print(this);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Condition && definition().equals(((Condition) other).definition());
  }

  @Override
  public final int hashCode() {
    return definition().hashCode();
  }
}
