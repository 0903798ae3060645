package dev.sidekey.coprocessor.steward;

import dev.sidekey.coprocessor.ledger.Catalogs;
import dev.sidekey.coprocessor.ledger.LedgerView;
import dev.sidekey.coprocessor.ledger.LedgerWatch;
import dev.sidekey.coprocessor.live.Families;
import dev.sidekey.coprocessor.work.ClusterAccess;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Format;
import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Tenure;
import dev.sidekey.format.proto.Wish;
import dev.sidekey.spec.Spec;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Moves a table towards what its descriptor and its operators ask for, one step a run. It keeps
 * nothing that matters in memory, so the next first region can carry on from any step.
 */
public final class Steward {
  private static final long ROUND_MILLIS = 1_000;

  /** How often the master is asked whether the index tables are still there. */
  private static final long CHECK_MILLIS = 3_000;

  /** Lets every server see that an instance is retired before its table goes. */
  private static final long DELETE_AFTER_MILLIS = 1_500;

  private final TableName table;
  private final LedgerWatch watch;
  private final Families families;
  private final Tables tables;
  private final SpecFile specFile;

  /** When each instance was first seen as it now is. */
  private final Map<Instance, Long> seenAt = new HashMap<>();

  private long checkedAt = System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(CHECK_MILLIS);

  public Steward(
      TableDescriptor descriptor,
      String specPath,
      @Nullable String jarPath,
      LedgerWatch watch,
      ClusterAccess cluster) {
    this.watch = watch;
    table = descriptor.getTableName();
    families = new Families(descriptor);
    tables = new Tables(cluster, descriptor, families, jarPath);
    specFile =
        new SpecFile(specPath, descriptor, families, cluster.configuration(), watch.ledger());
  }

  /** One run of the job. */
  public long run() throws IOException {
    LedgerView view = watch.now();
    if (!view.ledgerExists()) {
      tables.createLedger();
      return 0;
    }
    Spec spec = view.definitions().spec();
    if (replace(view, specFile.accept(view.catalog(), spec))) {
      return 0;
    }
    if (spec == null || !tables.ensureHiddenFamily()) {
      return ROUND_MILLIS;
    }
    Succession succession = new Succession(table, view, spec, families);
    if (replace(view, succession.next())) {
      return 0;
    }
    seenAt.keySet().retainAll(view.catalog().getInstancesList());
    boolean checking = Futures.millisSince(checkedAt) >= CHECK_MILLIS;
    checkedAt = checking ? System.nanoTime() : checkedAt;
    IOException failure = null;
    for (Instance instance : view.catalog().getInstancesList()) {
      try {
        tend(instance, view, succession, checking);
      } catch (IOException e) {
        failure = e;
      }
    }
    forgetSupersededTenures(view);
    forgetDroppedIndexes(view);
    if (failure != null) {
      throw failure;
    }
    return ROUND_MILLIS;
  }

  private void tend(Instance instance, LedgerView view, Succession succession, boolean checking)
      throws IOException {
    long age = Futures.millisSince(seenAt.computeIfAbsent(instance, it -> System.nanoTime()));
    TableName indexTable =
        Catalogs.isLocal(instance) ? null : TableName.valueOf(instance.getTable());
    switch (instance.getPhase()) {
      case CREATING:
        if (indexTable != null) {
          tables.createIndexTable(indexTable, view.definitions().index(instance));
        }
        change(instance, Succession::writable);
        break;
      case RETIRING:
        if (age > Format.LEASE_MILLIS) {
          change(instance, it -> it.toBuilder().setPhase(Instance.Phase.RETIRED).build());
        }
        break;
      case RETIRED:
        if (!succession.isDisposable(instance)) {
          if (indexTable != null && checking) {
            tables.keepUp(indexTable);
          }
        } else if (age > DELETE_AFTER_MILLIS) {
          if (indexTable != null) {
            tables.delete(indexTable);
          }
          watch.ledger().changeCatalog(catalog -> without(catalog, instance));
          watch.hurry();
        }
        break;
      default:
        if (indexTable != null && checking && !tables.keepUp(indexTable)) {
          watch.ledger().distrust(instance.getId(), "its table was deleted");
        }
    }
  }

  /** Left standing, the wish would delete a later index of that name without anyone being asked. */
  private void forgetDroppedIndexes(LedgerView view) throws IOException {
    for (Map.Entry<String, Wish> wish : view.wishes().entrySet()) {
      if (wish.getValue().getDrop()
          && view.catalog().getInstancesList().stream()
              .noneMatch(it -> it.getName().equals(wish.getKey()))) {
        watch.ledger().forgetWish(wish.getKey(), wish.getValue());
      }
    }
  }

  private void forgetSupersededTenures(LedgerView view) throws IOException {
    Set<String> inForce = new HashSet<>();
    view.holdings(ByteRange.ALL).forEach(holding -> inForce.add(holding.tenure.getRegion()));
    for (Tenure tenure : view.tenures()) {
      if (!inForce.contains(tenure.getRegion())) {
        watch.ledger().replaceTenure(tenure.getRegion(), tenure, null);
      }
    }
  }

  /** Returns whether there was anything to change. Either way the view is then out of date. */
  private boolean replace(LedgerView view, Catalog next) throws IOException {
    if (next.equals(view.catalog())) {
      return false;
    }
    watch.ledger().replaceCatalog(view, next);
    return true;
  }

  private void change(Instance instance, UnaryOperator<Instance> change) throws IOException {
    watch.ledger().changeInstance(instance.getId(), change);
    watch.hurry();
  }

  private static Catalog without(Catalog catalog, Instance gone) {
    Catalog.Builder rest = catalog.toBuilder().clearInstances();
    catalog.getInstancesList().stream()
        .filter(instance -> instance.getId() != gone.getId())
        .forEach(rest::addInstances);
    return rest.build();
  }
}
