package dev.sidekey.coprocessor.live;

import dev.sidekey.coprocessor.global.IndexTable;
import dev.sidekey.coprocessor.ledger.LedgerWatch;
import dev.sidekey.coprocessor.metrics.IndexMetrics;
import dev.sidekey.coprocessor.outbox.Courier;
import dev.sidekey.coprocessor.work.ClusterAccess;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.coprocessor.work.Job;
import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.coprocessor.work.Workers;
import dev.sidekey.entry.Entries;
import dev.sidekey.format.Format;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.spec.Index;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** What all of a server's regions share for one instance. */
public final class ServerIndex {
  public final int id;
  public final Entries entries;
  public final Trouble trouble;
  public final IndexMetrics metrics;

  private final @Nullable IndexTable table;
  private final @Nullable Courier courier;
  private final Job announceRecheck;
  private final AtomicReference<Instance> furthest;
  private volatile @Nullable Long recheckAnnouncedAt;

  public ServerIndex(
      Instance instance,
      Index index,
      LedgerWatch watch,
      ClusterAccess cluster,
      Workers workers,
      IndexMetrics metrics)
      throws IOException {
    int instanceId = instance.getId();
    id = instanceId;
    furthest = new AtomicReference<>(instance);
    entries = new Entries(index);
    Trouble failures = new Trouble("index " + index.name(), metrics.retries::increment);
    this.metrics = metrics;
    trouble = failures;
    if (index.scope() == Index.Scope.LOCAL) {
      table = null;
      courier = null;
    } else {
      table = new IndexTable(cluster, TableName.valueOf(instance.getTable()));
      courier = new Courier(table, index, workers.outbox, trouble);
    }
    announceRecheck =
        new Job(
            workers.ledger,
            () -> {
              watch
                  .ledger()
                  .changeInstance(instanceId, it -> it.toBuilder().setHasRecheck(true).build());
              watch.hurry();
              return Job.IDLE;
            },
            failure -> failures.record("announcing a row with too many entries", failure));
  }

  public Index index() {
    return entries.index();
  }

  public boolean isLocal() {
    return table == null;
  }

  /** Only for a global index. */
  public IndexTable table() {
    return Objects.requireNonNull(table);
  }

  /** Only for a global index. */
  public Courier courier() {
    return Objects.requireNonNull(courier);
  }

  /** The instance at the furthest step of its offline build that this server has seen. */
  public Instance instance() {
    return Objects.requireNonNull(furthest.get());
  }

  /** The catalog's latest word on this instance. */
  public void see(Instance instance) {
    // Regions may bring readings of the ledger out of order.
    furthest.updateAndGet(it -> instance.getOfflineValue() > it.getOfflineValue() ? instance : it);
    if (instance.getHasRecheck() && recheckAnnouncedAt == null) {
      recheckAnnouncedAt = System.nanoTime();
    }
  }

  /**
   * Queries look for always-recheck entries only once their lease says that there are any. So the
   * first row that needs one is turned away, retriably, until every lease does.
   */
  public void requireRecheckKnown() throws IOException {
    Long since = recheckAnnouncedAt;
    if (since == null) {
      announceRecheck.wake();
    }
    if (since == null || Futures.millisSince(since) <= Format.LEASE_MILLIS) {
      throw new RegionTooBusyException(
          "Sidekey is preparing index "
              + index().name()
              + " for a row with too many entries; try again in a few seconds");
    }
  }

  public void stop() {
    announceRecheck.stop();
    metrics.release();
    if (courier != null) {
      courier.stop();
    }
  }
}
