package dev.sidekey.coprocessor.build;

import dev.sidekey.coprocessor.hidden.Anchor;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.entry.Entry;
import dev.sidekey.entry.RowEntries;
import dev.sidekey.entry.RowHistory;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.IndexMutations;
import dev.sidekey.format.Stamps;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.util.Bytes;

/** The entries that a build has read from some rows for one index, and how they are stored. */
final class Chunk {
  final LiveIndex index;
  private final Anchor anchor;
  private final long stamp;
  private final List<Entry> entries = new ArrayList<>();
  private final List<RowEntries> withUndecodable = new ArrayList<>();
  private int rows;
  private boolean overflowed;

  Chunk(LiveIndex index, Anchor anchor, long stamp) {
    this.index = index;
    this.anchor = anchor;
    this.stamp = stamp;
  }

  /** Returns how many bytes the chunk has grown by. */
  long add(RowHistory row) {
    RowEntries ofRow = index.entries.of(row);
    rows++;
    overflowed |= ofRow.overflowed();
    if (!ofRow.undecodable().isEmpty()) {
      withUndecodable.add(ofRow);
    }
    long bytes = 0;
    for (Entry entry : ofRow.all()) {
      entries.add(entry);
      bytes += entry.weight();
    }
    return bytes;
  }

  void write() throws IOException {
    if (overflowed) {
      index.shared.requireRecheckKnown();
    }
    if (!entries.isEmpty()) {
      entries.sort(Comparator.comparing(Entry::key, Bytes.BYTES_COMPARATOR));
      if (index.isLocal()) {
        writeLocal();
      } else {
        writeGlobal();
      }
    }
    index.rowsBuilt.addAndGet(rows);
    index.shared.metrics.rowsBuilt.add(rows);
    withUndecodable.forEach(row -> index.countUndecodable(row, null));
  }

  private void writeLocal() throws IOException {
    long timestamp = AnchorLayout.entryTimestamp(Stamps.epochOf(stamp), true);
    List<Cell> cells = new ArrayList<>(entries.size());
    entries.forEach(it -> cells.add(anchor.entry(index.id, it.key(), timestamp, it.value())));
    anchor.write(cells);
    index.builtThrough = anchor.readPoint();
  }

  private void writeGlobal() throws IOException {
    List<Mutation> additions = new ArrayList<>(entries.size());
    List<Mutation> confirmations = new ArrayList<>();
    for (Entry entry : entries) {
      additions.add(IndexMutations.add(entry.key(), entry.value(), entry.expiry(), stamp));
      if (entry.covers()) {
        confirmations.add(IndexMutations.confirm(entry.key(), entry.expiry(), stamp));
      }
    }
    index.shared.table().write(additions);
    if (!confirmations.isEmpty()) {
      // A server that was paused may have lost the region, and read rows that have since changed.
      anchor.mark();
      index.shared.table().write(confirmations);
    }
  }
}
