package dev.sidekey.format;

import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.DoNotRetryIOException;

/** What every server and client must agree on, beyond the layouts. */
public final class Format {
  public static final int VERSION = 1;

  public static final String OBSERVER_CLASS = "dev.sidekey.coprocessor.IndexObserver";

  /** The coprocessor argument that names the spec file. */
  public static final String SPEC_ARGUMENT = "spec";

  /** How long a query may rely on one reading of the ledger. */
  public static final long LEASE_MILLIS = 4_000;

  /**
   * How far apart clocks may be. An entry outlives its cells by this much, and stops answering on
   * its own this much before they expire.
   */
  public static final long CLOCK_SKEW_MILLIS = TimeUnit.MINUTES.toMillis(15);

  /** The expiry of what does not expire. */
  public static final long NEVER = Long.MAX_VALUE;

  private Format() {}

  /** Refuses a message from a newer release, rather than guess at it. */
  public static void check(int version, String what) throws DoNotRetryIOException {
    if (version > VERSION) {
      throw new DoNotRetryIOException(
          what
              + " has Sidekey format "
              + version
              + ", and this jar knows only "
              + VERSION
              + "; upgrade it");
    }
  }
}
