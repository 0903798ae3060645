package dev.sidekey.client.plan;

import dev.sidekey.client.lease.ReadyIndex;
import dev.sidekey.condition.Or;
import dev.sidekey.field.Field;
import dev.sidekey.field.Words;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.Spec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says which index would serve a condition that none does. */
final class Advice {
  private Advice() {}

  static String of(Facts facts, Spec spec, @Nullable String only) {
    StringBuilder text = new StringBuilder();
    if (only != null) {
      Index index = Objects.requireNonNull(spec.indexes().get(only));
      text.append("Index ")
          .append(Words.quote(only))
          .append(" cannot serve this condition: it holds");
      text.append(" only rows that have ").append(Words.quote(index.key().get(0).field().name()));
      if (index.where() != null) {
        text.append(" and where ").append(index.where());
      }
      return text.append(", and the condition must say so").toString();
    }
    text.append("No index serves this condition");
    Set<String> keys = new LinkedHashSet<>();
    if (!addKeys(facts, spec, keys)) {
      return text.append(", and none can: an index finds values, not missing ones, negations or")
          .append(
              " comparisons of two fields. Add a comparison on an indexed field, or allow a scan")
          .toString();
    }
    for (Index index : spec.indexes().values()) {
      Field first = index.key().get(0).field();
      if (index.where() != null
          && facts.bounds.stream().anyMatch(bound -> bound.isOn(first) && !bound.missing)) {
        text.append("; ").append(Words.quote(index.name()));
        text.append(" holds only rows where ").append(index.where());
      }
    }
    return text.append(". Add an index with ")
        .append(Words.printable(String.join(" and one with ", keys)))
        .append(", or allow a scan")
        .toString();
  }

  /** False if no index can serve these facts. */
  private static boolean addKeys(Facts facts, Spec spec, Set<String> keys) {
    List<ReadyIndex> existing = new ArrayList<>();
    spec.indexes().values().forEach(index -> existing.add(ReadyIndex.imagined(index)));
    if (!new Paths(existing, true).of(facts, Paths.rowsOf(facts)).isEmpty()) {
      return true;
    }
    String key = key(facts);
    if (key != null) {
      keys.add(key);
      return true;
    }
    for (Or choice : facts.choices) {
      Set<String> each = new LinkedHashSet<>();
      if (choice.terms().stream()
          .allMatch(term -> addKeys(new Facts(Facts.conjunctsOf(term)), spec, each))) {
        keys.addAll(each);
        return true;
      }
    }
    return false;
  }

  /** The equalities, then one range. */
  private static @Nullable String key(Facts facts) {
    List<Bound> bounds = new ArrayList<>(facts.bounds);
    bounds.removeIf(bound -> bound.missing);
    bounds.sort(Comparator.comparingDouble(Bound::share));
    Set<String> fields = new LinkedHashSet<>();
    for (Bound bound : bounds) {
      fields.add(bound.item.field.name());
      if (!bound.isPoints() || bound.item.field.manyValued()) {
        break;
      }
    }
    return fields.isEmpty() ? null : "key: " + fields;
  }
}
