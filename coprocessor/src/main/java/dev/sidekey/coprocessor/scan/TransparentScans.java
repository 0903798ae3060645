package dev.sidekey.coprocessor.scan;

import dev.sidekey.coprocessor.adapter.ReadPoints;
import dev.sidekey.coprocessor.ledger.LedgerView;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Calls;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Tenure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.client.IsolationLevel;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.metrics.Counter;
import org.apache.hadoop.hbase.metrics.MetricRegistry;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.jspecify.annotations.Nullable;

/**
 * Gives one region's scans the help of its local indexes, and counts those that get it. If a step
 * fails or is left out, the scan is a plain one.
 *
 * <p>The scanner is never wrapped, because HBase ties limits, heartbeats, the release of blocks and
 * the check of its owner to that very object.
 */
public final class TransparentScans {
  /** Of the members of an AND list, so many are tried. */
  private static final int MAX_LOOKUPS = 4;

  private final LiveIndexes live;
  private final Supplier<@Nullable LedgerView> ledger;
  private final Trouble trouble;

  /** Made on first use, so that a table with no local index has none. */
  private final Supplier<Counter> notSpedUp;

  /** Whether an open scanner has been sped up. Weak, as another coprocessor may close a wrapper. */
  private final Map<InternalScanner, AtomicBoolean> outcomes =
      Collections.synchronizedMap(new WeakHashMap<>());

  public TransparentScans(
      LiveIndexes live,
      Supplier<@Nullable LedgerView> ledger,
      MetricRegistry metrics,
      Trouble trouble) {
    this.live = live;
    this.ledger = ledger;
    this.trouble = trouble;
    notSpedUp = () -> metrics.counter(live.region.getRegionInfo().getTable() + ".scansNotSpedUp");
  }

  /** Before the scanner exists, puts a filter in place that does nothing yet. */
  public void prepare(Scan scan) {
    Tenure coverage = live.tenure.recorded();
    if (coverage != null && !lookups(scan).isEmpty()) {
      scan.setFilter(new SeekFilter(scan, coverage));
    }
  }

  /** By now other coprocessors have checked the scan, and may have changed it. */
  public void opened(Scan scan, RegionScanner scanner) {
    if (!scan.hasFilter() || live.all().stream().noneMatch(LiveIndex::isLocal)) {
      return;
    }
    SeekFilter filter = Filters.seekFilter(scan.getFilter());
    List<Lookup> lookups = filter == null ? Collections.emptyList() : lookups(scan);
    if (filter == null || lookups.isEmpty()) {
      notSpedUp.get().increment();
      return;
    }
    AtomicBoolean spedUp = new AtomicBoolean();
    outcomes.put(scanner, spedUp);
    filter.follow(
        new Search(
            live,
            filter.coverage,
            lookups,
            rows(scan),
            scanner.getMvccReadPoint(),
            trouble,
            lookup -> {
              spedUp.set(true);
              lookup.indexes().forEach(index -> index.shared.metrics.scansSpedUp.increment());
            }));
  }

  public void closed(InternalScanner scanner) {
    AtomicBoolean spedUp = outcomes.remove(scanner);
    if (spedUp != null && !spedUp.get()) {
      notSpedUp.get().increment();
    }
  }

  private List<Lookup> lookups(Scan scan) {
    List<Lookup> lookups = new ArrayList<>();
    List<LiveIndex> indexes = isEligible(scan) ? readyIndexes() : Collections.emptyList();
    if (!indexes.isEmpty()) {
      for (Demand demand :
          Demands.of(
              scan, live.region.getTableDescriptor(), it -> Lookup.of(it, indexes) != null)) {
        Lookup lookup = lookups.size() < MAX_LOOKUPS ? Lookup.of(demand, indexes) : null;
        if (lookup != null) {
          lookups.add(lookup);
        }
      }
    }
    return lookups;
  }

  private static boolean isEligible(Scan scan) {
    return scan.hasFilter()
        && scan.getAttribute(Calls.PLAIN_SCAN_ATTRIBUTE) == null
        && !scan.isGetScan()
        && scan.getIsolationLevel() == IsolationLevel.READ_COMMITTED
        // A client that resumes brings its old read point, whose entries nothing has kept.
        && !ReadPoints.isSet(scan);
  }

  private List<LiveIndex> readyIndexes() {
    List<LiveIndex> ready = new ArrayList<>();
    LedgerView view = ledger.get();
    if (view != null) {
      for (Instance instance : view.catalog().getInstancesList()) {
        LiveIndex index = live.find(instance.getId());
        if (index != null && index.isLocal() && instance.getPhase() == Instance.Phase.READY) {
          ready.add(index);
        }
      }
    }
    return ready;
  }

  /** The scan's rows, both ends included. */
  private static ByteRange rows(Scan scan) {
    byte[] low = scan.isReversed() ? scan.getStopRow() : scan.getStartRow();
    byte[] high = scan.isReversed() ? scan.getStartRow() : scan.getStopRow();
    return new ByteRange(low, high.length == 0 ? high : ByteRange.after(high));
  }
}
