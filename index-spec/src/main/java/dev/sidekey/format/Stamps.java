package dev.sidekey.format;

/**
 * The logical time that orders a row's index changes: an epoch, which rises each time a region
 * takes over the row, above a counter. Wall clocks and users' timestamps order nothing.
 */
public final class Stamps {
  /** The stamp of an offline build's entries. Epochs start at 1, so it loses to any region's. */
  public static final long OFFLINE = 1;

  private static final int COUNTER_BITS = 39;

  private Stamps() {}

  public static long first(long epoch) {
    return epoch << COUNTER_BITS;
  }

  public static long epochOf(long stamp) {
    return stamp >>> COUNTER_BITS;
  }
}
