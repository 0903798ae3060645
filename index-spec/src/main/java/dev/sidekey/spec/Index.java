package dev.sidekey.spec;

import static java.util.stream.Collectors.joining;

import dev.sidekey.condition.Condition;
import dev.sidekey.field.Field;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One index of a spec. */
public final class Index {
  /** Where the entries are: in a table of their own, or in the regions of their rows. */
  public enum Scope {
    GLOBAL,
    LOCAL
  }

  /** When entries are written: with the row, from a queue, or only by a rebuild. */
  public enum Writes {
    SYNC,
    DEFERRED,
    MANUAL
  }

  private final String name;
  private final List<KeyPart> key;
  private final List<Field> include;
  private final @Nullable Condition where;
  private final Scope scope;
  private final Writes writes;
  private final int buckets;
  private final boolean bucketByValue;
  private final Set<Field> fields;

  Index(
      String name,
      List<KeyPart> key,
      List<Field> include,
      @Nullable Condition where,
      Scope scope,
      Writes writes,
      int buckets,
      boolean bucketByValue) {
    this.name = name;
    this.key = Collections.unmodifiableList(key);
    this.include = Collections.unmodifiableList(include);
    this.where = where;
    this.scope = scope;
    this.writes = writes;
    this.buckets = buckets;
    this.bucketByValue = bucketByValue && buckets > 1;
    Set<Field> all = new LinkedHashSet<>();
    key.forEach(part -> all.add(part.field()));
    all.addAll(include);
    if (where != null) {
      all.addAll(where.fields());
    }
    this.fields = Collections.unmodifiableSet(all);
  }

  public String name() {
    return name;
  }

  /** Never empty. */
  public List<KeyPart> key() {
    return key;
  }

  /** Never a family field. */
  public List<Field> include() {
    return include;
  }

  public boolean isCovering() {
    return !include.isEmpty();
  }

  /** Which rows a partial index holds; null for all. */
  public @Nullable Condition where() {
    return where;
  }

  public Scope scope() {
    return scope;
  }

  public Writes writes() {
    return writes;
  }

  /** From 1, which is no bucketing, to 256. */
  public int buckets() {
    return buckets;
  }

  public boolean bucketByValue() {
    return bucketByValue;
  }

  /** Those of the key, include and where, in that order. */
  public Set<Field> fields() {
    return fields;
  }

  /**
   * Stable text of everything but names: the index's and its fields'. Indexes with equal
   * definitions have equal entries.
   */
  public String definition() {
    return "key "
        + key.stream().map(KeyPart::definition).collect(joining(", ", "[", "]"))
        + " include "
        + include.stream().map(f -> "{" + f.definition() + "}").collect(joining(", ", "[", "]"))
        + (where == null ? "" : " where (" + where.definition() + ")")
        + (" scope " + scope + " writes " + writes).toLowerCase(Locale.ROOT)
        + " buckets "
        + buckets
        + (bucketByValue ? " by value" : " by row");
  }

  @Override
  public String toString() {
    return name;
  }
}
