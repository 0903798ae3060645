package dev.sidekey.coprocessor.region;

import dev.sidekey.coprocessor.build.Throttle;
import dev.sidekey.coprocessor.ledger.Ledger;
import dev.sidekey.coprocessor.ledger.LedgerView;
import dev.sidekey.coprocessor.ledger.LedgerWatch;
import dev.sidekey.coprocessor.live.ServerIndex;
import dev.sidekey.coprocessor.metrics.IndexMetrics;
import dev.sidekey.coprocessor.serve.Leases;
import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.spec.Index;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.metrics.MetricRegistry;

/** What one table's regions share on one server. */
final class TableRuntime {
  final TableName name;
  final ServerRuntime server;
  final Trouble trouble;
  final LedgerWatch watch;
  final Leases leases;
  final Throttle throttle = new Throttle();

  private final MetricRegistry registry;
  private final Map<Integer, ServerIndex> indexes = new HashMap<>();
  private final Map<Integer, Integer> users = new HashMap<>();

  TableRuntime(TableName name, ServerRuntime server, MetricRegistry registry) {
    this.registry = registry;
    this.name = name;
    this.server = server;
    trouble = new Trouble("table " + name);
    Ledger ledger = new Ledger(server.cluster, name, server.ledgerPulse);
    watch = new LedgerWatch(ledger, server.workers.ledger, trouble);
    leases = new Leases(watch);
  }

  /** Each call must be matched by one {@link #release}. */
  synchronized ServerIndex acquire(Instance instance, LedgerView view) throws IOException {
    ServerIndex index = indexes.get(instance.getId());
    if (index == null) {
      Index definition = view.definitions().index(instance);
      IndexMetrics metrics = IndexMetrics.acquire(registry, name, definition.name());
      try {
        index =
            new ServerIndex(instance, definition, watch, server.cluster, server.workers, metrics);
      } catch (IOException | RuntimeException e) {
        metrics.release();
        throw e;
      }
      indexes.put(index.id, index);
    }
    users.merge(index.id, 1, Integer::sum);
    return index;
  }

  synchronized void release(ServerIndex index) {
    if (users.merge(index.id, -1, Integer::sum) == 0) {
      users.remove(index.id);
      indexes.remove(index.id);
      index.stop();
    }
  }

  void stop() {
    watch.stop();
  }
}
