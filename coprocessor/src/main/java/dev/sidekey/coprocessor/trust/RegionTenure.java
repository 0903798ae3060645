package dev.sidekey.coprocessor.trust;

import dev.sidekey.coprocessor.ledger.Holding;
import dev.sidekey.coprocessor.ledger.LedgerView;
import dev.sidekey.coprocessor.ledger.LedgerWatch;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Format;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.Claim;
import dev.sidekey.format.proto.Tenure;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.jspecify.annotations.Nullable;

/** One region's record in the ledger, from taking over its rows to sealing them at close. */
public final class RegionTenure {
  private final RegionInfo region;
  private final LedgerWatch watch;
  private final StoreFiles files;
  private final Lineage lineage;

  private volatile @Nullable Tenure recorded;
  private volatile long recordedAt = System.nanoTime();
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

  public ByteRange rows() {
    return lineage.rows();
  }

  /** Whether nothing has touched the region's rows since their holders last recorded them. */
  public synchronized boolean follows(List<Holding> holdings) {
    return lastEpoch > 0 || lineage.follows(holdings);
  }

  synchronized long nextEpoch(List<Holding> holdings) {
    return Math.max(
            lastEpoch, holdings.stream().mapToLong(it -> it.tenure.getEpoch()).max().orElse(0))
        + 1;
  }

  /** Gives up the record as it stands, to be taken over again as if after a crash. */
  public synchronized void abandon() {
    recorded = null;
  }

  /** Records the region as the holder of its rows. False if the view was out of date. */
  public synchronized boolean takeOver(LedgerView view, List<Claim> claims) throws IOException {
    if (sealed) {
      return false;
    }
    long epoch = nextEpoch(view.holdings(rows()));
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
      // When a whole cluster stops, its regions must not each wait for the ledger in turn.
      if (recorded != null && !watch.ledger().isFailing()) {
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
}
