package dev.sidekey.client.stream;

import dev.sidekey.client.lease.ReadyIndex;
import dev.sidekey.format.ParsedKey;

/** An entry as it was read. */
public final class StoredEntry {
  public final ReadyIndex index;
  public final byte[] key;
  public final ParsedKey parsed;
  public final byte[] value;

  /** Whether covered cells in the value may be believed. */
  public final boolean confirmed;

  StoredEntry(ReadyIndex index, byte[] key, ParsedKey parsed, byte[] value, boolean confirmed) {
    this.index = index;
    this.key = key;
    this.parsed = parsed;
    this.value = value;
    this.confirmed = confirmed;
  }
}
