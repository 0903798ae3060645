package dev.sidekey.coprocessor.steward;

import dev.sidekey.coprocessor.ledger.Catalogs;
import dev.sidekey.coprocessor.ledger.Holding;
import dev.sidekey.coprocessor.ledger.LedgerView;
import dev.sidekey.coprocessor.ledger.Spans;
import dev.sidekey.coprocessor.live.Families;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.IndexTableLayout;
import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Instance.Offline;
import dev.sidekey.format.proto.Instance.Phase;
import dev.sidekey.format.proto.OfflineLoad;
import dev.sidekey.format.proto.Wish;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.Spec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** Decides which instances start, become ready and retire. Changes nothing itself. */
final class Succession {
  private final TableName table;
  private final LedgerView view;
  private final Spec spec;
  private final Families families;

  Succession(TableName table, LedgerView view, Spec spec, Families families) {
    this.table = table;
    this.view = view;
    this.spec = spec;
    this.families = families;
  }

  Catalog next() {
    List<Instance> instances = new ArrayList<>();
    for (Instance instance : view.catalog().getInstancesList()) {
      instances.add(Catalogs.isRetiringOrRetired(instance) ? instance : judge(instance));
    }
    for (Index index : spec.indexes().values()) {
      if (isWanted(index.name()) && current(index.name()) == null) {
        instances.add(start(index, instances));
      }
    }
    Catalog.Builder next = view.catalog().toBuilder().clearInstances().addAllInstances(instances);
    Set<String> unused = new HashSet<>(next.getEarlierSpecsMap().keySet());
    instances.forEach(instance -> unused.remove(instance.getSpecPath()));
    unused.forEach(next::removeEarlierSpecs);
    return next.build();
  }

  /**
   * Whether a retired instance's data is to go. That of a disabled or omitted index stays, as a
   * rule.
   */
  boolean isDisposable(Instance retired) {
    String name = retired.getName();
    // It may hold values that have since been encrypted, or dropped with their family.
    boolean outdated =
        !retired.getNeedsHealing()
            && retired.getSchema() != families.digest(view.definitions().index(retired));
    return outdated
        || current(name) != null
        || (!spec.indexes().containsKey(name) && wish(name).getDrop());
  }

  private Instance judge(Instance instance) {
    String name = instance.getName();
    if (instance.getSchema() != families.digest(view.definitions().index(instance))) {
      return Catalogs.distrusted(instance, "the table's column families were changed");
    }
    if (!isWanted(name)) {
      return Catalogs.retired(instance, wish(name).getDisabled() ? "disabled" : "not in the spec");
    }
    Instance current = current(name);
    if (current == null || current.getId() != instance.getId()) {
      boolean stillNeeded =
          instance.getPhase() == Phase.READY && (current == null || current.getBuiltMillis() == 0);
      return stillNeeded ? instance : Catalogs.retired(instance, "replaced");
    }
    Instance.Builder next = instance.toBuilder().setSpecPath(view.catalog().getSpecPath());
    advanceOffline(next);
    if (instance.getBuiltMillis() == 0
        && instance.getPhase() != Phase.CREATING
        && Spans.firstUncovered(view.coverage(instance.getId())) == null) {
      next.setPhase(Phase.READY).setBuiltMillis(System.currentTimeMillis());
    }
    return next.build();
  }

  private void advanceOffline(Instance.Builder instance) {
    OfflineLoad load = wish(instance.getName()).getLoad();
    if (instance.getOffline() == Offline.CLAIMING
        && view.holdings(ByteRange.ALL).stream()
            .map(holding -> Holding.claimOf(holding.tenure, instance.getId()))
            .allMatch(claim -> claim != null && claim.getAwaitsLoad())) {
      instance.setOffline(Offline.LOADING);
    } else if (instance.getOffline() == Offline.LOADING && load.getInstance() == instance.getId()) {
      instance.setOffline(Offline.LOADED).setLoad(load);
      instance.setHasRecheck(instance.getHasRecheck() || load.getHasRecheck());
    }
  }

  /** The newest instance that is, or will be, the index as the spec has it. */
  private @Nullable Instance current(String name) {
    Index wanted = spec.indexes().get(name);
    Instance current = null;
    for (Instance instance : view.catalog().getInstancesList()) {
      if (wanted != null
          && !Catalogs.isRetiringOrRetired(instance)
          && instance.getId() != wish(name).getRebuild()
          && instance.getId() != wish(name).getSupersede()
          && isInstanceOf(instance, wanted)
          && instance.getSchema() == families.digest(wanted)) {
        current = instance;
      }
    }
    return current;
  }

  private Instance start(Index index, List<Instance> instances) {
    boolean local = index.scope() == Index.Scope.LOCAL;
    boolean heals = false;
    int predecessor = 0;
    for (int i = 0; i < instances.size(); i++) {
      Instance earlier = instances.get(i);
      predecessor = earlier.getName().equals(index.name()) ? earlier.getId() : predecessor;
      if (earlier.getNeedsHealing() && isInstanceOf(earlier, index)) {
        heals = true;
        instances.set(i, earlier.toBuilder().setNeedsHealing(false).build());
      }
    }
    // Tied to its predecessor, so that a wish which is left behind never counts twice.
    Wish wish = wish(index.name());
    boolean offline =
        wish.getOffline() != 0 && wish.getSupersede() == predecessor && !local && !heals;
    int id =
        offline ? wish.getOffline() : ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
    Instance created =
        Instance.newBuilder()
            .setId(id)
            .setName(index.name())
            .setSpecPath(view.catalog().getSpecPath())
            .setSchema(families.digest(index))
            .setTable(local ? "" : IndexTableLayout.tableName(table, index.name(), id).toString())
            .setHeals(heals)
            .setOffline(offline ? Offline.CLAIMING : Offline.NO)
            .setCreatedMillis(System.currentTimeMillis())
            .build();
    return local ? writable(created) : created;
  }

  /** An instance that now has somewhere to put its entries. */
  static Instance writable(Instance instance) {
    return instance.getPhase() != Phase.CREATING
        ? instance
        : instance.toBuilder().setPhase(instance.getHeals() ? Phase.READY : Phase.BUILDING).build();
  }

  private boolean isInstanceOf(Instance instance, Index index) {
    return instance.getName().equals(index.name())
        && view.definitions().index(instance).definition().equals(index.definition());
  }

  private boolean isWanted(String name) {
    Index index = spec.indexes().get(name);
    return index != null && !wish(name).getDisabled() && families.refusal(index) == null;
  }

  private Wish wish(String name) {
    return view.wishes().getOrDefault(name, Wish.getDefaultInstance());
  }
}
