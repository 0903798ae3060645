package dev.sidekey.coprocessor.verify;

import dev.sidekey.coprocessor.adapter.ServerClock;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.entry.Entry;
import dev.sidekey.format.proto.Difference.Kind;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.jspecify.annotations.Nullable;

/** What it means for queries that a stored entry is not what its row calls for. */
final class Judge {
  private final LiveIndex index;
  private final long latestTimestamp;
  private final long now = ServerClock.now();

  /** To be made after both sides were read, so that nothing read is later than its clocks. */
  Judge(Subject subject) {
    index = subject.index;
    latestTimestamp = subject.store.latestTimestamp();
  }

  /** Of a key that its row has. Null if nothing is wrong. */
  @Nullable Kind ofWanted(Entry wanted, @Nullable StoredEntry stored, long floor) {
    if (stored == null || isIgnored(stored, floor)) {
      return wanted.expiry() > now ? Kind.MISSING : null;
    }
    // A compaction drops a local entry by the expiry in its value.
    if (index.isLocal() && stored.expiry() < wanted.expiry() && wanted.expiry() > now) {
      return Kind.STALE;
    }
    // One that outranks the region's stamps would stay believed through the row's next write.
    boolean right = stored.timestamp <= latestTimestamp && holdsSameCells(wanted, stored);
    return right || !isBelieved(stored, floor) ? null : Kind.STALE;
  }

  /** Of a key that its row lacks. Null if nothing is wrong. */
  @Nullable Kind ofUnwanted(@Nullable StoredEntry stored, long floor) {
    if (stored == null || isIgnored(stored, floor)) {
      return null;
    }
    if (stored.timestamp > latestTimestamp || isBelieved(stored, floor)) {
      return Kind.SURPLUS;
    }
    return stored.expiry() > now ? Kind.LEFTOVER : null;
  }

  /** Below the floor, readers pass over a local entry, and check a global one against its row. */
  boolean isIgnored(StoredEntry stored, long floor) {
    return index.isLocal() && stored.epoch < floor;
  }

  private boolean isBelieved(StoredEntry stored, long floor) {
    try {
      return index.index.isCovering()
          && stored.confirmed
          && stored.epoch >= floor
          && cells(stored.key, stored.value, now) != null;
    } catch (IOException | RuntimeException garbled) {
      // A reader would try, and fail.
      return true;
    }
  }

  private boolean holdsSameCells(Entry wanted, StoredEntry stored) {
    if (Arrays.equals(wanted.value(), stored.value)) {
      return true;
    }
    try {
      Cell[] right = cells(wanted.key(), wanted.value(), 0);
      Cell[] held = cells(stored.key, stored.value, 0);
      if (right == null || held == null || right.length != held.length) {
        return false;
      }
      for (int i = 0; i < right.length; i++) {
        if (!CellUtil.equals(right[i], held[i]) || !CellUtil.matchingValue(right[i], held[i])) {
          return false;
        }
      }
      return true;
    } catch (IOException | RuntimeException garbled) {
      return false;
    }
  }

  private Cell @Nullable [] cells(byte[] key, byte[] value, long time) throws IOException {
    return index.entries.values().cells(index.entries.keys().parse(key), value, time);
  }
}
