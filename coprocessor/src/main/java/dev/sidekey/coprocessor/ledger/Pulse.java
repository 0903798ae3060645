package dev.sidekey.coprocessor.ledger;

import dev.sidekey.coprocessor.work.Futures;
import org.jspecify.annotations.Nullable;

/** Whether the ledger answers one server at all, which its tables need not each find out. */
public final class Pulse {
  private volatile long answeredAt = System.nanoTime();
  private volatile @Nullable Long silentAt;

  void answered() {
    answeredAt = System.nanoTime();
    silentAt = null;
  }

  /** A failure counts only if no other call was answered for as long as a call may take. */
  void failed(long deadlineMillis) {
    if (Futures.millisSince(answeredAt) >= deadlineMillis) {
      silentAt = System.nanoTime();
    }
  }

  boolean wasSilentWithin(long millis) {
    Long since = silentAt;
    return since != null && Futures.millisSince(since) < millis;
  }
}
