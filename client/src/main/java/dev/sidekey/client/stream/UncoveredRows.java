package dev.sidekey.client.stream;

import java.io.IOException;

/** Says that the index cannot be relied on for some rows. The query scans them, and goes on. */
public final class UncoveredRows extends IOException {
  private static final long serialVersionUID = 1;

  public final transient KeyRanges rows;

  public UncoveredRows(KeyRanges rows) {
    super("The index does not cover some rows");
    this.rows = rows;
  }
}
