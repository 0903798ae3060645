package dev.sidekey.client.lease;

import dev.sidekey.client.IndexNotReadyException;
import dev.sidekey.format.Definitions;
import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Lease;
import dev.sidekey.format.proto.Spans;
import dev.sidekey.format.proto.Wish;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.Spec;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;

/** A table's spec and indexes, as one lease shows them. Immutable. */
public final class View {
  private final Definitions definitions;
  private final Lease lease;
  private final Spec spec;
  private final Map<String, ReadyIndex> ready = new LinkedHashMap<>();

  /**
   * @throws IndexNotReadyException if no spec has been accepted
   */
  public View(TableName table, Definitions earlier, Lease lease) throws IOException {
    this.lease = lease;
    Catalog catalog = lease.getCatalog();
    definitions = earlier.update(catalog);
    Spec accepted = definitions.spec();
    if (accepted == null) {
      throw new IndexNotReadyException(
          "Table "
              + table
              + " has no spec in force: "
              + (catalog.getSpecError().isEmpty()
                  ? "Sidekey is still starting"
                  : catalog.getSpecError()));
    }
    spec = accepted;
    for (Index index : spec.indexes().values()) {
      // An instance of an earlier definition serves as far as its fields still mean the same.
      catalog.getInstancesList().stream()
          .filter(instance -> instance.getName().equals(index.name()) && !isDisabled(index))
          .filter(instance -> instance.getPhase() == Instance.Phase.READY)
          .max(
              Comparator.<Instance, Boolean>comparing(
                      instance ->
                          definitions.index(instance).definition().equals(index.definition()))
                  .thenComparingLong(Instance::getCreatedMillis))
          .ifPresent(instance -> ready.put(index.name(), open(instance)));
    }
  }

  public Spec spec() {
    return spec;
  }

  /** At most one for each of the spec's indexes. */
  public Collection<ReadyIndex> ready() {
    return ready.values();
  }

  public boolean isDisabled(Index index) {
    return lease.getWishesOrDefault(index.name(), Wish.getDefaultInstance()).getDisabled();
  }

  /** Whether the cluster enforces grants or labels, so that index tables are closed to clients. */
  public boolean guarded() {
    return lease.getGuarded();
  }

  Definitions definitions() {
    return definitions;
  }

  private ReadyIndex open(Instance instance) {
    Spans spans = lease.getExceptionsOrDefault(instance.getId(), Spans.getDefaultInstance());
    return new ReadyIndex(definitions.index(instance), instance, spans.getSpansList());
  }
}
