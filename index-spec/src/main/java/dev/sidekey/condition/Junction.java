package dev.sidekey.condition;

import dev.sidekey.field.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** What {@link And} and {@link Or} share. */
abstract class Junction extends Condition {
  private final List<Condition> terms;

  Junction(List<Condition> terms, Class<? extends Junction> kind) {
    List<Condition> flat = new ArrayList<>();
    for (Condition term : terms) {
      if (kind.isInstance(term)) {
        flat.addAll(kind.cast(term).terms());
      } else {
        flat.add(term);
      }
    }
    this.terms = Collections.unmodifiableList(flat);
  }

  /** Two or more, none of this one's own class. */
  public List<Condition> terms() {
    return terms;
  }

  @Override
  final void addFields(Set<Field> fields) {
    terms.forEach(term -> term.addFields(fields));
  }
}
