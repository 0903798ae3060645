package dev.sidekey.coprocessor.region;

import dev.sidekey.coprocessor.adapter.DroppingScanner;
import dev.sidekey.coprocessor.build.Builder;
import dev.sidekey.coprocessor.build.BulkLoads;
import dev.sidekey.coprocessor.build.Mender;
import dev.sidekey.coprocessor.ledger.LedgerView;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.live.Rewrites;
import dev.sidekey.coprocessor.scan.TransparentScans;
import dev.sidekey.coprocessor.serve.Requests;
import dev.sidekey.coprocessor.steward.Steward;
import dev.sidekey.coprocessor.trust.Heir;
import dev.sidekey.coprocessor.trust.RegionTenure;
import dev.sidekey.coprocessor.trust.StoreFiles;
import dev.sidekey.coprocessor.verify.Verifier;
import dev.sidekey.coprocessor.work.Job;
import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.coprocessor.work.Workers;
import dev.sidekey.coprocessor.write.WritePath;
import dev.sidekey.format.proto.Catalog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.Region;

/** All that Sidekey runs for one open primary region, put together. */
public final class IndexedRegion implements WatchedRegion {
  private final Region region;
  private final TableRuntime table;
  private final StoreFiles files;
  private final LiveIndexes live;
  private final Admission admission;
  private final Upkeep upkeep;
  private final WritePath writes;
  private final Mender mender;
  private final Verifier verifier;
  private final BulkLoads bulkLoads;
  private final Requests requests;
  private final TransparentScans scans;
  private final Job build;
  private final List<Job> listeners = new ArrayList<>();

  /** Starts the region's background work. Waits for nothing, so the region always opens. */
  public static IndexedRegion open(RegionCoprocessorEnvironment env) {
    return ServerRuntime.join(env, table -> new IndexedRegion(env, table));
  }

  private IndexedRegion(RegionCoprocessorEnvironment env, TableRuntime table) {
    this.table = table;
    region = env.getRegion();
    Workers workers = table.server.workers;
    TableDescriptor descriptor = region.getTableDescriptor();
    Arguments arguments = new Arguments(descriptor);
    String name = region.getRegionInfo().getEncodedName();

    files = new StoreFiles(region);
    live = new LiveIndexes(region, new RegionTenure(region.getRegionInfo(), table.watch, files));
    Heir heir = new Heir(live.tenure, table.watch);
    admission = new Admission(heir, table.trouble, live.guarded);
    writes = new WritePath(live, table.server.indexWrites);
    mender = new Mender(live, workers.refresh, table.trouble);
    verifier = new Verifier(live, table.server.cluster, workers.verify, table.trouble);
    requests =
        new Requests(
            live, table.leases, table.server.globalEntries, mender, verifier, table.trouble);
    scans =
        new TransparentScans(
            live, admission::view, env.getMetricRegistryForRegionServer(), table.trouble);
    Builder builder = new Builder(live, table.throttle, arguments.buildRate(table.trouble));
    build = live.job(workers.build, builder::run, table.trouble, "building");
    upkeep =
        new Upkeep(
            live,
            heir,
            table,
            admission,
            () -> region.equals(env.getOnlineRegions().getRegion(name)),
            build::wake);

    Job follow = live.job(workers.ledger, upkeep::run, table.trouble, "following the ledger");
    bulkLoads = new BulkLoads(live, writes, follow::wake, workers.refresh, table.trouble);

    listeners.add(follow);
    if (live.rows.start().length == 0) {
      Steward steward =
          new Steward(
              descriptor,
              arguments.specPath(),
              arguments.jarPath(),
              table.watch,
              table.server.cluster);
      listeners.add(live.job(workers.steward, steward::run, table.trouble, "setting up indexes"));
    }
    for (Job listener : listeners) {
      table.watch.listen(listener);
      listener.wake();
    }
  }

  public WritePath writes() {
    return writes;
  }

  public Rewrites rewrites() {
    return live.rewrites;
  }

  public Requests requests() {
    return requests;
  }

  public BulkLoads bulkLoads() {
    return bulkLoads;
  }

  public TransparentScans scans() {
    return scans;
  }

  @Override
  public StoreFiles files() {
    return files;
  }

  @Override
  public Trouble trouble() {
    return table.trouble;
  }

  @Override
  public boolean isAdmitted() {
    return admission.view() != null;
  }

  public void requireAdmitted() throws IOException {
    admission.requireAdmitted();
  }

  public void requireReadable() throws IOException {
    admission.requireReadable();
  }

  /**
   * Drops from a flush or compaction of the hidden family what is no longer needed.
   *
   * @param allFilesThrough if it takes all the store's files, their highest sequence id; else -1
   */
  public InternalScanner shed(InternalScanner scanner, long allFilesThrough) {
    LedgerView view = admission.view();
    Catalog catalog = view == null || !view.ledgerExists() ? null : view.catalog();
    Shedding shedding = new Shedding(live, catalog, allFilesThrough);
    return new DroppingScanner(
        scanner,
        cell -> {
          try {
            return shedding.drops(cell);
          } catch (IOException | RuntimeException e) {
            // A flush that fails aborts its server.
            table.trouble.record("sorting out hidden cells", e);
            return false;
          }
        });
  }

  @Override
  public void close(boolean clean) throws IOException {
    try {
      for (Job listener : listeners) {
        table.watch.unlisten(listener);
        listener.stop();
      }
      build.stop();
      mender.stop();
      verifier.stop();
      bulkLoads.stop();
      if (clean) {
        live.tenure.seal(live::addCounts);
      }
    } finally {
      upkeep.stop();
      ServerRuntime.leave(table);
    }
  }
}
