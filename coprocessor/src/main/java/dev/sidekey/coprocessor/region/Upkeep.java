package dev.sidekey.coprocessor.region;

import dev.sidekey.coprocessor.ledger.Catalogs;
import dev.sidekey.coprocessor.ledger.Holding;
import dev.sidekey.coprocessor.ledger.LedgerView;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.trust.Heir;
import dev.sidekey.coprocessor.trust.RegionTenure;
import dev.sidekey.coprocessor.work.Job;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.proto.Claim;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Tenure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.regionserver.Region;

/** Keeps a region in step with the ledger: admits it, and starts and stops its instances. */
final class Upkeep {
  private static final long ONLINE_POLL_MILLIS = 10;

  private final LiveIndexes live;
  private final Region region;
  private final RegionTenure tenure;
  private final Heir heir;
  private final TableRuntime table;
  private final Admission admission;
  private final BooleanSupplier online;
  private final Runnable build;
  private final boolean hasHiddenFamily;

  /** The local instances that may have entries in the hidden family. */
  private final Set<Integer> local = new HashSet<>();

  private long epoch;
  private boolean settledIn;
  private boolean hasGarbage;
  private boolean stopped;

  Upkeep(
      LiveIndexes live,
      Heir heir,
      TableRuntime table,
      Admission admission,
      BooleanSupplier online,
      Runnable build) {
    this.live = live;
    this.heir = heir;
    this.table = table;
    this.admission = admission;
    this.online = online;
    this.build = build;
    region = live.region;
    tenure = live.tenure;
    hasHiddenFamily = region.getTableDescriptor().hasColumnFamily(AnchorLayout.FAMILY);
  }

  /** One run of the job. */
  long run() throws IOException {
    LedgerView view = tenure.look();
    long left =
        heir.outwaitLoss(view, live.all().stream().mapToInt(it -> it.id), admission::withdraw);
    if (left > 0) {
      return left;
    }
    if (view.ledgerExists() && tenure.recorded() == null && !takeOver(view)) {
      return Math.max(ONLINE_POLL_MILLIS, heir.leaseMillisLeft());
    }
    if (view.ledgerExists()) {
      heir.follow(view, canMaintain(view));
    }
    maintain(view);
    admission.admit(view);
    if (!online.getAsBoolean()) {
      // Until HBase lists the region, its sequence ids are too low to write with.
      return ONLINE_POLL_MILLIS;
    }
    build.run();
    if (!settledIn) {
      Compactions.resume(region);
      if (!region.isReadOnly()) {
        mark();
      }
      settledIn = true;
    }
    if (hasGarbage && hasHiddenFamily) {
      Compactions.request(region, region.getStore(AnchorLayout.FAMILY), true);
      hasGarbage = false;
    }
    return Job.IDLE;
  }

  /** Lets go of every instance, for good. */
  synchronized void stop() {
    stopped = true;
    replace(new ArrayList<>());
  }

  private boolean takeOver(LedgerView view) throws IOException {
    if (epoch > 0) {
      // Someone else has recorded these rows. Only the server that has the region may take them
      // back.
      admission.withdraw();
      mark();
    }
    List<Holding> earlier = view.holdings(live.rows);
    if (!heir.takeOver(view, canMaintain(view))) {
      return false;
    }
    // After a split or merge, the hidden family has entries of other rows or in other anchors.
    hasGarbage |=
        view.catalog().getInstancesList().stream().anyMatch(Catalogs::isLocal)
            && !Holding.rowsOf(earlier.get(0).tenure).equals(live.rows);
    return true;
  }

  private Predicate<Instance> canMaintain(LedgerView view) {
    return instance ->
        hasHiddenFamily
            && instance.getSchema() == live.families.digest(view.definitions().index(instance));
  }

  /** Makes the live indexes those that the region's record claims. */
  private synchronized void maintain(LedgerView view) throws IOException {
    Tenure record = tenure.recorded();
    if (stopped || record == null) {
      replace(new ArrayList<>());
      return;
    }
    boolean newEpoch = record.getEpoch() != epoch;
    live.clock.advanceTo(record.getEpoch());
    List<LiveIndex> next = new ArrayList<>();
    Set<Integer> gone = new HashSet<>(local);
    // Connected first, so that nothing below can fail half way.
    table.server.cluster.connection();
    for (Instance instance : view.catalog().getInstancesList()) {
      gone.remove(instance.getId());
      Claim claim = Holding.claimOf(record, instance.getId());
      if (claim != null) {
        LiveIndex index = newEpoch ? null : live.find(instance.getId());
        if (index == null) {
          index =
              new LiveIndex(
                  table.acquire(instance, view), live.anchor, live.clock, claim.getUndecodable());
        }
        index.shared.see(instance);
        next.add(index);
      }
      if (Catalogs.isLocal(instance)) {
        local.add(instance.getId());
      }
    }
    hasGarbage |= local.removeAll(gone);
    epoch = record.getEpoch();
    replace(next);
  }

  private void replace(List<LiveIndex> next) {
    List<LiveIndex> before = live.all();
    live.set(next);
    for (LiveIndex index : next) {
      index.shared.metrics.addRegion(index, new RegionBacklog(live, index));
      if (!before.contains(index) && !index.isLocal()) {
        index.shared.courier().serve(index.outbox());
      }
    }
    for (LiveIndex index : before) {
      if (!next.contains(index)) {
        if (!index.isLocal()) {
          index.shared.courier().leave(index.outbox());
        }
        index.shared.metrics.removeRegion(index);
        table.release(index.shared);
      }
    }
  }

  private void mark() throws IOException {
    if (hasHiddenFamily && live.anchor.isInRegion()) {
      live.anchor.mark();
    }
  }
}
