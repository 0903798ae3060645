package dev.sidekey.coprocessor;

import dev.sidekey.coprocessor.region.WatchedRegion;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hadoop.hbase.CoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.StoreFile;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionRequest;

/** The hooks that data and index tables share: opening, closing and following a region's files. */
abstract class TenureObserver<R extends WatchedRegion>
    implements RegionCoprocessor, RegionObserver {
  final Containment<R> sidekey;

  TenureObserver(Function<RegionCoprocessorEnvironment, R> open) {
    sidekey = new Containment<>(open);
  }

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  @SuppressWarnings("rawtypes") // As HBase declares it.
  public void start(CoprocessorEnvironment env) {
    sidekey.start(env);
  }

  @Override
  public void postOpen(ObserverContext<RegionCoprocessorEnvironment> c) {
    sidekey.open();
  }

  @Override
  public void preClose(ObserverContext<RegionCoprocessorEnvironment> c, boolean aborting) {
    ifRunning("preClose", region -> region.files().list());
  }

  @Override
  public void postClose(ObserverContext<RegionCoprocessorEnvironment> c, boolean aborting) {
    sidekey.tolerate("postClose", () -> sidekey.close(!aborting));
  }

  @Override
  @SuppressWarnings("rawtypes") // As HBase declares it.
  public void stop(CoprocessorEnvironment env) {
    sidekey.tolerate("stop", () -> sidekey.close(false));
  }

  @Override
  public void postFlush(
      ObserverContext<RegionCoprocessorEnvironment> c,
      Store store,
      StoreFile file,
      FlushLifeCycleTracker tracker) {
    ifRunning("postFlush", region -> region.files().announce(store, file));
  }

  @Override
  public void preCompactSelection(
      ObserverContext<RegionCoprocessorEnvironment> c,
      Store store,
      List<? extends StoreFile> candidates,
      CompactionLifeCycleTracker tracker)
      throws IOException {
    sidekey.fail(
        "preCompactSelection",
        () -> {
          if (!sidekey.region().isAdmitted()) {
            candidates.clear();
            c.bypass();
          }
        });
  }

  @Override
  public void postCompact(
      ObserverContext<RegionCoprocessorEnvironment> c,
      Store store,
      StoreFile file,
      CompactionLifeCycleTracker tracker,
      CompactionRequest request) {
    ifRunning("postCompact", region -> region.files().announce(store, file));
  }

  final void ifRunning(String hook, Consumer<R> step) {
    R region = sidekey.regionIfRunning();
    if (region != null) {
      sidekey.tolerate(hook, () -> step.accept(region));
    }
  }
}
