package dev.sidekey.client.stream;

/** How much a stream may read at a time. Streams that are open together share one allowance. */
public final class PageSize {
  private static final int FIRST = 4_096;
  private static final int MOST = 16_384;
  private static final long MOST_BYTES = 8 << 20;
  private static final long LEAST_BYTES = 32 << 10;

  /** A stream that is skipped through wastes the rest of each page. */
  private static final int FIRST_WHEN_SKIPPING = 32;

  private static final int FIRST_IN_ALL_WHEN_SKIPPING = 256;

  private final long wanted;
  private final int allowance;
  private final int ways;

  private PageSize(long wanted, int allowance, int ways) {
    this.wanted = wanted;
    this.allowance = allowance;
    this.ways = ways;
  }

  /** For a reader that wants this many rows, and may then ask whether there is another. */
  public static PageSize wanting(long rows) {
    return new PageSize(Math.min(rows, MOST) + 1, FIRST, 1);
  }

  public PageSize skipping() {
    return new PageSize(FIRST_WHEN_SKIPPING, Math.min(allowance, FIRST_IN_ALL_WHEN_SKIPPING), ways);
  }

  /** The share of one of several streams. */
  public PageSize sharedBy(int streams) {
    return new PageSize(
        wanted, allowance, (int) Math.min(MOST, (long) ways * Math.max(1, streams)));
  }

  int first() {
    return (int) Math.max(2, Math.min(wanted, allowance / ways));
  }

  int most() {
    return Math.max(8, MOST / ways);
  }

  long bytes() {
    return Math.max(LEAST_BYTES, MOST_BYTES / ways);
  }
}
