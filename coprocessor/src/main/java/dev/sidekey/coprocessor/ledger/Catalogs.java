package dev.sidekey.coprocessor.ledger;

import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Instance.Phase;
import java.util.function.UnaryOperator;

/** What both regions and the steward ask of a catalog's instances, and do to them. */
public final class Catalogs {
  private Catalogs() {}

  /** Whether its entries are in the hidden family, and not in a table of its own. */
  public static boolean isLocal(Instance instance) {
    return instance.getTable().isEmpty();
  }

  public static boolean isWritten(Instance instance) {
    return instance.getPhase() == Phase.BUILDING || mayBeRead(instance);
  }

  /** Whether a client may hold a lease on it. */
  private static boolean mayBeRead(Instance instance) {
    return instance.getPhase() == Phase.READY || instance.getPhase() == Phase.RETIRING;
  }

  public static boolean isRetiringOrRetired(Instance instance) {
    return instance.getPhase() == Phase.RETIRING || instance.getPhase() == Phase.RETIRED;
  }

  public static Instance retired(Instance instance, String reason) {
    return isRetiringOrRetired(instance)
        ? instance
        : instance.toBuilder()
            .setPhase(mayBeRead(instance) ? Phase.RETIRING : Phase.RETIRED)
            .setReason(reason)
            .build();
  }

  /** Retired because it may be wrong. If it was being read, its successor will be at once. */
  public static Instance distrusted(Instance instance, String reason) {
    return instance.getPhase() == Phase.READY
        ? retired(instance, reason).toBuilder().setNeedsHealing(true).build()
        : retired(instance, reason);
  }

  static Catalog change(Catalog catalog, int id, UnaryOperator<Instance> change) {
    Catalog.Builder changed = catalog.toBuilder();
    for (int i = 0; i < catalog.getInstancesCount(); i++) {
      if (catalog.getInstances(i).getId() == id) {
        changed.setInstances(i, change.apply(catalog.getInstances(i)));
      }
    }
    return changed.build();
  }
}
