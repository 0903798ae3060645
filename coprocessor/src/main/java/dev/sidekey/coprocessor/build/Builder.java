package dev.sidekey.coprocessor.build;

import dev.sidekey.coprocessor.ledger.Spans;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.rows.Footprint;
import dev.sidekey.coprocessor.rows.RowReader;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.coprocessor.work.Job;
import dev.sidekey.entry.RowHistory;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.proto.Claim;
import dev.sidekey.format.proto.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Covers a region's uncovered spans, a chunk of rows at a time, beside live writes and with no
 * locks.
 *
 * <p>A chunk takes a stamp and waits for the writes that began before it. Whatever it then reads of
 * a row is either still true, or is changed by a write whose higher stamp outranks the chunk's.
 */
public final class Builder {
  private static final int ROWS_PER_CHUNK = 8_000;
  private static final long BYTES_PER_CHUNK = 8 << 20;

  /** Progress is recorded this often, and other regions get their turn. */
  private static final long SLICE_MILLIS = 5_000;

  private static final long RETRY_MILLIS = 1_000;

  private final LiveIndexes live;
  private final RowReader reader;
  private final Throttle throttle;
  private final long rowsPerSecond;

  /** How far instances are built beyond what the ledger has been told. */
  private final Map<LiveIndex, List<Span>> progress = new HashMap<>();

  private final Map<LiveIndex, Long> failedAt = new HashMap<>();
  private long recordedAt = System.nanoTime();

  /** A rate of 0 is no limit. */
  public Builder(LiveIndexes live, Throttle throttle, long rowsPerSecond) {
    this.live = live;
    this.throttle = throttle;
    this.rowsPerSecond = rowsPerSecond;
    reader = new RowReader(live);
  }

  /** One run of the job. */
  public long run() throws IOException {
    progress.keySet().retainAll(live.all());
    failedAt.keySet().retainAll(live.all());
    failedAt.values().removeIf(time -> Futures.millisSince(time) >= RETRY_MILLIS);
    List<LiveIndex> online = OfflineClaims.advance(live);
    long start = System.nanoTime();
    long pause = 0;
    while (pause == 0 && Futures.millisSince(start) < SLICE_MILLIS) {
      List<LiveIndex> indexes = new ArrayList<>();
      online.retainAll(live.all());
      ByteRange range = nextRange(online, indexes);
      if (range == null) {
        record();
        return failedAt.isEmpty() ? Job.IDLE : RETRY_MILLIS;
      }
      pause = throttle.millisToWait();
      if (pause == 0) {
        buildChunk(range, indexes);
      }
    }
    if (Futures.millisSince(recordedAt) >= SLICE_MILLIS) {
      record();
    }
    return pause;
  }

  /** An uncovered range, and every instance that can be built from one reading of it. */
  private @Nullable ByteRange nextRange(List<LiveIndex> candidates, List<LiveIndex> indexes) {
    ByteRange range = null;
    for (LiveIndex index : candidates) {
      Span span = failedAt.containsKey(index) ? null : Spans.firstUncovered(spansOf(index));
      if (span != null
          && (range == null || Arrays.equals(range.start(), span.getStart().toByteArray()))) {
        range = range == null ? Spans.rows(span) : range.intersect(Spans.rows(span));
        indexes.add(index);
      }
    }
    return range;
  }

  private void buildChunk(ByteRange range, List<LiveIndex> indexes) throws IOException {
    // Until the stamp is finished the outbox stands still, so no removal can overtake the chunk.
    long stamp = live.clock.begin();
    try {
      live.clock.awaitBefore(stamp);
      List<Chunk> chunks = new ArrayList<>();
      indexes.forEach(index -> chunks.add(new Chunk(index, live.anchor, stamp)));
      long loads = live.rewrites.loads();
      ByteRange done = read(range, new Footprint(indexes), chunks);
      if (live.rewrites.loads() != loads) {
        // Since then, rows were read without their hidden versions.
        return;
      }
      for (Chunk chunk : chunks) {
        try {
          chunk.write();
          progress.put(chunk.index, Spans.cover(spansOf(chunk.index), done));
        } catch (IOException e) {
          if (!live.region.isAvailable()) {
            throw e;
          }
          chunk.index.shared.trouble.record("building index " + chunk.index.index.name(), e);
          failedAt.put(chunk.index, System.nanoTime());
        }
      }
    } finally {
      live.clock.finish(stamp);
    }
  }

  /** Fills the chunks from the start of a range, and returns the part of it that they hold. */
  private ByteRange read(ByteRange range, Footprint footprint, List<Chunk> chunks)
      throws IOException {
    long maxRows =
        rowsPerSecond == 0 ? ROWS_PER_CHUNK : Math.min(ROWS_PER_CHUNK, rowsPerSecond / 4 + 1);
    int count = 0;
    try (RowReader.Rows rows = reader.scan(range, footprint)) {
      long bytes = 0;
      for (RowHistory row = rows.next(); row != null; row = rows.next()) {
        if (count > 0 && (count >= maxRows || bytes + rows.bytes() > BYTES_PER_CHUNK)) {
          return new ByteRange(range.start(), row.row());
        }
        count++;
        for (Chunk chunk : chunks) {
          bytes += chunk.add(row);
        }
      }
      return range;
    } finally {
      throttle.spend(count, rowsPerSecond);
    }
  }

  private List<Span> spansOf(LiveIndex index) {
    return progress.getOrDefault(index, live.spans(index.id));
  }

  private void record() throws IOException {
    if (!progress.isEmpty()) {
      live.tenure.update(
          tenure -> {
            for (int i = 0; i < tenure.getClaimsCount(); i++) {
              Claim claim = tenure.getClaims(i);
              LiveIndex index = live.find(claim.getInstance());
              List<Span> spans = progress.get(index);
              if (spans != null && index != null && index.epoch == tenure.getEpoch()) {
                tenure.setClaims(i, claim.toBuilder().clearSpans().addAllSpans(spans));
              }
            }
            live.addCounts(tenure);
          });
      progress.clear();
    }
    recordedAt = System.nanoTime();
  }
}
