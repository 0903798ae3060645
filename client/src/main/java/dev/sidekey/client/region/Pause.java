package dev.sidekey.client.region;

import java.io.InterruptedIOException;

/** The wait between two looks at the servers. */
public final class Pause {
  private Pause() {}

  /** If the thread is interrupted it stays so, and the exception says what it was waiting for. */
  public static void sleep(long millis, String awaited) throws InterruptedIOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for " + awaited);
    }
  }
}
