package dev.sidekey.coprocessor.region;

import dev.sidekey.coprocessor.adapter.CurrentCall;
import dev.sidekey.coprocessor.ledger.LedgerView;
import dev.sidekey.coprocessor.trust.Heir;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.format.Format;
import java.io.IOException;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.jspecify.annotations.Nullable;

/** Whether a region that has just opened may serve clients yet. */
final class Admission {
  private final Heir heir;
  private final Trouble trouble;
  private final boolean guarded;
  private final long openedAt = System.nanoTime();
  private volatile @Nullable LedgerView view;

  Admission(Heir heir, Trouble trouble, boolean guarded) {
    this.heir = heir;
    this.trouble = trouble;
    this.guarded = guarded;
  }

  /** The ledger as the region last acted on it; null while it is not admitted. */
  @Nullable LedgerView view() {
    return view;
  }

  void admit(LedgerView actedOn) {
    view = actedOn;
  }

  /** Turns clients away until the next {@link #admit}. */
  void withdraw() {
    view = null;
  }

  /** A write cannot be indexed before the region knows its indexes. */
  void requireAdmitted() throws IOException {
    if (view == null) {
      // A cause can quote keys, and any user gets this far.
      String cause = guarded && !CurrentCall.isSuperusers() ? "" : trouble.last();
      throw new RegionTooBusyException(
          heir.leaseMillisLeft() > 0
              ? "Sidekey is withdrawing indexes that no longer match this table; try again shortly"
              : "Sidekey has yet to read the table sidekey:ledger for this region"
                  + (cause.isEmpty() ? "" : "; last error: " + cause));
    }
  }

  /**
   * A read could show rows that a leased index contradicts. It never waits long for the ledger,
   * though: if that cannot be read, no lease is renewed either.
   */
  void requireReadable() throws IOException {
    if (view == null
        && (heir.leaseMillisLeft() > 0 || Futures.millisSince(openedAt) <= Format.LEASE_MILLIS)) {
      requireAdmitted();
    }
  }
}
