package dev.sidekey.coprocessor.write;

import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.entry.Version;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.jspecify.annotations.Nullable;

/** What all of a batch's operations on one row write, as far as any index cares. */
final class RowWrite {
  final byte[] row;
  final List<Version> cells = new ArrayList<>();

  /** The indexes in which an entry can change. */
  final List<LiveIndex> touched = new ArrayList<>(2);

  /** Those of them in which one of the fixed columns is written. */
  final List<LiveIndex> rewritten = new ArrayList<>(2);

  @Nullable Refresh refresh;

  RowWrite(byte[] row) {
    this.row = row;
  }

  /** Takes cells in the order that HBase stores them. Returns whether this one matters. */
  boolean add(Cell cell, boolean guarded, List<LiveIndex> indexes) {
    boolean matters = false;
    for (LiveIndex index : indexes) {
      if (index.followsWrites() && index.isTouchedBy(cell)) {
        matters = true;
        addOnce(touched, index);
        if (!index.familyFields.isEmpty() && index.isColumnTouchedBy(cell)) {
          addOnce(rewritten, index);
        }
      }
    }
    if (matters) {
      cells.add(Version.pending(cell, cells.size(), guarded));
    }
    return matters;
  }

  /** Returns whether any of its instances is still maintained. */
  boolean add(Refresh request, List<LiveIndex> indexes) {
    refresh = request;
    for (LiveIndex index : indexes) {
      if (request.suspects.containsKey(index.id)) {
        addOnce(touched, index);
        addOnce(rewritten, index);
      }
    }
    return !touched.isEmpty();
  }

  private static void addOnce(List<LiveIndex> indexes, LiveIndex index) {
    if (!indexes.contains(index)) {
      indexes.add(index);
    }
  }
}
