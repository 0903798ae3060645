package dev.sidekey.coprocessor.ledger;

import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Instance.Phase;
import java.util.function.UnaryOperator;

/** The changes to a catalog that both regions and the steward make. */
public final class Catalogs {
  private Catalogs() {}

  public static boolean isWritten(Instance instance) {
    return instance.getPhase() == Phase.BUILDING || mayBeRead(instance);
  }

  /** Whether a client may hold a lease on it. */
  public static boolean mayBeRead(Instance instance) {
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

  public static Catalog change(Catalog catalog, int id, UnaryOperator<Instance> change) {
    Catalog.Builder changed = catalog.toBuilder();
    for (int i = 0; i < catalog.getInstancesCount(); i++) {
      if (catalog.getInstances(i).getId() == id) {
        changed.setInstances(i, change.apply(catalog.getInstances(i)));
      }
    }
    return changed.build();
  }
}
