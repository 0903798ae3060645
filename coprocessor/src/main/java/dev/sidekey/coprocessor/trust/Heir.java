package dev.sidekey.coprocessor.trust;

import dev.sidekey.coprocessor.ledger.Catalogs;
import dev.sidekey.coprocessor.ledger.Holding;
import dev.sidekey.coprocessor.ledger.LedgerView;
import dev.sidekey.coprocessor.ledger.LedgerWatch;
import dev.sidekey.coprocessor.ledger.Spans;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.format.Format;
import dev.sidekey.format.proto.Claim;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Tenure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Decides which instances a data region claims, and retires those that it cannot vouch for. */
public final class Heir {
  private final RegionTenure tenure;
  private final LedgerWatch watch;
  private final Set<Integer> distrusted = new HashSet<>();
  private boolean lossNoticed;
  private volatile long leasesEndAt = System.nanoTime();

  public Heir(RegionTenure tenure, LedgerWatch watch) {
    this.tenure = tenure;
    this.watch = watch;
  }

  /** How long clients may still believe instances that this region has retired. */
  public long leaseMillisLeft() {
    return Math.max(0, -Futures.millisSince(leasesEndAt));
  }

  /**
   * Notices that the ledger was deleted, with the region's record and its instances. Clients may
   * still hold leases on those, which writes would now pass by.
   *
   * @param maintained the instances that the region has been writing
   * @param withdraw turns clients away
   * @return how long the region must wait before it looks again; 0 if it may go on
   */
  public long outwaitLoss(LedgerView view, IntStream maintained, Runnable withdraw) {
    List<Instance> listed = view.catalog().getInstancesList();
    if (tenure.recorded() != null
        || maintained.allMatch(id -> listed.stream().anyMatch(it -> it.getId() == id))) {
      lossNoticed = false;
      return 0;
    }
    if (!lossNoticed) {
      lossNoticed = true;
      withdraw.run();
      outwaitLeases();
    }
    return leaseMillisLeft();
  }

  /**
   * Takes over the region's rows, with the claims on them that can be trusted.
   *
   * @param canMaintain whether the region, as it is configured, can keep an instance right
   * @return false if it must be called again, once {@link #leaseMillisLeft} have passed
   */
  public boolean takeOver(LedgerView view, Predicate<Instance> canMaintain) throws IOException {
    List<Holding> holdings = view.holdings(tenure.rows());
    boolean follows = tenure.follows(holdings);
    List<Claim> claims = new ArrayList<>();
    for (Instance instance : view.catalog().getInstancesList()) {
      if (!Catalogs.isWritten(instance) || !Inheritance.isClaimed(instance, holdings)) {
        continue;
      }
      if (!canMaintain.test(instance)) {
        distrust(instance, "the table's column families were changed");
      } else if (!follows) {
        distrust(instance, "the table was changed while Sidekey was not watching");
      } else {
        claims.add(Inheritance.of(instance, holdings, tenure.nextEpoch(holdings)));
      }
    }
    // The old tenures stay until then, so that a reopen in between waits too.
    return leaseMillisLeft() == 0 && tenure.takeOver(view, claims);
  }

  /** Claims new instances, as yet uncovered, and lets go of those that are no longer written. */
  public void follow(LedgerView view, Predicate<Instance> canMaintain) throws IOException {
    tenure.update(
        record -> {
          Tenure before = record.build();
          record.clearClaims();
          for (Instance instance : view.catalog().getInstancesList()) {
            Claim claim = Holding.claimOf(before, instance.getId());
            if (claim != null && Catalogs.isWritten(instance)) {
              record.addClaims(claim);
            } else if (Catalogs.isWritten(instance)
                && !Catalogs.isRetiringOrRetired(instance)
                && !distrusted.contains(instance.getId())
                && canMaintain.test(instance)) {
              record.addClaims(
                  Claim.newBuilder()
                      .setInstance(instance.getId())
                      .addSpans(Spans.of(tenure.rows(), false, 0)));
            }
          }
        });
  }

  private void distrust(Instance instance, String reason) throws IOException {
    if (!distrusted.contains(instance.getId())) {
      watch.ledger().distrust(instance.getId(), reason);
      distrusted.add(instance.getId());
      outwaitLeases();
      watch.hurry();
    }
  }

  /** Takes nothing over until every lease that has been granted so far has run out. */
  private void outwaitLeases() {
    leasesEndAt = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(Format.LEASE_MILLIS + 1);
  }
}
