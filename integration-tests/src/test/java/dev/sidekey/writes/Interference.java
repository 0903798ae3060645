package dev.sidekey.writes;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.wal.WALEdit;

/** Fails or holds marked writes. It runs after Sidekey, so their new entries are already sent. */
public final class Interference implements RegionCoprocessor, RegionObserver {
  enum Mark {
    FAIL,
    HOLD_BEFORE_LOGGING,
    HOLD_BEFORE_VISIBLE;

    Put on(Put put) {
      return put.setAttribute(name(), new byte[1]);
    }

    private boolean isOn(MiniBatchOperationInProgress<Mutation> batch) {
      return batch.getOperation(0).getAttribute(name()) != null;
    }
  }

  /** Gains a permit when a write is held. */
  static final Semaphore HELD = new Semaphore(0);

  /** A permit lets a held write go on. */
  static final Semaphore GO_ON = new Semaphore(0);

  /** Gains a permit when a server starts to mend a row. */
  static final Semaphore MENDING = new Semaphore(0);

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  public void prePut(ObserverContext<RegionCoprocessorEnvironment> c, Put put, WALEdit edit) {
    // Clients cannot send a put of no cells.
    if (put.isEmpty()) {
      MENDING.release();
    }
  }

  @Override
  public void preBatchMutate(
      ObserverContext<RegionCoprocessorEnvironment> c, MiniBatchOperationInProgress<Mutation> batch)
      throws IOException {
    if (Mark.FAIL.isOn(batch)) {
      throw new DoNotRetryIOException("failed on purpose");
    }
    holdIf(Mark.HOLD_BEFORE_LOGGING.isOn(batch));
  }

  @Override
  public void postBatchMutate(
      ObserverContext<RegionCoprocessorEnvironment> c,
      MiniBatchOperationInProgress<Mutation> batch) {
    holdIf(Mark.HOLD_BEFORE_VISIBLE.isOn(batch));
  }

  private static void holdIf(boolean marked) {
    if (marked) {
      HELD.release();
      GO_ON.acquireUninterruptibly();
    }
  }
}
