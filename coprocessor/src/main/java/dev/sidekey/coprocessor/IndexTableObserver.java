package dev.sidekey.coprocessor;

import dev.sidekey.coprocessor.region.IndexTableRegion;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.util.Pair;

/** The coprocessor that Sidekey sets on its index tables. */
public final class IndexTableObserver extends TenureObserver<IndexTableRegion> {
  public IndexTableObserver() {
    super(IndexTableRegion::open);
  }

  @Override
  public void preGetOp(ObserverContext<RegionCoprocessorEnvironment> c, Get get, List<Cell> result)
      throws IOException {
    sidekey.fail("preGetOp", () -> sidekey.region().requireIntact());
  }

  @Override
  public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> c, Scan scan)
      throws IOException {
    sidekey.fail("preScannerOpen", () -> sidekey.region().requireIntact());
  }

  @Override
  public void preBatchMutate(
      ObserverContext<RegionCoprocessorEnvironment> c, MiniBatchOperationInProgress<Mutation> batch)
      throws IOException {
    sidekey.fail("preBatchMutate", () -> sidekey.region().requireAdmitted());
  }

  @Override
  public void preBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> c, List<Pair<byte[], String>> files)
      throws IOException {
    sidekey.fail("preBulkLoadHFile", () -> sidekey.region().requireAdmitted());
  }
}
