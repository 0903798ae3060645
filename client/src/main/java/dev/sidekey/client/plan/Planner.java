package dev.sidekey.client.plan;

import dev.sidekey.client.IndexNotReadyException;
import dev.sidekey.client.QueryException;
import dev.sidekey.client.lease.ReadyIndex;
import dev.sidekey.client.lease.View;
import dev.sidekey.field.Words;
import dev.sidekey.spec.Index;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists the plans for a question, or says why there is none. */
public final class Planner {
  private final View view;
  private final Question question;
  private final RowKeyMatch keys;
  private final @Nullable String only;

  /**
   * @param only the one index to use, if the caller named one
   */
  public Planner(View view, Question question, @Nullable String only) {
    this.view = view;
    this.question = question;
    this.only = only;
    keys = Paths.rowsOf(question.facts);
    Set<String> names = view.spec().indexes().keySet();
    if (only != null && !names.contains(only)) {
      throw new QueryException(
          "Unknown index " + Words.quote(only) + "; " + Words.suggest(only, names));
    }
  }

  /**
   * The plans, cheapest first; at least one.
   *
   * @throws IndexNotReadyException if an index of the spec would serve it, were it ready
   * @throws QueryException if nothing would
   */
  public List<Plan> plans(boolean allowScan, boolean allowLag) throws IndexNotReadyException {
    List<ReadyIndex> usable = new ArrayList<>(view.ready());
    usable.removeIf(index -> isManual(index) && !allowLag);
    List<Plan> plans = plansWith(usable);
    if (allowScan && only == null && keys.rows.isAll()) {
      plans.add(plan(new TablePath(keys, question.facts)));
    }
    if (plans.isEmpty()) {
      refuse(allowLag);
    }
    plans.sort(Comparator.comparingDouble(Plan::cost));
    return plans;
  }

  private List<Plan> plansWith(Collection<ReadyIndex> indexes) {
    List<ReadyIndex> allowed = new ArrayList<>(indexes);
    allowed.removeIf(index -> only != null && !index.index().name().equals(only));
    List<Plan> plans = new ArrayList<>();
    new Paths(allowed, only == null)
        .of(question.facts, keys)
        .forEach(path -> plans.add(plan(path)));
    return plans;
  }

  private Plan plan(Path path) {
    return new Plan(question, path, keys.rows, view.guarded());
  }

  private static boolean isManual(ReadyIndex index) {
    return index.index().writes() == Index.Writes.MANUAL;
  }

  private void refuse(boolean allowLag) throws IndexNotReadyException {
    List<ReadyIndex> all = new ArrayList<>();
    view.spec().indexes().values().forEach(index -> all.add(ReadyIndex.imagined(index)));
    List<ReadyIndex> exact = new ArrayList<>(all);
    exact.removeIf(index -> isManual(index) && !allowLag);
    List<Plan> later = plansWith(exact);
    if (!later.isEmpty()) {
      throw notReady(Collections.min(later, Comparator.comparingDouble(Plan::cost)));
    }
    for (Plan lagging : plansWith(all)) {
      for (ReadyIndex index : lagging.indexes()) {
        if (isManual(index)) {
          throw new QueryException(
              "Index "
                  + Words.quote(index.index().name())
                  + " would serve this query, but it has writes: manual and may be out of date;"
                  + " allow lag to use it");
        }
      }
    }
    throw new QueryException(Advice.of(question.facts, view.spec(), only));
  }

  private IndexNotReadyException notReady(Plan plan) {
    List<String> reasons = new ArrayList<>();
    for (ReadyIndex needed : plan.indexes()) {
      Index index = needed.index();
      if (view.ready().stream()
          .noneMatch(it -> it.index().definition().equals(index.definition()))) {
        String state = view.isDisabled(index) ? " is disabled" : " is still being built";
        reasons.add("index " + Words.quote(index.name()) + state);
      }
    }
    return new IndexNotReadyException(
        "This query cannot run yet: "
            + String.join(", and ", reasons)
            + ". See: sidekey status; or allow a scan");
  }
}
