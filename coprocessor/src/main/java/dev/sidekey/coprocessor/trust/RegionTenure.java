package dev.sidekey.coprocessor.trust;

import dev.sidekey.coprocessor.ledger.Catalogs;
import dev.sidekey.coprocessor.ledger.Holding;
import dev.sidekey.coprocessor.ledger.LedgerView;
import dev.sidekey.coprocessor.ledger.LedgerWatch;
import dev.sidekey.coprocessor.ledger.Spans;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.format.Format;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.Claim;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Tenure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One region's record in the ledger, from taking over its rows to sealing them at close. */
public final class RegionTenure {
  private static final Logger LOG = LoggerFactory.getLogger(RegionTenure.class);

  /** A ledger that has not answered for this long is not waited for by a closing region. */
  private static final long STALE_MILLIS = 2_000;

  private final RegionInfo region;
  private final LedgerWatch watch;
  private final StoreFiles files;
  private final Lineage lineage;
  private final Set<Integer> distrusted = new HashSet<>();

  private volatile @Nullable Tenure recorded;
  private volatile long recordedAt = System.nanoTime();
  private volatile long leasesEndAt = System.nanoTime();
  private long lastEpoch;
  private boolean unsure;
  private boolean sealed;

  /** To be called as the region opens. */
  public RegionTenure(RegionInfo region, LedgerWatch watch, StoreFiles files) {
    this.region = region;
    this.watch = watch;
    this.files = files;
    this.lineage = new Lineage(region, files);
  }

  /** Null until the rows have been taken over. */
  public @Nullable Tenure recorded() {
    return recorded;
  }

  /** How long clients may still believe instances that this region has found it cannot trust. */
  public long leaseMillisLeft() {
    return Math.max(0, -Futures.millisSince(leasesEndAt));
  }

  /** The ledger, with this region's own last change in it. Drops a tenure that is not there. */
  public synchronized LedgerView look() throws IOException {
    LedgerView view = watch.since(recordedAt);
    Tenure mine = recorded;
    Tenure stored = view.tenure(region.getEncodedName());
    if (mine != null && (stored == null || stored.getEpoch() != mine.getEpoch())) {
      recorded = null;
    }
    return view;
  }

  /**
   * Takes over the region's rows, with the claims on them that can be trusted.
   *
   * @param canMaintain whether the region, as it is configured, can keep an instance right
   * @return false if it must be called again, once {@link #leaseMillisLeft} have passed
   */
  public synchronized boolean takeOver(LedgerView view, Predicate<Instance> canMaintain)
      throws IOException {
    List<Holding> holdings = view.holdings(lineage.rows());
    boolean follows = lastEpoch > 0 || lineage.follows(holdings);
    long epoch = lastEpoch + 1;
    for (Holding holding : holdings) {
      epoch = Math.max(epoch, holding.tenure.getEpoch() + 1);
    }
    List<Claim> claims = new ArrayList<>();
    for (Instance instance : view.catalog().getInstancesList()) {
      if (!Catalogs.isWritten(instance) || !Inheritance.isClaimed(instance, holdings)) {
        continue;
      }
      if (!canMaintain.test(instance)) {
        distrust(instance, "the table's column families were changed");
      } else if (!follows) {
        distrust(instance, "region " + region.getEncodedName() + " was changed without Sidekey");
      } else {
        claims.add(Inheritance.of(instance, holdings, epoch));
      }
    }
    // The old tenures stay until then, so that a reopen in between waits too.
    if (sealed || leaseMillisLeft() > 0) {
      return false;
    }
    Tenure mine =
        Tenure.newBuilder()
            .setFormat(Format.VERSION)
            .setRegion(region.getEncodedName())
            .setRegionId(region.getRegionId())
            .setStart(Wire.of(region.getStartKey()))
            .setEnd(Wire.of(region.getEndKey()))
            .setEpoch(epoch)
            .addAllClaims(claims)
            .build();
    boolean taken = replace(view.tenure(mine.getRegion()), mine);
    lastEpoch = taken ? epoch : lastEpoch;
    return taken;
  }

  /** Claims new instances, as yet uncovered, and lets go of those that are no longer written. */
  public synchronized void follow(LedgerView view, Predicate<Instance> canMaintain)
      throws IOException {
    update(
        tenure -> {
          Tenure before = tenure.build();
          tenure.clearClaims();
          for (Instance instance : view.catalog().getInstancesList()) {
            Claim claim = Holding.claimOf(before, instance.getId());
            if (claim != null && Catalogs.isWritten(instance)) {
              tenure.addClaims(claim);
            } else if (Catalogs.isWritten(instance)
                && !Catalogs.isRetiringOrRetired(instance)
                && !distrusted.contains(instance.getId())
                && canMaintain.test(instance)) {
              tenure.addClaims(
                  Claim.newBuilder()
                      .setInstance(instance.getId())
                      .addSpans(Spans.of(lineage.rows(), false, 0)));
            }
          }
        });
  }

  /** Changes the record, durably. If this fails, the change may or may not have been made. */
  public synchronized void update(Consumer<Tenure.Builder> change) throws IOException {
    Tenure mine = recorded;
    if (mine == null || sealed) {
      throw new IOException("region " + region.getEncodedName() + " no longer holds its rows");
    }
    Tenure.Builder builder = mine.toBuilder();
    change.accept(builder);
    Tenure next = builder.build();
    if ((next.equals(mine) && !unsure) || replace(mine, next)) {
      return;
    }
    // An earlier change that seemed to fail may have been made after all.
    Tenure stored = look().tenure(mine.getRegion());
    if (recorded == null || !replace(stored, next)) {
      throw new IOException("another server has taken over region " + mine.getRegion());
    }
  }

  /** Records how a clean close left the files. Without it, the close looks like a crash. */
  public synchronized void seal(Consumer<Tenure.Builder> lastChange) throws IOException {
    try {
      Tenure mine = recorded;
      LedgerWatch.Reading reading = watch.latest();
      if (mine != null && reading != null && reading.ageMillis() < STALE_MILLIS) {
        update(lastChange.andThen(tenure -> tenure.setSeal(files.seal())));
      }
    } finally {
      sealed = true;
    }
  }

  private boolean replace(@Nullable Tenure expected, Tenure next) throws IOException {
    unsure = true;
    try {
      boolean replaced = watch.ledger().replaceTenure(next.getRegion(), expected, next);
      if (replaced) {
        recorded = next;
        unsure = false;
      }
      return replaced;
    } finally {
      recordedAt = System.nanoTime();
      watch.hurry();
    }
  }

  private void distrust(Instance instance, String reason) throws IOException {
    if (distrusted.contains(instance.getId())) {
      return;
    }
    LOG.warn("Index {} of {} will be rebuilt: {}", instance.getName(), region.getTable(), reason);
    watch
        .ledger()
        .changeCatalog(
            catalog ->
                Catalogs.change(catalog, instance.getId(), it -> Catalogs.distrusted(it, reason)));
    distrusted.add(instance.getId());
    leasesEndAt = System.nanoTime() + (Format.LEASE_MILLIS + 1) * 1_000_000;
    watch.hurry();
  }
}
