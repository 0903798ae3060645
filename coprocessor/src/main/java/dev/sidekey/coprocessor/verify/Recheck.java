package dev.sidekey.coprocessor.verify;

import dev.sidekey.coprocessor.build.Mender;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.write.Refresh;
import dev.sidekey.entry.Entry;
import dev.sidekey.entry.RowEntries;
import dev.sidekey.format.KeyFormat;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.Difference;
import dev.sidekey.format.proto.Difference.Kind;
import dev.sidekey.format.proto.Span;
import dev.sidekey.format.proto.VerifyReply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Decides which suspects are really wrong, and mends them. It holds up no writer.
 *
 * <ol>
 *   <li>Have writes strike out each suspect key that they change from now on.
 *   <li>Wait until all earlier writes have finished, and their outbox items are delivered.
 *   <li>Read the rows and the entries.
 *   <li>Judge the keys that are not struck out. Nothing was in flight for them, at any time.
 * </ol>
 */
final class Recheck {
  private static final long OUTBOX_MILLIS = TimeUnit.MINUTES.toMillis(10);
  private static final int MAX_READINGS = 5;

  private static final class Wrong {
    final byte[] row;
    final Kind kind;

    Wrong(byte[] row, Kind kind) {
      this.row = row;
      this.kind = kind;
    }
  }

  private final Subject subject;
  private final LiveIndexes live;
  private final LiveIndex index;
  private final VerifyReply.Builder reply;
  private final boolean wanted;
  private final Set<byte[]> oversized = new TreeSet<>(Bytes.BYTES_COMPARATOR);

  /** Each pass judges one sort of key, those that rows want or the others, so none counts twice. */
  Recheck(Subject subject, VerifyReply.Builder reply, boolean wanted) {
    this.subject = subject;
    this.reply = reply;
    this.wanted = wanted;
    live = subject.live;
    index = subject.index;
  }

  void run(Suspects suspects, boolean repair) throws IOException {
    Map<byte[], Wrong> found = compare(suspects);
    Map<byte[], Wrong> left = found;
    if (repair && !left.isEmpty()) {
      left = mend(left);
      if (!left.isEmpty()) {
        subject.store.makeWay(left.keySet());
        left = mend(left);
      }
    }
    report(found, left.keySet());
  }

  /** Returns what is still wrong. */
  private Map<byte[], Wrong> mend(Map<byte[], Wrong> wrongs) throws IOException {
    Suspects suspects = new Suspects();
    wrongs.forEach((key, wrong) -> suspects.add(wrong.row, key));
    List<Refresh> refreshes = new ArrayList<>();
    suspects.byRow.forEach(
        (row, keys) -> {
          Refresh refresh = new Refresh(row, wanted);
          refresh.in(index.id).addAll(keys);
          refreshes.add(refresh);
        });
    Mender.apply(live.region, refreshes);
    return compare(suspects);
  }

  /** By key. */
  private Map<byte[], Wrong> compare(Suspects suspects) throws IOException {
    if (suspects.isEmpty()) {
      return new TreeMap<>(Bytes.BYTES_COMPARATOR);
    }
    Set<byte[]> untouched = suspects.keys();
    index.untouchedKeys = untouched;
    try {
      for (int reading = 0; reading < MAX_READINGS; reading++) {
        settle();
        Coverage coverage = new Coverage(live, index);
        Map<byte[], Wrong> wrongs = judge(suspects, coverage);
        wrongs.keySet().retainAll(untouched);
        if (coverage.isCurrent()) {
          subject.requireAlive();
          return wrongs;
        }
      }
      throw new IOException("the region's coverage keeps changing");
    } finally {
      index.untouchedKeys = null;
    }
  }

  private void settle() throws IOException {
    live.clock.awaitBefore(live.clock.stamp());
    // A write takes the stamp of its changes later than the one it began with.
    long stamp = live.clock.stamp();
    if (!index.isLocal()) {
      index.shared.courier().deliverNow();
      if (!subject.await(OUTBOX_MILLIS, () -> index.outbox().hasPassed(stamp))) {
        throw new IOException("the outbox is not being delivered. " + index.shared.trouble.last());
      }
    }
  }

  private Map<byte[], Wrong> judge(Suspects suspects, Coverage coverage) throws IOException {
    KeyFormat format = index.entries.keys();
    NavigableSet<byte[]> keys = suspects.keys();
    suspects.byRow.keySet().forEach(row -> keys.add(format.recheckKey(row)));
    Map<byte[], StoredEntry> stored = subject.store.get(keys);
    Map<byte[], Wrong> wrongs = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (Map.Entry<byte[], NavigableSet<byte[]>> suspect : suspects.byRow.entrySet()) {
      byte[] row = suspect.getKey();
      Span span = coverage.spanOf(row);
      if (span == null) {
        reply.setUncovered(true);
        continue;
      }
      RowEntries entries = subject.entriesOf(row, subject.wholeRow());
      Judge judge = new Judge(subject);
      StoredEntry recheck = stored.get(format.recheckKey(row));
      if (recheck != null && !judge.isIgnored(recheck, span.getFloor())) {
        // Readers fetch such a row whatever its other entries say, and so do not need them.
        continue;
      }
      if (entries.overflowed() && index.entries.keyFamily() != null) {
        // A row that grew cell by cell has all its entries, and needs no always-recheck entry.
        oversized.add(row);
        continue;
      }
      for (byte[] key : suspect.getValue()) {
        Kind kind = kindOf(judge, entries.get(key), stored.get(key), span.getFloor());
        if (kind != null) {
          wrongs.put(key, new Wrong(row, kind));
        }
      }
    }
    return wrongs;
  }

  private @Nullable Kind kindOf(
      Judge judge, @Nullable Entry entry, @Nullable StoredEntry stored, long floor) {
    if (entry == null) {
      return wanted ? null : judge.ofUnwanted(stored, floor);
    }
    return wanted ? judge.ofWanted(entry, stored, floor) : null;
  }

  private void report(Map<byte[], Wrong> found, Set<byte[]> left) {
    Map<byte[], Map<Kind, Difference.Builder>> byRow = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    found.forEach(
        (key, wrong) -> {
          Difference.Builder difference =
              byRow
                  .computeIfAbsent(wrong.row, row -> new EnumMap<>(Kind.class))
                  .computeIfAbsent(wrong.kind, kind -> Difference.newBuilder().setKind(kind));
          difference
              .setRow(Wire.of(wrong.row))
              .setEntries(difference.getEntries() + 1)
              .setMended(difference.getMended() + (left.contains(key) ? 0 : 1));
        });
    byRow.values().forEach(kinds -> kinds.values().forEach(reply::addDifferences));
    reply.setOversizedRows(wanted ? oversized.size() : 0);
  }
}
