package dev.sidekey.coprocessor.region;

import dev.sidekey.coprocessor.adapter.Registries;
import dev.sidekey.coprocessor.global.UrgentWrites;
import dev.sidekey.coprocessor.ledger.Pulse;
import dev.sidekey.coprocessor.serve.GlobalEntries;
import dev.sidekey.coprocessor.trust.Fence;
import dev.sidekey.coprocessor.work.ClusterAccess;
import dev.sidekey.coprocessor.work.Workers;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;

/**
 * The threads and the connection that one jar's regions share on one server. They start with the
 * first such region and end with the last, so nothing keeps an old jar's classes alive.
 */
final class ServerRuntime {
  /** Static, and so one for each jar: HBase's shared data would mix the classes of two versions. */
  private static final Map<ServerName, ServerRuntime> RUNNING = new HashMap<>();

  final Workers workers = new Workers();
  final Pulse ledgerPulse = new Pulse();
  final Fence fence = new Fence();
  final ClusterAccess cluster;
  final GlobalEntries globalEntries;
  final UrgentWrites indexWrites;

  private final ServerName server;
  private final Map<TableName, TableRuntime> tables = new HashMap<>();
  private final Map<TableName, Integer> regions = new HashMap<>();

  private ServerRuntime(RegionCoprocessorEnvironment env) {
    server = env.getServerName();
    cluster = new ClusterAccess(env.getConnection().getConfiguration());
    globalEntries = new GlobalEntries(cluster);
    indexWrites = new UrgentWrites(server, env.getOnlineRegions());
  }

  /** Starts a region's work, which must later {@link #leave}. */
  static <R> R join(RegionCoprocessorEnvironment env, Function<TableRuntime, R> start) {
    TableRuntime table = join(env);
    try {
      return start.apply(table);
    } catch (RuntimeException | Error e) {
      leave(table);
      throw e;
    }
  }

  private static synchronized TableRuntime join(RegionCoprocessorEnvironment env) {
    TableName table = env.getRegionInfo().getTable();
    ServerRuntime runtime =
        RUNNING.computeIfAbsent(env.getServerName(), it -> new ServerRuntime(env));
    TableRuntime shared =
        runtime.tables.computeIfAbsent(
            table, it -> new TableRuntime(table, runtime, Registries.lasting(env)));
    // Counted last, since a region that fails to join never leaves.
    runtime.regions.merge(table, 1, Integer::sum);
    return shared;
  }

  static synchronized void leave(TableRuntime table) {
    ServerRuntime runtime = table.server;
    if (runtime.regions.merge(table.name, -1, Integer::sum) == 0) {
      runtime.regions.remove(table.name);
      runtime.tables.remove(table.name);
      table.stop();
    }
    if (runtime.tables.isEmpty()) {
      RUNNING.remove(runtime.server);
      runtime.workers.stop();
      runtime.cluster.close();
    }
  }
}
