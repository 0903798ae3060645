package dev.sidekey.client.plan;

import dev.sidekey.client.region.Columns;
import dev.sidekey.condition.And;
import dev.sidekey.condition.Condition;
import dev.sidekey.condition.Not;
import dev.sidekey.condition.Or;
import dev.sidekey.field.Column;
import dev.sidekey.field.Field;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.KeyPart;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Works out which cells of a row a plan has to see. */
final class Needs {
  private Needs() {}

  static Columns of(Question question, List<IndexPath> leaves, boolean guarded) {
    List<Item> outputs = question.outputs();
    boolean existence = outputs != null && holdsWithoutCells(question.condition);
    // A row's first cell, which would show that it exists, may be one that labels hide.
    if (outputs == null || (existence && guarded)) {
      return Columns.all();
    }
    Columns columns = new Columns();
    if (existence) {
      columns.addExistence();
    }
    outputs.forEach(item -> item.addTo(columns));
    add(question.condition, columns);
    for (IndexPath leaf : leaves) {
      Index index = leaf.match.index.index();
      // Of a family, only cells that the condition needs can have entries in the path's ranges.
      for (KeyPart part : index.key()) {
        if (part.field().source() == Field.Source.COLUMN) {
          columns.add(part.field().column());
        }
      }
      if (index.where() != null) {
        add(index.where(), columns);
      }
    }
    return columns;
  }

  /** What is left to check on a covering entry's cells; null if an entry cannot answer alone. */
  static @Nullable List<Condition> ofEntry(Question question, Path path) {
    if (!(path instanceof IndexPath) || path.repeatsRows()) {
      return null;
    }
    KeyMatch match = ((IndexPath) path).match;
    Index index = match.index.index();
    List<Item> outputs = index.isCovering() ? question.outputs() : null;
    List<Column> covered = match.index.entries().values().columns();
    Predicate<Field> known =
        field ->
            field.source() == Field.Source.ROW_KEY
                || (field.source() == Field.Source.COLUMN && covered.contains(field.column()));
    if (outputs == null || !outputs.stream().allMatch(item -> known.test(item.field))) {
      return null;
    }
    List<Condition> left = new ArrayList<>();
    for (Condition conjunct : question.facts.conjuncts) {
      if (Facts.isAmong(conjunct, match.proved)) {
        continue;
      }
      if (conjunct.fields().stream().allMatch(known)) {
        left.add(conjunct);
      } else if (index.where() == null
          || !new Facts(Facts.conjunctsOf(index.where())).imply(conjunct)) {
        return null;
      }
    }
    return left;
  }

  private static void add(Condition condition, Columns columns) {
    if (condition instanceof And) {
      ((And) condition).terms().forEach(term -> add(term, columns));
    } else if (condition instanceof Or) {
      ((Or) condition).terms().forEach(term -> add(term, columns));
    } else if (condition instanceof Not) {
      add(((Not) condition).term(), columns);
    } else {
      Bound bound = Bound.of(condition);
      if (bound == null) {
        condition.fields().forEach(field -> new Item("", field, null).addTo(columns));
      } else if (bound.item.field.source() == Field.Source.FAMILY
          && bound.item.key == null
          && bound.isPoints()) {
        bound.ranges.forEach(range -> new Item("", bound.item.field, range.point()).addTo(columns));
      } else {
        bound.item.addTo(columns);
      }
    }
  }

  /** Whether it may hold for a row that has none of the cells that it reads. */
  private static boolean holdsWithoutCells(Condition condition) {
    if (condition instanceof And) {
      return ((And) condition).terms().stream().allMatch(Needs::holdsWithoutCells);
    }
    if (condition instanceof Or) {
      return ((Or) condition).terms().stream().anyMatch(Needs::holdsWithoutCells);
    }
    return condition instanceof Not
        || condition.fields().stream().allMatch(field -> field.source() == Field.Source.ROW_KEY);
  }
}
