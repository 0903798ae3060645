package dev.sidekey.client.run;

import dev.sidekey.client.region.Store;
import dev.sidekey.field.RowValues;

/** A row that matches, and its place in the result. */
public final class Found {
  public final RowValues row;

  /** Of an {@link Order}; or, where any order will do, a phase and a position within it. */
  final byte[][] rank;

  Found(RowValues row, byte[][] rank) {
    this.row = row;
    this.rank = rank;
  }

  long weight() {
    long bytes = 128 + Store.weight(row.cells());
    for (byte[] value : rank) {
      bytes += value == null ? 0 : 24 + value.length;
    }
    return bytes;
  }
}
