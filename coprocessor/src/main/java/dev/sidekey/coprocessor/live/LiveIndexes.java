package dev.sidekey.coprocessor.live;

import dev.sidekey.coprocessor.access.Guard;
import dev.sidekey.coprocessor.hidden.Anchor;
import dev.sidekey.coprocessor.ledger.Holding;
import dev.sidekey.coprocessor.trust.RegionTenure;
import dev.sidekey.coprocessor.work.Job;
import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.proto.Claim;
import dev.sidekey.format.proto.Span;
import dev.sidekey.format.proto.Tenure;
import dev.sidekey.format.proto.Undecodable;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.hadoop.hbase.regionserver.Region;
import org.jspecify.annotations.Nullable;

/** A region, and the instances that it maintains right now. All its parts work from this. */
public final class LiveIndexes {
  public final Region region;
  public final ByteRange rows;
  public final Families families;
  public final Anchor anchor;
  public final RegionTenure tenure;
  public final Rewrites rewrites;

  /** Whether the cluster enforces grants or labels. Kept, as each look copies the configuration. */
  public final boolean guarded;

  public final StampClock clock = new StampClock();

  private volatile List<LiveIndex> all = Collections.emptyList();

  public LiveIndexes(Region region, RegionTenure tenure) {
    this.region = region;
    this.tenure = tenure;
    rows = new ByteRange(region.getRegionInfo().getStartKey(), region.getRegionInfo().getEndKey());
    families = new Families(region.getTableDescriptor());
    anchor = Anchor.ownOf(region);
    rewrites = new Rewrites(region);
    guarded = Guard.isOn(region);
  }

  /** A write must have begun on the clock before it asks, or a build could overlook it. */
  public List<LiveIndex> all() {
    return all;
  }

  public void set(List<LiveIndex> indexes) {
    all = Collections.unmodifiableList(indexes);
  }

  public @Nullable LiveIndex find(int instance) {
    for (LiveIndex index : all) {
      if (index.id == instance) {
        return index;
      }
    }
    return null;
  }

  /** The region's spans for an instance; empty if it has no claim on it. */
  public List<Span> spans(int instance) {
    return spans(tenure.recorded(), instance);
  }

  /** The same, but empty while a bulk load is under way. */
  public List<Span> readableSpans(int instance) {
    Tenure recorded = tenure.recorded();
    return spans(recorded != null && recorded.getLoading() ? null : recorded, instance);
  }

  private static List<Span> spans(@Nullable Tenure recorded, int instance) {
    Claim claim = recorded == null ? null : Holding.claimOf(recorded, instance);
    return claim == null ? Collections.emptyList() : claim.getSpansList();
  }

  /**
   * A job whose failures are recorded, unless a close cut it short: it goes on at the next open.
   */
  public Job job(ScheduledExecutorService threads, Job.Work work, Trouble trouble, String doing) {
    return new Job(
        threads,
        work,
        failure -> {
          if (!region.isClosing()) {
            trouble.record(doing, failure);
          }
        });
  }

  public boolean isLoading() {
    Tenure recorded = tenure.recorded();
    return recorded != null && recorded.getLoading();
  }

  /** Puts the latest counts in a record that is being written anyway. */
  public void addCounts(Tenure.Builder record) {
    for (int i = 0; i < record.getClaimsCount(); i++) {
      LiveIndex index = find(record.getClaims(i).getInstance());
      if (index != null) {
        Undecodable.Builder counts = index.undecodable().toBuilder();
        if (Guard.keepsSecrets(region.getReadOnlyConfiguration(), region.getTableDescriptor())) {
          counts.clearSamples();
        }
        record.setClaims(i, record.getClaims(i).toBuilder().setUndecodable(counts));
      }
    }
  }
}
