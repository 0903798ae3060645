package dev.sidekey.client.plan;

import dev.sidekey.client.lease.ReadyIndex;
import dev.sidekey.condition.Condition;
import dev.sidekey.condition.Conditions;
import dev.sidekey.condition.Or;
import dev.sidekey.format.ByteRange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the paths that reach every row for which some facts hold. */
final class Paths {
  /**
   * The most key ranges in one path, and in all the branches of a union together. They limit what
   * multiplies: there is always room for a list that the condition, or the branch, spells out.
   */
  private static final int MAX_RANGES = Conditions.MAX_IN_VALUES;

  private static final int MAX_RANGES_IN_ALL = 20 * MAX_RANGES;

  /** The most bounds of one many-valued field that are each tried on an index. */
  private static final int MAX_ALTERNATIVES = 8;

  private final Collection<ReadyIndex> indexes;
  private final boolean useTable;

  /** Once it is spent, a branch is planned without the conjuncts around it. */
  private int contextLeft = 5_000;

  Paths(Collection<ReadyIndex> indexes, boolean useTable) {
    this.indexes = indexes;
    this.useTable = useTable;
  }

  static RowKeyMatch rowsOf(Facts facts) {
    return new RowKeyMatch(facts, Math.max(MAX_RANGES, longestList(facts)));
  }

  private static int longestList(Facts facts) {
    return facts.bounds.stream().mapToInt(bound -> bound.ranges.size()).max().orElse(0);
  }

  /** None is a scan of the whole table. */
  List<Path> of(Facts facts, RowKeyMatch keys) {
    return of(facts, keys, MAX_RANGES_IN_ALL, Math.max(MAX_RANGES, longestList(facts)));
  }

  private List<Path> of(Facts facts, RowKeyMatch keys, int room, int pathRoom) {
    List<Path> options = new ArrayList<>();
    if (keys.rows.isEmpty() || (useTable && !keys.rows.isAll())) {
      options.add(new TablePath(keys, facts));
    }
    if (keys.rows.isEmpty()) {
      return options;
    }
    for (ReadyIndex index : indexes) {
      addIndex(index, facts, keys.rows.hull(), pathRoom, options);
    }
    for (Or choice : facts.choices) {
      Path any = anyOf(choice, facts, room / facts.choices.size());
      if (any != null) {
        options.add(any);
      }
    }
    Path all = options.size() < 2 ? null : AllOf.of(options);
    if (all != null) {
      options.add(all);
    }
    return options;
  }

  private static void addIndex(
      ReadyIndex index, Facts facts, ByteRange rows, int room, List<Path> options) {
    KeyMatch best = KeyMatch.of(index, facts, null, rows, room);
    Condition where = index.index().where();
    if (best == null || (where != null && !facts.imply(where))) {
      return;
    }
    options.add(new IndexPath(best));
    int alternatives = 0;
    for (Bound bound : facts.bounds) {
      if (bound.item.field.manyValued() && !uses(best, bound) && alternatives < MAX_ALTERNATIVES) {
        KeyMatch other = KeyMatch.of(index, facts, bound, rows, room);
        if (other != null && uses(other, bound)) {
          options.add(new IndexPath(other));
          alternatives++;
        }
      }
    }
  }

  private static boolean uses(KeyMatch match, Bound bound) {
    return Facts.isAmong(bound.sources.get(0), match.uses);
  }

  private @Nullable Path anyOf(Or choice, Facts around, int room) {
    int share = Math.max(1, room / choice.terms().size());
    List<Path> branches = new ArrayList<>();
    for (Condition term : choice.terms()) {
      List<Condition> conjuncts = new ArrayList<>(Facts.conjunctsOf(term));
      int pathRoom =
          Math.max(Math.min(share, MAX_RANGES), longestList(new Facts(Facts.conjunctsOf(term))));
      if (contextLeft > 0) {
        contextLeft -= around.conjuncts.size();
        for (Condition other : around.conjuncts) {
          if (!Facts.isAmong(other, around.choices)) {
            conjuncts.add(other);
          }
        }
      }
      Facts facts = new Facts(conjuncts);
      List<Path> options = of(facts, new RowKeyMatch(facts, pathRoom), share, pathRoom);
      if (options.isEmpty()) {
        return null;
      }
      branches.add(Collections.min(options, Comparator.comparingDouble(Path::cost)));
    }
    return new AnyOf(branches, choice);
  }
}
