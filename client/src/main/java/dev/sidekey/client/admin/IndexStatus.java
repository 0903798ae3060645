package dev.sidekey.client.admin;

import dev.sidekey.format.Definitions;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Instance.Phase;
import dev.sidekey.format.proto.Lease;
import dev.sidekey.format.proto.Spans;
import dev.sidekey.format.proto.StatusReply;
import dev.sidekey.format.proto.StatusReply.InstanceStatus;
import dev.sidekey.format.proto.Undecodable;
import dev.sidekey.format.proto.Wish;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.Spec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** One index at one moment, summed over the table's regions. Immutable. */
public final class IndexStatus {
  private static final int MAX_SAMPLES = 5;

  private final String name;
  private final @Nullable Index definition;
  private final List<StatusReply> regions;
  private final Map<String, Long> tableSizes;

  /** The instance that answers, or else the newest. */
  private final Instance current;

  /** The instance that is to answer in the end: the successor, or else the current one. */
  private final Instance target;

  private final IndexState state;

  /** Without regions, the table is offline. */
  IndexStatus(
      String name,
      Definitions definitions,
      Lease lease,
      List<StatusReply> regions,
      Map<String, Long> tableSizes) {
    this.name = name;
    this.regions = regions;
    this.tableSizes = tableSizes;
    Spec spec = definitions.spec();
    definition = spec == null ? null : spec.indexes().get(name);
    Instance ready = newest(lease, name, Phase.READY);
    Instance next = newest(lease, name, Phase.CREATING, Phase.BUILDING);
    Instance retired = newest(lease, name, Phase.RETIRING, Phase.RETIRED);
    Instance unready = next != null ? next : retired;
    current = ready != null ? ready : unready != null ? unready : Instance.getDefaultInstance();
    target = next != null ? next : current;

    Wish wish = lease.getWishesOrDefault(name, Wish.getDefaultInstance());
    if (definition == null) {
      state = IndexState.REMOVED;
    } else if (wish.getDisabled()) {
      state = IndexState.DISABLED;
    } else if (regions.isEmpty()) {
      state = IndexState.OFFLINE;
    } else if (ready == null) {
      state = target.getPhase() == Phase.BUILDING ? IndexState.BUILDING : IndexState.CREATING;
    } else if (next != null
        || wish.getRebuild() == ready.getId()
        || !definitions.index(ready).definition().equals(definition.definition())) {
      state = IndexState.REBUILDING;
    } else {
      Spans exceptions = lease.getExceptionsOrDefault(ready.getId(), Spans.getDefaultInstance());
      boolean whole =
          reports(ready).allMatch(InstanceStatus::getCovered)
              && exceptions.getSpansList().stream().allMatch(span -> span.getCovered());
      state = whole ? IndexState.READY : IndexState.HEALING;
    }
  }

  private static @Nullable Instance newest(Lease lease, String name, Phase... phases) {
    Instance newest = null;
    for (Instance instance : lease.getCatalog().getInstancesList()) {
      if (instance.getName().equals(name)
          && Stream.of(phases).anyMatch(instance.getPhase()::equals)
          && (newest == null || instance.getCreatedMillis() >= newest.getCreatedMillis())) {
        newest = instance;
      }
    }
    return newest;
  }

  public String name() {
    return name;
  }

  public IndexState state() {
    return state;
  }

  /** The index as the spec in force defines it; null if that no longer has it. */
  public @Nullable Index definition() {
    return definition;
  }

  /** The id of the build that answers queries, or else of the newest; 0 before the first. */
  public int instance() {
    return current.getId();
  }

  /** The table that holds {@link #instance}; null for a local index. */
  public @Nullable TableName indexTable() {
    return current.getTable().isEmpty() ? null : TableName.valueOf(current.getTable());
  }

  /**
   * The share of the table, from 0 to 1, that is in regions which the index wholly covers. While a
   * successor is built, it is the successor's.
   */
  public double coverage() {
    double all = 0;
    double covered = 0;
    for (StatusReply region : regions) {
      double weight = region.getDataBytes() + 1.0;
      all += weight;
      covered += report(region, target).getCovered() ? weight : 0;
    }
    return all == 0 || !isLive() ? 0 : covered / all;
  }

  /** The rows read so far in the regions that {@link #coverage} does not count yet. */
  public long rowsBuilt() {
    return reports(target)
        .filter(report -> !report.getCovered())
        .mapToLong(InstanceStatus::getRowsBuilt)
        .sum();
  }

  /** When {@link #instance} first covered the table, in epoch milliseconds; 0 if it has not. */
  public long builtMillis() {
    return current.getBuiltMillis();
  }

  /**
   * {@link #instance} has every write that was acknowledged before this time, in epoch
   * milliseconds; 0 if it is not built. A manual index need not have any later one.
   */
  public long asOfMillis() {
    if (builtMillis() == 0) {
      return 0;
    }
    return current.hasLoad() ? current.getLoad().getAsOfMillis() : current.getCreatedMillis();
  }

  /** What a build waits for that the servers cannot do by themselves, in words; else null. */
  public @Nullable String waitsFor() {
    return !OfflineInstance.waits(target)
        ? null
        : "the files of a \"rebuild --mapreduce\" that began at "
            + Instant.ofEpochMilli(target.getCreatedMillis())
            + "; if that command no longer runs, run \"rebuild\" again";
  }

  /** The index changes that wait to be delivered. */
  public long outboxDepth() {
    return allReports().mapToLong(InstanceStatus::getOutboxDepth).sum();
  }

  /** How long the oldest of them has waited. */
  public Duration outboxAge() {
    return Duration.ofMillis(
        allReports().mapToLong(InstanceStatus::getOutboxAgeMillis).max().orElse(0));
  }

  /** How many values did not decode as their type, with a few of them in words. */
  public UndecodableValues undecodable() {
    List<String> samples = new ArrayList<>();
    List<Undecodable> parts = new ArrayList<>();
    parts.add(current.getLoad().getUndecodable());
    reports(current).forEach(report -> parts.add(report.getUndecodable()));
    parts.stream()
        .flatMap(part -> part.getSamplesList().stream())
        .distinct()
        .limit(MAX_SAMPLES)
        .forEach(samples::add);
    return new UndecodableValues(parts.stream().mapToLong(Undecodable::getCount).sum(), samples);
  }

  /**
   * The index's latest failure on any server, starting with its time; null if there was none. It
   * stays after its cause is gone.
   */
  public @Nullable String lastError() {
    return TableStatus.latest(allReports().map(InstanceStatus::getLastError));
  }

  /**
   * Files and memstores. HBase reports those of a global index in whole megabytes. All local
   * indexes of a table share one family, whose size each of them reports.
   */
  public long sizeBytes() {
    if (current.getId() == 0 || !current.getTable().isEmpty()) {
      return tableSizes.getOrDefault(current.getTable(), 0L);
    }
    return regions.stream().mapToLong(StatusReply::getHiddenBytes).sum();
  }

  /** Whether the servers have no build under way that they can finish by themselves. */
  boolean isReplaceable() {
    return target.getPhase() == Phase.READY || OfflineInstance.waits(target);
  }

  /** Asks for an online successor to both the build that answers and any that is under way. */
  Wish.Builder replace(Wish.Builder wish) {
    return wish.setRebuild(current.getId()).setSupersede(target.getId()).clearOffline().clearLoad();
  }

  /** Whether the servers still offer it to queries, or mean to. */
  boolean isLive() {
    return target.getId() != 0
        && target.getPhase() != Phase.RETIRING
        && target.getPhase() != Phase.RETIRED;
  }

  private Stream<InstanceStatus> allReports() {
    return Stream.of(current, target).distinct().flatMap(this::reports);
  }

  private Stream<InstanceStatus> reports(Instance instance) {
    return regions.stream().map(region -> report(region, instance));
  }

  /** A region that does not list an instance does not cover it. */
  private static InstanceStatus report(StatusReply region, Instance instance) {
    for (InstanceStatus report : region.getInstancesList()) {
      if (report.getInstance() == instance.getId()) {
        return report;
      }
    }
    return InstanceStatus.getDefaultInstance();
  }

  @Override
  public String toString() {
    String error = lastError();
    return String.format(
        "%s: %s, %d%% covered, outbox %d%s",
        name, state, (int) (100 * coverage()), outboxDepth(), error == null ? "" : ", " + error);
  }
}
