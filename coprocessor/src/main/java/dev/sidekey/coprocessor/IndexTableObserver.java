package dev.sidekey.coprocessor;

import dev.sidekey.coprocessor.access.Guard;
import dev.sidekey.coprocessor.global.Dock;
import dev.sidekey.coprocessor.global.Receipt;
import dev.sidekey.coprocessor.region.IndexTableRegion;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.util.Pair;
import org.jspecify.annotations.Nullable;

/** The coprocessor that Sidekey sets on its index tables. */
public final class IndexTableObserver extends TenureObserver<IndexTableRegion> {
  public IndexTableObserver() {
    super(IndexTableRegion::open);
  }

  @Override
  public void preGetOp(ObserverContext<RegionCoprocessorEnvironment> c, Get get, List<Cell> result)
      throws IOException {
    checkCaller(c);
    sidekey.fail("preGetOp", () -> sidekey.region().requireReadable());
  }

  @Override
  public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> c, Scan scan)
      throws IOException {
    checkCaller(c);
    sidekey.fail("preScannerOpen", () -> sidekey.region().requireReadable());
  }

  @Override
  public @Nullable Result preAppend(ObserverContext<RegionCoprocessorEnvironment> c, Append append)
      throws IOException {
    checkCaller(c);
    Optional<Receipt> receipt =
        sidekey.failing(
            "preAppend", () -> new Dock(c.getEnvironment().getOnlineRegions()).receive(append));
    receipt.ifPresent(stored -> c.bypass());
    return receipt.map(stored -> stored.toResult(append.getRow())).orElse(null);
  }

  @Override
  public void preBatchMutate(
      ObserverContext<RegionCoprocessorEnvironment> c, MiniBatchOperationInProgress<Mutation> batch)
      throws IOException {
    checkCaller(c);
    sidekey.fail("preBatchMutate", () -> sidekey.region().requireAdmitted());
  }

  /** Its check is a read that passes no other hook. */
  @Override
  public CheckAndMutateResult preCheckAndMutate(
      ObserverContext<RegionCoprocessorEnvironment> c,
      CheckAndMutate check,
      CheckAndMutateResult result)
      throws IOException {
    checkCaller(c);
    return result;
  }

  @Override
  public void preBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> c, List<Pair<byte[], String>> files)
      throws IOException {
    sidekey.fail("preBulkLoadHFile", () -> sidekey.region().requireAdmitted());
  }

  private void checkCaller(ObserverContext<RegionCoprocessorEnvironment> c) throws IOException {
    sidekey.fail("checkCaller", () -> Guard.closeIndexTable(c.getEnvironment()));
  }
}
