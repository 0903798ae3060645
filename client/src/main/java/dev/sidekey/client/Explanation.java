package dev.sidekey.client;

/** How a query is answered, and what that had cost when this was taken. Immutable. */
public final class Explanation {
  private final String plan;
  private final long entriesRead;
  private final long rowsFetched;
  private final long calls;

  Explanation(String plan, long entriesRead, long rowsFetched, long calls) {
    this.plan = plan;
    this.entriesRead = entriesRead;
    this.rowsFetched = rowsFetched;
    this.calls = calls;
  }

  /** In words, a sentence a line. They are for people, and may change between releases. */
  public String plan() {
    return plan;
  }

  /** Index entries read. Under grants or labels, only those that the user may see count. */
  public long entriesRead() {
    return entriesRead;
  }

  /** Rows read from the table, by Get or by scan. */
  public long rowsFetched() {
    return rowsFetched;
  }

  /** Calls to region servers, without HBase's own retries. */
  public long calls() {
    return calls;
  }

  @Override
  public String toString() {
    return plan
        + "\n"
        + ("Entries read: " + entriesRead + ". ")
        + ("Rows fetched: " + rowsFetched + ". Calls: " + calls + ".");
  }
}
