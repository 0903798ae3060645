package dev.sidekey.coprocessor;

import dev.sidekey.coprocessor.access.FamilyVeil;
import dev.sidekey.coprocessor.adapter.ReplicationScopes;
import dev.sidekey.coprocessor.hidden.HiddenFamily;
import dev.sidekey.coprocessor.hidden.OwnPut;
import dev.sidekey.coprocessor.region.IndexedRegion;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.Calls;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.regionserver.ScanOptions;
import org.apache.hadoop.hbase.regionserver.ScanType;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.StoreFile;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionRequest;
import org.apache.hadoop.hbase.util.Pair;
import org.apache.hadoop.hbase.wal.WALEdit;
import org.apache.hadoop.hbase.wal.WALKey;
import org.jspecify.annotations.Nullable;

/** The coprocessor that an operator sets on a data table. HBase makes one for each region. */
public final class IndexObserver extends TenureObserver<IndexedRegion> {
  public IndexObserver() {
    super(IndexedRegion::open);
  }

  @Override
  public void postOpen(ObserverContext<RegionCoprocessorEnvironment> c) {
    sidekey.tolerate("postOpen", () -> FamilyVeil.drawOver(c.getEnvironment()));
    // enable_table_replication marks every family, and a peer would refuse hidden cells for ever.
    sidekey.tolerate(
        "postOpen",
        () -> ReplicationScopes.exclude(c.getEnvironment().getRegion(), AnchorLayout.FAMILY));
    super.postOpen(c);
  }

  // Writes

  @Override
  public void prePut(ObserverContext<RegionCoprocessorEnvironment> c, Put put, WALEdit edit)
      throws IOException {
    receive("prePut", put);
  }

  @Override
  public void preDelete(
      ObserverContext<RegionCoprocessorEnvironment> c, Delete delete, WALEdit edit)
      throws IOException {
    receive("preDelete", delete);
  }

  @Override
  public @Nullable Result preIncrement(
      ObserverContext<RegionCoprocessorEnvironment> c, Increment increment) throws IOException {
    receive("preIncrement", increment);
    return null;
  }

  @Override
  public @Nullable Result preAppend(ObserverContext<RegionCoprocessorEnvironment> c, Append append)
      throws IOException {
    receive("preAppend", append);
    return null;
  }

  @Override
  public List<Pair<Cell, Cell>> postIncrementBeforeWAL(
      ObserverContext<RegionCoprocessorEnvironment> c,
      Mutation increment,
      List<Pair<Cell, Cell>> cells)
      throws IOException {
    sidekey.fail(
        "postIncrementBeforeWAL", () -> sidekey.region().writes().computed(increment, cells));
    return cells;
  }

  @Override
  public List<Pair<Cell, Cell>> postAppendBeforeWAL(
      ObserverContext<RegionCoprocessorEnvironment> c,
      Mutation append,
      List<Pair<Cell, Cell>> cells)
      throws IOException {
    sidekey.fail("postAppendBeforeWAL", () -> sidekey.region().writes().computed(append, cells));
    return cells;
  }

  @Override
  public void preBatchMutate(
      ObserverContext<RegionCoprocessorEnvironment> c, MiniBatchOperationInProgress<Mutation> batch)
      throws IOException {
    sidekey.fail(
        "preBatchMutate",
        () -> {
          if (!(batch.getOperation(0) instanceof OwnPut)) {
            sidekey.region().requireAdmitted();
            sidekey.region().writes().prepare(batch);
          }
        });
  }

  @Override
  public void preWALAppend(
      ObserverContext<RegionCoprocessorEnvironment> c, WALKey key, WALEdit edit)
      throws IOException {
    sidekey.fail("preWALAppend", () -> sidekey.region().writes().beforeCommit());
  }

  @Override
  public void postBatchMutateIndispensably(
      ObserverContext<RegionCoprocessorEnvironment> c,
      MiniBatchOperationInProgress<Mutation> batch,
      boolean success) {
    ifRunning("postBatchMutateIndispensably", region -> region.writes().finish());
  }

  // Bulk loads

  @Override
  public void preBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> c, List<Pair<byte[], String>> files)
      throws IOException {
    sidekey.fail(
        "preBulkLoadHFile",
        () -> {
          sidekey.region().requireAdmitted();
          sidekey
              .region()
              .bulkLoads()
              .begin(files.stream().map(Pair::getFirst).collect(Collectors.toList()));
        });
  }

  @Override
  public void preCommitStoreFile(
      ObserverContext<RegionCoprocessorEnvironment> c, byte[] family, List<Pair<Path, Path>> files)
      throws IOException {
    sidekey.fail("preCommitStoreFile", () -> sidekey.region().bulkLoads().beforeCommit(files));
  }

  @Override
  public void postBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> c,
      List<Pair<byte[], String>> files,
      Map<byte[], List<Path>> loaded) {
    ifRunning("postBulkLoadHFile", region -> region.bulkLoads().end());
  }

  // Reads

  @Override
  public void preGetOp(ObserverContext<RegionCoprocessorEnvironment> c, Get get, List<Cell> result)
      throws IOException {
    sidekey.fail(
        "preGetOp",
        () -> {
          HiddenFamily.hideFrom(get);
          requireReadable();
        });
  }

  /** After the Get itself, so that other coprocessors have checked it whatever our priority. */
  @Override
  public void postGetOp(ObserverContext<RegionCoprocessorEnvironment> c, Get get, List<Cell> result)
      throws IOException {
    sidekey.fail(
        "postGetOp",
        () -> {
          byte[] request = get.getAttribute(Calls.REQUEST_ATTRIBUTE);
          if (request != null) {
            sidekey.region().requireAdmitted();
            result.clear();
            result.add(Calls.replyCell(get.getRow(), sidekey.region().requests().answer(request)));
          }
        });
  }

  @Override
  public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> c, Scan scan)
      throws IOException {
    sidekey.fail(
        "preScannerOpen",
        () -> {
          HiddenFamily.hideFrom(scan);
          requireReadable();
        });
    ifRunning("preScannerOpen", region -> region.scans().prepare(scan));
  }

  @Override
  public RegionScanner postScannerOpen(
      ObserverContext<RegionCoprocessorEnvironment> c, Scan scan, RegionScanner scanner) {
    ifRunning("postScannerOpen", region -> region.scans().opened(scan, scanner));
    return scanner;
  }

  @Override
  public void postScannerClose(
      ObserverContext<RegionCoprocessorEnvironment> c, InternalScanner scanner) {
    ifRunning("postScannerClose", region -> region.scans().closed(scanner));
  }

  // Flushes and compactions

  @Override
  public void preFlushScannerOpen(
      ObserverContext<RegionCoprocessorEnvironment> c,
      Store store,
      ScanOptions options,
      FlushLifeCycleTracker tracker)
      throws IOException {
    sidekey.fail("preFlushScannerOpen", () -> HiddenFamily.keepCells(store, options));
    ifRunning("preFlushScannerOpen", region -> region.rewrites().flushStarts());
  }

  @Override
  public InternalScanner preFlush(
      ObserverContext<RegionCoprocessorEnvironment> c,
      Store store,
      InternalScanner scanner,
      FlushLifeCycleTracker tracker) {
    // A flush that keeps failing aborts its server, and it can do without shedding.
    AtomicReference<InternalScanner> result = new AtomicReference<>(scanner);
    sidekey.tolerate("preFlush", () -> result.set(shed(store, scanner, -1)));
    return Objects.requireNonNull(result.get());
  }

  @Override
  public void preCompactScannerOpen(
      ObserverContext<RegionCoprocessorEnvironment> c,
      Store store,
      ScanType type,
      ScanOptions options,
      CompactionLifeCycleTracker tracker,
      CompactionRequest request)
      throws IOException {
    sidekey.fail("preCompactScannerOpen", () -> HiddenFamily.keepCells(store, options));
    ifRunning(
        "preCompactScannerOpen", region -> region.rewrites().compactionStarts(request.getFiles()));
  }

  @Override
  public InternalScanner preCompact(
      ObserverContext<RegionCoprocessorEnvironment> c,
      Store store,
      InternalScanner scanner,
      ScanType type,
      CompactionLifeCycleTracker tracker,
      CompactionRequest request)
      throws IOException {
    return sidekey.failing(
        "preCompact",
        () -> {
          long newest =
              request.getFiles().stream().mapToLong(StoreFile::getMaxSequenceId).max().orElse(0);
          return shed(store, scanner, request.isAllFiles() ? newest : -1);
        });
  }

  private void receive(String hook, Mutation operation) throws IOException {
    sidekey.fail(
        hook,
        () -> {
          if (!(operation instanceof OwnPut)) {
            HiddenFamily.protectFrom(operation);
            sidekey.region().writes().makeDurable(operation);
          }
        });
  }

  private void requireReadable() throws IOException {
    if (sidekey.isPrimary()) {
      sidekey.region().requireReadable();
    }
  }

  private InternalScanner shed(Store store, InternalScanner scanner, long allFilesThrough) {
    IndexedRegion region = sidekey.regionIfRunning();
    return region != null && HiddenFamily.is(store)
        ? region.shed(scanner, allFilesThrough)
        : scanner;
  }
}
