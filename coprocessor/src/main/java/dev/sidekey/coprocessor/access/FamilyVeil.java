package dev.sidekey.coprocessor.access;

import dev.sidekey.coprocessor.adapter.RegionObservers;
import dev.sidekey.coprocessor.hidden.HiddenFamily;
import dev.sidekey.coprocessor.work.Trouble;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.wal.WALEdit;

/**
 * Takes the hidden family out of whole-row operations before grants are checked. HBase spells out
 * "all families" ahead of every hook, so AccessController would ask for a grant on that one too,
 * and at the default priority it runs before Sidekey's observer.
 *
 * <p>HBase would abort the server on anything but an IOException. Such a failure is only logged,
 * because Sidekey's observer takes the same step again, and fails the operation if it must.
 */
public final class FamilyVeil implements RegionCoprocessor, RegionObserver {
  private final Trouble trouble = new Trouble("a region whose grants are checked");

  /** Adds one to a region that is opening, if grants are enforced. It ends with the region. */
  public static void drawOver(RegionCoprocessorEnvironment env) throws IOException {
    if (Guard.isOn(env.getConfiguration())) {
      RegionObservers.addFirst(env, FamilyVeil.class);
    }
  }

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  public void preDelete(
      ObserverContext<RegionCoprocessorEnvironment> c, Delete delete, WALEdit edit)
      throws IOException {
    try {
      HiddenFamily.protectFrom(delete);
    } catch (RuntimeException | Error e) {
      trouble.record("running preDelete", e);
    }
  }

  @Override
  public void preGetOp(ObserverContext<RegionCoprocessorEnvironment> c, Get get, List<Cell> cells) {
    try {
      HiddenFamily.hideFrom(get);
    } catch (RuntimeException | Error e) {
      trouble.record("running preGetOp", e);
    }
  }

  @Override
  public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> c, Scan scan) {
    try {
      HiddenFamily.hideFrom(scan);
    } catch (RuntimeException | Error e) {
      trouble.record("running preScannerOpen", e);
    }
  }
}
