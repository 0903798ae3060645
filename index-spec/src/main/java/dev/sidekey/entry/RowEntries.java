package dev.sidekey.entry;

import dev.sidekey.field.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The entries of one row in one index, and the values that did not decode. */
public final class RowEntries {
  private static final int MAX_SHOWN_BYTES = 64;

  private final Map<byte[], Entry> byKey = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final List<String> undecodable = new ArrayList<>(0);
  private boolean overflowed;

  RowEntries() {}

  /** In key order. */
  public Collection<Entry> all() {
    return byKey.values();
  }

  public @Nullable Entry get(byte[] key) {
    return byKey.get(key);
  }

  /** Whether the row is past the limit, so that its one entry is the always-recheck entry. */
  public boolean overflowed() {
    return overflowed;
  }

  /** In words that are safe to print. */
  public List<String> undecodable() {
    return undecodable;
  }

  void put(Entry entry) {
    byKey.put(entry.key(), entry);
  }

  void overflow(Entry recheck) {
    overflowed = true;
    byKey.clear();
    put(recheck);
  }

  void addUndecodable(byte[] row, Field field, byte[] raw) {
    undecodable.add("row " + shown(row) + ", field " + field.name() + ": " + shown(raw));
  }

  private static String shown(byte[] bytes) {
    return Bytes.toStringBinary(bytes, 0, Math.min(bytes.length, MAX_SHOWN_BYTES))
        + (bytes.length > MAX_SHOWN_BYTES ? "..." : "");
  }
}
