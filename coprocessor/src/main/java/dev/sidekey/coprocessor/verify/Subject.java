package dev.sidekey.coprocessor.verify;

import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.rows.Footprint;
import dev.sidekey.coprocessor.rows.RowReader;
import dev.sidekey.coprocessor.work.ClusterAccess;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.entry.RowEntries;
import dev.sidekey.format.ParsedKey;
import dev.sidekey.format.proto.Suspect;
import dev.sidekey.format.proto.VerifyRequest;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableSet;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The index and the region that a step looks at. */
final class Subject {
  /** With {@link Calls#MAX_VERIFY_KEYS}, this bounds a step's memory and the size of its reply. */
  static final int MAX_BYTES = 2 << 20;

  /** A condition that is looked at from time to time. */
  interface Awaited {
    boolean holds() throws IOException;
  }

  final LiveIndexes live;
  final LiveIndex index;
  final ClusterAccess cluster;
  final RowReader reader;
  final EntryStore store;
  private final BooleanSupplier wanted;

  Subject(LiveIndexes live, LiveIndex index, ClusterAccess cluster, BooleanSupplier wanted) {
    this.live = live;
    this.index = index;
    this.cluster = cluster;
    this.wanted = wanted;
    reader = new RowReader(live);
    store = index.isLocal() ? new LocalStore(live, index) : new GlobalStore(this);
  }

  /** The data row that a key names, or null if it is no key of this index. */
  byte @Nullable [] rowOf(byte[] key) {
    try {
      ParsedKey parsed = index.entries.keys().parse(key);
      // Only to see that the rest of the key can be read.
      index.entries.qualifierOf(parsed);
      return parsed.row().length > 0 && parsed.row().length <= Short.MAX_VALUE
          ? parsed.row()
          : null;
    } catch (IllegalArgumentException | IndexOutOfBoundsException garbled) {
      return null;
    }
  }

  Suspects suspectsOf(VerifyRequest request) {
    Suspects suspects = new Suspects();
    for (Suspect suspect : request.getSuspectsList()) {
      byte[] key = suspect.getKey().toByteArray();
      byte[] row = rowOf(key);
      if (row == null || !live.rows.contains(row)) {
        throw new IllegalArgumentException("a key that is not of this region's rows");
      }
      suspects.add(row, key);
    }
    return suspects;
  }

  /** The keys that their rows do not have now. Of a wide row, only their own cells are read. */
  Suspects lacking(Suspects stored) throws IOException {
    Suspects lacking = new Suspects();
    Coverage coverage = new Coverage(live, index);
    for (Map.Entry<byte[], NavigableSet<byte[]>> row : stored.byRow.entrySet()) {
      if (coverage.spanOf(row.getKey()) != null) {
        RowEntries entries = entriesOf(row.getKey(), Footprint.ofKeys(index, row.getValue()));
        for (byte[] key : row.getValue()) {
          if (entries.get(key) == null) {
            lacking.add(row.getKey(), key);
          }
        }
      }
    }
    return lacking;
  }

  Footprint wholeRow() {
    return new Footprint(Collections.singletonList(index));
  }

  RowEntries entriesOf(byte[] row, Footprint footprint) throws IOException {
    return index.entries.of(
        reader.history(row, reader.readLocked(row, footprint, Collections.emptyList())));
  }

  /** Returns whether the condition came to hold in time. */
  boolean await(long millis, Awaited condition) throws IOException {
    long start = System.nanoTime();
    while (!condition.holds()) {
      requireAlive();
      long waited = Futures.millisSince(start);
      if (waited > millis) {
        return false;
      }
      Futures.sleep(Math.min(500, 2 + waited / 4));
    }
    return true;
  }

  void requireAlive() throws IOException {
    if (!live.region.isAvailable() || !live.all().contains(index)) {
      throw new IOException("the region has closed, or no longer maintains the index");
    }
    if (!wanted.getAsBoolean()) {
      throw new IOException("the client stopped asking");
    }
  }
}
