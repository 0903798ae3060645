package dev.sidekey.coprocessor.region;

import dev.sidekey.coprocessor.ledger.Holding;
import dev.sidekey.coprocessor.ledger.Ledger;
import dev.sidekey.coprocessor.ledger.LedgerView;
import dev.sidekey.coprocessor.trust.Fence;
import dev.sidekey.coprocessor.trust.RegionTenure;
import dev.sidekey.coprocessor.trust.StoreFiles;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.coprocessor.work.Job;
import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.format.IndexTableLayout;
import dev.sidekey.format.proto.Claim;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.Region;

/**
 * A region of an index table. If it was truncated or restored it would answer short, so it holds a
 * tenure as a data region does, and serves reads only if it opened as it was left.
 */
public final class IndexTableRegion implements WatchedRegion {
  private static final long RETRY_MILLIS = 10;

  private final Region region;
  private final TableRuntime table;
  private final StoreFiles files;
  private final RegionTenure tenure;
  private final Job admit;
  private final long openedAt = System.nanoTime();
  private volatile boolean admitted;
  private volatile boolean intact;

  public static IndexTableRegion open(RegionCoprocessorEnvironment env) {
    return ServerRuntime.join(env, table -> new IndexTableRegion(env.getRegion(), table));
  }

  private IndexTableRegion(Region region, TableRuntime table) {
    this.region = region;
    this.table = table;
    files = new StoreFiles(region);
    tenure = new RegionTenure(region.getRegionInfo(), table.watch, files);
    admit =
        new Job(
            table.server.workers.ledger,
            this::admit,
            failure -> table.trouble.record("following the ledger", failure));
    admit.wake();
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
    return admitted;
  }

  public void requireAdmitted() throws IOException {
    if (!admitted) {
      throw new RegionTooBusyException(
          "Sidekey has yet to check this region of " + table.name + " against sidekey:ledger");
    }
  }

  public void requireReadable() throws IOException {
    requireAdmitted();
    if (!intact) {
      throw new DoNotRetryIOException(
          "The index is not ready: its table "
              + table.name
              + " was changed, and is being replaced");
    }
    table.server.fence.requireAlive(region);
  }

  @Override
  public void close(boolean clean) throws IOException {
    try {
      admit.stop();
      if (clean) {
        tenure.seal(record -> {});
      }
    } finally {
      ServerRuntime.leave(table);
    }
  }

  private long admit() throws IOException {
    if (!admitted) {
      LedgerView view = tenure.look();
      long fenced = Fence.RECENT_MILLIS + 1 - Futures.millisSince(openedAt);
      if (fenced > 0 && followsACrash(view)) {
        return fenced;
      }
      if (view.ledgerExists() && !takeOver(view)) {
        return RETRY_MILLIS;
      }
      admitted = true;
    }
    Compactions.resume(region);
    return Job.IDLE;
  }

  private boolean followsACrash(LedgerView view) {
    return view.holdings(tenure.rows()).stream()
        .anyMatch(it -> it.tenure.getEpoch() > 0 && !it.tenure.hasSeal());
  }

  private boolean takeOver(LedgerView view) throws IOException {
    TableName data =
        TableName.valueOf(region.getTableDescriptor().getValue(IndexTableLayout.DATA_TABLE));
    int instance = IndexTableLayout.instanceOf(table.name, data);
    List<Holding> holdings = view.holdings(tenure.rows());
    // A claim says that its holder was intact. Rows that nobody has held must be empty.
    intact =
        tenure.follows(holdings)
            && holdings.stream()
                .allMatch(it -> it.tenure.getEpoch() == 0 || it.tenure.getClaimsCount() > 0);
    List<Claim> claims = new ArrayList<>();
    if (intact) {
      claims.add(Claim.newBuilder().setInstance(instance).build());
    } else if (instance != 0) {
      new Ledger(table.server.cluster, data)
          .distrust(instance, "its table was changed while Sidekey was not watching");
    }
    return tenure.takeOver(view, claims);
  }
}
