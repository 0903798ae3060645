package dev.sidekey.client.stream;

import dev.sidekey.client.lease.ReadyIndex;
import dev.sidekey.client.region.RegionCalls;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Calls;
import dev.sidekey.format.ParsedKey;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.EntriesReply;
import dev.sidekey.format.proto.EntriesRequest;
import dev.sidekey.format.proto.Reply;
import dev.sidekey.format.proto.Request;
import dev.sidekey.format.proto.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Entries that the data table's regions hand out. Each range of rows has a cursor of its own, which
 * does not care what region serves it: a split divides it, and a merge or a move changes nothing.
 * One round of calls fills every cursor that runs low.
 *
 * <p>A global index starts with one cursor, because any region can answer for all rows unless it
 * has to check the entries against its own.
 */
final class RegionEntries implements Candidates {
  /** Bounds the size of a round when a long IN list meets many regions. */
  private static final int RANGES_PER_ROUND = 50_000;

  private static final int LEAST_RANGES = 16;

  private static final class Cursor {
    final Page page;
    ByteRange rows;

    /** A row of the region to ask. */
    byte[] via;

    byte[] head = {};
    List<ByteRange> asked = Collections.emptyList();

    Cursor(ByteRange rows, byte[] from) {
      this.rows = rows;
      via = rows.start();
      page = new Page(from);
    }
  }

  private final Reading reading;
  private final Lane lane;
  private final ByteRange rows;
  private final PageSize sizes;

  /** The cursors that have a candidate, by its position. */
  private final PriorityQueue<Cursor> ready =
      new PriorityQueue<>((a, b) -> Bytes.compareTo(a.head, b.head));

  private boolean started;

  RegionEntries(Reading reading, Lane lane, ByteRange rows, PageSize sizes) {
    this.reading = reading;
    this.lane = lane;
    this.rows = rows;
    this.sizes = sizes;
  }

  @Override
  public @Nullable Candidate seek(byte[] target) throws IOException {
    List<Cursor> behind = new ArrayList<>(1);
    if (!started) {
      started = true;
      if (lane.index.isLocal() || rows.isEmpty()) {
        addCursors(rows, new byte[0], behind);
      } else {
        behind.add(new Cursor(rows, new byte[0]));
        behind.get(0).via = reading.anyRegion(rows);
      }
    }
    while (!ready.isEmpty() && Bytes.compareTo(ready.element().head, target) < 0) {
      behind.add(ready.remove());
    }
    behind.removeIf(cursor -> settle(cursor, target));
    while (!behind.isEmpty()) {
      readRound(behind, lane.leastKey(target));
      behind.removeIf(cursor -> settle(cursor, target));
    }
    return ready.isEmpty() ? null : ready.element().page.skipTo(target);
  }

  /** Moves a cursor to the target. False if it needs a page first. */
  private boolean settle(Cursor cursor, byte[] target) {
    Candidate head = cursor.page.skipTo(target);
    if (head == null) {
      return !cursor.page.hasMore() || lane.isPast(cursor.rows, target);
    }
    cursor.head = head.position;
    return ready.add(cursor);
  }

  /** Reads a page for each empty cursor, and adds to the list the cursors that splits make. */
  private void readRound(List<Cursor> empty, byte[] least) throws IOException {
    List<Cursor> cursors = new ArrayList<>(empty);
    for (Cursor cursor : ready) {
      if (cursor.page.hasMore() && cursor.page.isLow()) {
        cursors.add(cursor);
      }
    }
    int maxRanges =
        Math.min(Calls.MAX_RANGES, Math.max(LEAST_RANGES, RANGES_PER_ROUND / cursors.size()));
    for (Cursor cursor : cursors) {
      cursor.asked = lane.keys.from(cursor.page.from(least), maxRanges);
      if (cursor.asked.isEmpty()) {
        cursor.page.resumeAt(null);
      }
    }
    cursors.removeIf(cursor -> cursor.asked.isEmpty());
    if (cursors.isEmpty()) {
      return;
    }
    PageSize share = sizes.sharedBy(empty.size() + ready.size());
    List<byte[]> starts = new ArrayList<>(cursors.size());
    List<Request> requests = new ArrayList<>(cursors.size());
    for (Cursor cursor : cursors) {
      starts.add(cursor.via);
      requests.add(request(cursor, share));
    }
    List<Reply> replies = reading.store.call(starts, requests);
    List<ByteRange> uncovered = new ArrayList<>(0);
    for (int i = 0; i < cursors.size(); i++) {
      take(cursors.get(i), replies.get(i), empty);
      for (Span span : replies.get(i).getEntries().getUncoveredList()) {
        uncovered.add(ReadyIndex.rows(span));
      }
    }
    KeyRanges unexpected = KeyRanges.of(uncovered).minus(reading.ignored());
    if (!unexpected.isEmpty()) {
      throw new UncoveredRows(unexpected);
    }
  }

  private void addCursors(ByteRange range, byte[] from, List<Cursor> cursors) throws IOException {
    reading.store.regions(range).forEach(region -> cursors.add(new Cursor(region, from)));
  }

  private Request request(Cursor cursor, PageSize share) {
    EntriesRequest.Builder request =
        EntriesRequest.newBuilder()
            .setInstance(lane.index.id())
            .setRowStart(Wire.of(cursor.rows.start()))
            .setRowEnd(Wire.of(cursor.rows.end()))
            .setLimit(cursor.page.nextSize(share))
            .setMaxBytes((int) share.bytes());
    for (ByteRange range : cursor.asked) {
      request.addRanges(
          EntriesRequest.KeyRange.newBuilder()
              .setFrom(Wire.of(range.start()))
              .setTo(Wire.of(range.end()))
              .build());
    }
    return Request.newBuilder().setEntries(request.build()).build();
  }

  private void take(Cursor cursor, Reply reply, List<Cursor> empty) throws IOException {
    if (!reply.hasEntries()) {
      throw new IOException("A region of " + reading.store.name() + " returned no page of entries");
    }
    ByteRange answered = RegionCalls.range(reply);
    byte[] from = cursor.asked.get(0).start();
    if (Bytes.compareTo(cursor.rows.start(), answered.start()) < 0) {
      addCursors(new ByteRange(cursor.rows.start(), answered.start()), from, empty);
    }
    if (answered.end().length > 0 && !cursor.rows.endsBy(answered.end())) {
      addCursors(new ByteRange(answered.end(), cursor.rows.end()), from, empty);
    }
    cursor.rows = cursor.rows.intersect(answered);
    EntriesReply page = reply.getEntries();
    reading.countEntries(page.getEntriesCount());
    for (EntriesReply.Entry entry : page.getEntriesList()) {
      byte[] key = entry.getKey().toByteArray();
      ParsedKey parsed = lane.index.keys().parse(key);
      boolean confirmed = lane.index.believes(parsed.row(), entry.getConfirmed());
      cursor.page.add(lane.candidate(key, parsed, entry.getValue().toByteArray(), confirmed));
    }
    byte[] end = cursor.asked.get(cursor.asked.size() - 1).end();
    if (page.hasResume()) {
      cursor.page.resumeAt(page.getResume().toByteArray());
    } else {
      cursor.page.resumeAt(end.length == 0 || lane.keys.from(end, 1).isEmpty() ? null : end);
    }
    cursor.asked = Collections.emptyList();
  }
}
