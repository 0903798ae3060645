package dev.sidekey.client.stream;

import dev.sidekey.client.region.Store;
import java.util.Arrays;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** A row that may match: one that a scan returned, or one that an entry names. */
public final class Candidate {
  public final byte[] position;
  public final byte[] row;

  /** The row's cells, if a scan has read them. */
  public final Cell @Nullable [] cells;

  public final @Nullable StoredEntry entry;

  public Candidate(
      byte[] position, byte[] row, Cell @Nullable [] cells, @Nullable StoredEntry entry) {
    this.position = position;
    this.row = row;
    this.cells = cells;
    this.entry = entry;
  }

  boolean isBefore(byte[] target) {
    return Bytes.compareTo(position, target) < 0;
  }

  public long weight() {
    return 128L
        + position.length
        + (cells == null ? 0 : Store.weight(Arrays.asList(cells)))
        + (entry == null ? 0 : 128L + 2L * entry.key.length + entry.value.length);
  }
}
