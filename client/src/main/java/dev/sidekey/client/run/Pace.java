package dev.sidekey.client.run;

/** How many candidates to check at once: enough for the rows still wanted, at the rate so far. */
final class Pace {
  /** Until rows have been seen, they may be huge. */
  private static final int FIRST = 128;

  private static final int MOST = 2_048;
  private static final long MOST_BYTES = 8 << 20;

  private final long wanted;
  private long tried;
  private long kept;
  private long room = FIRST;

  Pace(long wanted) {
    this.wanted = wanted;
  }

  int next() {
    // A reader that goes past what it wanted gets ever larger batches.
    long needed = Math.max(1, Math.min(MOST, Math.abs(wanted - kept)));
    return (int) Math.min(room, needed * (tried + 1) / (kept + 1));
  }

  void record(int candidates, int matches, int fetched, long fetchedBytes) {
    tried += candidates;
    kept += matches;
    if (fetchedBytes > 0) {
      room = Math.max(1, Math.min(Math.min(MOST, 8 * room), MOST_BYTES * fetched / fetchedBytes));
    }
  }
}
