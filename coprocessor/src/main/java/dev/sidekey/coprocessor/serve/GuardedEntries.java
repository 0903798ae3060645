package dev.sidekey.coprocessor.serve;

import dev.sidekey.coprocessor.access.Caller;
import dev.sidekey.coprocessor.access.IndexAccess;
import dev.sidekey.coprocessor.adapter.CurrentCall;
import dev.sidekey.coprocessor.ledger.Spans;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.ParsedKey;
import dev.sidekey.format.Wire;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Fills one page of entries where grants or labels are enforced. */
final class GuardedEntries {
  /**
   * Work on entries that the caller cannot see is bounded by time, not by number. With a fixed
   * number, moving a range's end until the bound is reached would find a hidden key exactly.
   */
  private static final long CALL_MILLIS = 5_000;

  /** What each region is allowed once its call has run out of time. */
  private static final long LEAST_MILLIS = 50;

  private static final byte[] NO_CELLS = {};

  private final long startedAt = System.nanoTime();
  private final long allowedMillis = Math.max(LEAST_MILLIS, CALL_MILLIS - CurrentCall.ageMillis());
  private final LiveIndexes live;
  private final LiveIndex index;
  private final IndexAccess access;
  private final EntryPage page;
  private byte @Nullable [] lastShown;
  private boolean stopped;

  GuardedEntries(LiveIndexes live, LiveIndex index, Caller caller, EntryPage page)
      throws IOException {
    this.live = live;
    this.index = index;
    this.page = page;
    access = new IndexAccess(caller, index.entries);
  }

  /** Returns the rows that the page speaks for: all, unless it depends on this region's. */
  ByteRange fill(ByteRange asked, GlobalEntries global) throws IOException {
    boolean complete = access.seesNoKey() || access.isComplete();
    boolean checksRows = complete && !access.seesAllKeys() && !access.seesNoKey();
    ByteRange answered = index.isLocal() || checksRows ? live.rows : ByteRange.ALL;
    ByteRange rows = asked.intersect(answered);
    if (!rows.isEmpty() && !access.seesNoKey() && !(complete && read(rows, global))) {
      page.reply.addUncovered(Spans.of(rows, false, 0));
    }
    return answered;
  }

  /** False if it added nothing, and the client has to scan the rows. */
  private boolean read(ByteRange rows, GlobalEntries global) throws IOException {
    boolean withCells = access.seesAllCoveredCells();
    GlobalEntries.Visitor visitor =
        access.seesAllKeys()
            ? (key, entry, value, confirmed) ->
                page.visit(key, entry, withCells ? value : NO_CELLS, confirmed)
            : (key, entry, value, confirmed) -> showIfSeen(key, entry);
    if (index.isLocal()) {
      // All or nothing, because a build stops at the key of a row.
      LocalEntries entries = new LocalEntries(live, index, live.rows);
      if (!entries.uncovered().isEmpty()) {
        return false;
      }
      entries.read(
          page.ranges,
          (key, entry, value) ->
              visitor.visit(
                  key, entry != null && rows.contains(entry.row()) ? entry : null, value, 0));
    } else {
      global.read(index, page.ranges, rows, page.limit, visitor);
    }
    if (stopped && lastShown != null) {
      // Not the next key, which may be a hidden one.
      page.reply.setResume(Wire.of(ByteRange.after(lastShown)));
    }
    return !stopped || lastShown != null;
  }

  private boolean showIfSeen(byte[] key, @Nullable ParsedKey entry) throws IOException {
    if (entry != null && access.sees(key, entry)) {
      page.add(key, NO_CELLS, 0);
      lastShown = key;
    }
    stopped = page.isFull() || Futures.millisSince(startedAt) > allowedMillis;
    return !stopped;
  }
}
