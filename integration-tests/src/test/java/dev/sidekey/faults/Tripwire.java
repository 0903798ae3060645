package dev.sidekey.faults;

import dev.sidekey.faults.Trap.Event;
import dev.sidekey.faults.Trap.Point;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.hbase.Coprocessor;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.regionserver.RegionCoprocessorHost;
import org.apache.hadoop.hbase.regionserver.ScanOptions;
import org.apache.hadoop.hbase.regionserver.ScanType;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.StoreFile;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionRequest;
import org.apache.hadoop.hbase.wal.WALEdit;

/** Springs a region's {@link Trap}s. It is loaded into the open region, so no table is altered. */
public final class Tripwire implements RegionCoprocessor, RegionObserver {
  private final List<Trap> traps = new CopyOnWriteArrayList<>();
  private volatile List<? extends StoreFile> spared = List.of();

  static Tripwire of(HRegion region) throws IOException {
    RegionCoprocessorHost host = region.getCoprocessorHost();
    if (host.findCoprocessor(Tripwire.class) == null) {
      host.load(Tripwire.class, Coprocessor.PRIORITY_LOWEST, region.getReadOnlyConfiguration());
    }
    return host.findCoprocessor(Tripwire.class);
  }

  void add(Trap trap) {
    traps.add(trap);
  }

  /** Has compactions take all of a store's files but these. With none, HBase chooses again. */
  void spare(List<? extends StoreFile> files) {
    spared = files;
  }

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  public void prePut(ObserverContext<RegionCoprocessorEnvironment> c, Put put, WALEdit edit)
      throws IOException {
    reach(Point.RECEIVED, new Event(c, put.getRow(), null, put, null));
  }

  @Override
  public void preDelete(
      ObserverContext<RegionCoprocessorEnvironment> c, Delete delete, WALEdit edit)
      throws IOException {
    reach(Point.RECEIVED, new Event(c, delete.getRow(), null, delete, null));
  }

  @Override
  public void preStoreScannerOpen(
      ObserverContext<RegionCoprocessorEnvironment> c, Store store, ScanOptions options)
      throws IOException {
    reach(Point.READING, c, options.getScan().getStartRow(), store);
  }

  @Override
  public void preBatchMutate(
      ObserverContext<RegionCoprocessorEnvironment> c, MiniBatchOperationInProgress<Mutation> batch)
      throws IOException {
    reach(Point.PREPARED, c, batch);
  }

  @Override
  public void postBatchMutate(
      ObserverContext<RegionCoprocessorEnvironment> c, MiniBatchOperationInProgress<Mutation> batch)
      throws IOException {
    reach(Point.LOGGED, c, batch);
  }

  @Override
  public InternalScanner preFlush(
      ObserverContext<RegionCoprocessorEnvironment> c,
      Store store,
      InternalScanner scanner,
      FlushLifeCycleTracker tracker)
      throws IOException {
    reach(Point.REWRITING, c, null, store);
    return scanner;
  }

  @Override
  public void preCompactSelection(
      ObserverContext<RegionCoprocessorEnvironment> c,
      Store store,
      List<? extends StoreFile> candidates,
      CompactionLifeCycleTracker tracker) {
    if (candidates.removeAll(spared)) {
      c.bypass();
    }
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
    reach(Point.REWRITING, c, null, store);
    return scanner;
  }

  private void reach(
      Point point, ObserverContext<RegionCoprocessorEnvironment> c, byte[] row, Store store)
      throws IOException {
    reach(point, new Event(c, row, store.getColumnFamilyDescriptor().getName(), null, null));
  }

  private void reach(
      Point point,
      ObserverContext<RegionCoprocessorEnvironment> c,
      MiniBatchOperationInProgress<Mutation> batch)
      throws IOException {
    Mutation first = batch.getOperation(0);
    reach(point, new Event(c, first.getRow(), null, first, batch));
  }

  private void reach(Point point, Event event) throws IOException {
    for (Trap trap : traps) {
      trap.spring(point, event);
    }
  }
}
