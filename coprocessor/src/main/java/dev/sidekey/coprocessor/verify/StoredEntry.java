package dev.sidekey.coprocessor.verify;

import dev.sidekey.format.Format;
import dev.sidekey.format.ValueFormat;
import java.io.IOException;

/** An entry as its index holds it. */
final class StoredEntry {
  final byte[] key;
  final byte[] value;
  final long timestamp;
  final long epoch;

  /** Always true of a local entry. */
  final boolean confirmed;

  StoredEntry(byte[] key, byte[] value, long timestamp, long epoch, boolean confirmed) {
    this.key = key;
    this.value = value;
    this.timestamp = timestamp;
    this.epoch = epoch;
    this.confirmed = confirmed;
  }

  long expiry() {
    try {
      return ValueFormat.expiry(value);
    } catch (IOException garbled) {
      return Format.NEVER;
    }
  }
}
