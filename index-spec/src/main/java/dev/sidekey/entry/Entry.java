package dev.sidekey.entry;

import dev.sidekey.format.ValueFormat;

/** One entry that a row has, or may come to have, in one index. */
public final class Entry {
  private static final int OVERHEAD = 128;

  private final byte[] key;
  private final byte[] value;
  private final long expiry;

  public Entry(byte[] key, byte[] value, long expiry) {
    this.key = key;
    this.value = value;
    this.expiry = expiry;
  }

  /** An entry that never answers on its own. */
  public static Entry plain(byte[] key, long expiry) {
    return new Entry(key, ValueFormat.plain(expiry), expiry);
  }

  public byte[] key() {
    return key;
  }

  public byte[] value() {
    return value;
  }

  /** When the last state that has this entry ends. */
  public long expiry() {
    return expiry;
  }

  /** About the bytes of memory that it takes on its way to an index. */
  public long weight() {
    return (long) OVERHEAD + key.length + value.length;
  }

  /** Whether it holds covered cells, and so is worth confirming. */
  public boolean covers() {
    return ValueFormat.covers(value);
  }
}
