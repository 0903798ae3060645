package dev.sidekey.coprocessor.metrics;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.metrics.Gauge;
import org.apache.hadoop.hbase.metrics.MetricRegistry;

/**
 * One index's metrics, named {@code table.index.metric}. An instance and its successor share them,
 * so a rebuild does not reset the counts.
 */
public final class IndexMetrics {
  /** What one region has yet to do for one instance. Asked only when metrics are read. */
  public interface Backlog {
    long outboxDepth();

    long outboxAgeMillis();

    boolean isBuilding();
  }

  /** By prefix. Static, because HBase's registry is one for the whole process. */
  private static final Map<String, IndexMetrics> PUBLISHED = new HashMap<>();

  public final LongAdder retries = new LongAdder();
  public final LongAdder surplusEntriesMet = new LongAdder();
  public final LongAdder rowsBuilt = new LongAdder();
  public final LongAdder scansSpedUp = new LongAdder();

  private final LongAdder writeBatches = new LongAdder();
  private final LongAdder writeNanos = new LongAdder();
  private final LongAdder entriesAdded = new LongAdder();
  private final LongAdder entriesRemoved = new LongAdder();

  private final MetricRegistry registry;
  private final String prefix;
  private final Map<String, Gauge<Long>> gauges = new HashMap<>();
  private final Map<Object, Backlog> regions = new ConcurrentHashMap<>();
  private int users;

  private IndexMetrics(MetricRegistry registry, String prefix) {
    this.registry = registry;
    this.prefix = prefix;
    gauges.put("writeBatches", writeBatches::sum);
    gauges.put("writeMicros", () -> TimeUnit.NANOSECONDS.toMicros(writeNanos.sum()));
    gauges.put("entriesAdded", entriesAdded::sum);
    gauges.put("entriesRemoved", entriesRemoved::sum);
    gauges.put("outboxDepth", () -> each(Backlog::outboxDepth).sum());
    gauges.put("outboxAgeMillis", () -> each(Backlog::outboxAgeMillis).max().orElse(0));
    gauges.put("retries", retries::sum);
    gauges.put("surplusEntriesMet", surplusEntriesMet::sum);
    gauges.put("rowsBuilt", rowsBuilt::sum);
    gauges.put("regionsBuilding", () -> each(region -> region.isBuilding() ? 1 : 0).sum());
    gauges.put("scansSpedUp", scansSpedUp::sum);
  }

  /** Each call must be matched by one {@link #release}. */
  public static IndexMetrics acquire(MetricRegistry registry, TableName table, String index) {
    synchronized (PUBLISHED) {
      IndexMetrics metrics =
          PUBLISHED.computeIfAbsent(
              table + "." + index + ".", prefix -> new IndexMetrics(registry, prefix));
      metrics.users++;
      metrics.publish();
      return metrics;
    }
  }

  /** The last one removes the gauges, which would otherwise keep this jar's classes loaded. */
  public void release() {
    synchronized (PUBLISHED) {
      if (--users == 0) {
        PUBLISHED.remove(prefix);
        withdraw();
      }
    }
  }

  /** Counts a region in, until {@link #removeRegion} is called with the same key. */
  public void addRegion(Object key, Backlog backlog) {
    regions.put(key, backlog);
  }

  public void removeRegion(Object key) {
    regions.remove(key);
  }

  /** A batch of writes has been indexed. */
  public void countWrite(int added, int removed, long nanos) {
    writeBatches.increment();
    writeNanos.add(nanos);
    entriesAdded.add(added);
    entriesRemoved.add(removed);
  }

  /** During an upgrade the old jar holds these names, and the registry is all that both share. */
  private void publish() {
    synchronized (registry) {
      gauges.forEach(
          (name, gauge) -> {
            registry.remove(prefix + name);
            registry.register(prefix + name, gauge);
          });
    }
  }

  private void withdraw() {
    synchronized (registry) {
      gauges.forEach(
          (name, gauge) -> {
            if (gauge.equals(registry.get(prefix + name).orElse(null))) {
              registry.remove(prefix + name);
            }
          });
    }
  }

  private LongStream each(ToLongFunction<Backlog> measure) {
    return regions.values().stream().mapToLong(measure);
  }
}
