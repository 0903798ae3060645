package dev.sidekey.coprocessor.write;

import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.entry.Entry;
import dev.sidekey.entry.RowEntries;
import dev.sidekey.format.Format;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** What one batch changes in one index: the difference between its rows' old and new entries. */
final class IndexChanges {
  final LiveIndex index;

  /** New or changed. Each expires no sooner than what it replaces, in case the write then fails. */
  final List<Entry> added = new ArrayList<>();

  final List<Entry> removed = new ArrayList<>();

  /** Those of the removed that readers may believe until then. */
  final List<Entry> believed = new ArrayList<>();

  private int addedWeighed;
  private int removedWeighed;

  IndexChanges(LiveIndex index) {
    this.index = index;
  }

  void addDifference(RowEntries before, RowEntries after) throws IOException {
    index.countUndecodable(after, before);
    if (after.overflowed()) {
      addAll(after);
    } else {
      for (Entry entry : after.all()) {
        Entry old = before.get(entry.key());
        if (old == null) {
          added.add(entry);
        } else if (!Arrays.equals(old.value(), entry.value())) {
          added.add(new Entry(entry.key(), entry.value(), Math.max(old.expiry(), entry.expiry())));
        }
      }
    }
    // An always-recheck entry stays: the row may have other entries that nobody can list any more.
    // A row that grew wide a cell at a time gets it only now.
    if (before.overflowed() && !after.overflowed()) {
      addAll(before);
    } else if (!before.overflowed()) {
      for (Entry old : before.all()) {
        if (after.get(old.key()) == null) {
          remove(old, true);
        }
      }
    }
  }

  void addRefresh(RowEntries entries, Set<byte[]> suspects, boolean everything) throws IOException {
    boolean all = everything || entries.overflowed();
    if (all) {
      index.countUndecodable(entries, null);
      addAll(entries);
    }
    for (byte[] key : suspects) {
      Entry entry = entries.get(key);
      if (entry == null && index.entries.keys().recheckRange().contains(key)) {
        // The row was past the limit before a bulk load, so its old entries cannot be listed.
        index.shared.requireRecheckKnown();
        added.add(Entry.plain(key, Format.NEVER));
      } else if (entry == null) {
        // What a reader reports is unconfirmed already, and often gone: it must not be put back.
        remove(Entry.plain(key, Format.NEVER), everything);
        // With everything, they are the old entries of a bulk-loaded row, which nobody has met.
        index.shared.metrics.surplusEntriesMet.add(everything ? 0 : 1);
      } else if (!all && index.index.isCovering()) {
        added.add(entry);
      }
    }
  }

  /** Must come before any of the changes can be seen, in the index or in the table. */
  void announce() {
    Set<byte[]> watched = index.untouchedKeys;
    if (watched != null) {
      added.forEach(entry -> watched.remove(entry.key()));
      removed.forEach(entry -> watched.remove(entry.key()));
    }
  }

  /** The memory taken by the changes that were added since the last call. */
  long weighLatest() {
    long weight = 0;
    for (; addedWeighed < added.size(); addedWeighed++) {
      weight += added.get(addedWeighed).weight();
    }
    for (; removedWeighed < removed.size(); removedWeighed++) {
      weight += removed.get(removedWeighed).weight();
    }
    return weight;
  }

  private void remove(Entry entry, boolean mayBeConfirmed) {
    removed.add(entry);
    if (mayBeConfirmed && index.index.isCovering()) {
      believed.add(entry);
    }
  }

  private void addAll(RowEntries entries) throws IOException {
    if (entries.overflowed()) {
      index.shared.requireRecheckKnown();
    }
    added.addAll(entries.all());
  }
}
