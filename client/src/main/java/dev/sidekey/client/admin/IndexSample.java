package dev.sidekey.client.admin;

import dev.sidekey.entry.Entries;
import dev.sidekey.entry.Entry;
import dev.sidekey.entry.RowEntries;
import dev.sidekey.field.ValueType;
import dev.sidekey.format.KeyFormat;
import dev.sidekey.spec.Index;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Internal: what one index would hold for some rows. A "value" here is that of its first key field.
 */
public final class IndexSample {
  private static final int EXAMPLES = 3;

  /** Values met after this many distinct ones are not counted, which bounds memory. */
  private static final int MAX_VALUES = 100_000;

  /** What HBase stores for a cell beside its row and value. */
  private static final int CELL_OVERHEAD = 22;

  private static final class Write {
    final byte[] value;
    final long time;

    Write(byte[] value, long time) {
      this.value = value;
      this.time = time;
    }
  }

  private final Entries entries;
  private final Map<byte[], Integer> countsByValue = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final List<Write> writes = new ArrayList<>();
  private final List<String> examples = new ArrayList<>();
  private long entryCount;
  private long countedEntries;
  private long bytes;
  private long indexedRows;
  private long rowsWithValue;
  private long undecodableRows;
  private long overflowedRows;

  public IndexSample(Index index) {
    entries = new Entries(index);
  }

  public Index index() {
    return entries.index();
  }

  public void add(Result row) {
    RowEntries found = entries.ofVisible(row.getRow(), row.rawCells());
    boolean undecodable = !found.undecodable().isEmpty();
    if (undecodable && examples.size() < EXAMPLES) {
      examples.add(found.undecodable().get(0));
    }
    undecodableRows += undecodable ? 1 : 0;
    indexedRows += found.all().isEmpty() ? 0 : 1;
    rowsWithValue += undecodable || !found.all().isEmpty() ? 1 : 0;
    overflowedRows += found.overflowed() ? 1 : 0;
    byte[] value = null;
    for (Entry entry : found.all()) {
      entryCount++;
      // A global entry that covers has a second cell, its confirmation.
      int cells = entry.covers() && index().scope() == Index.Scope.GLOBAL ? 2 : 1;
      bytes += (long) cells * (entry.key().length + CELL_OVERHEAD) + entry.value().length;
      value = entries.keys().parse(entry.key()).value(0);
      if (value != null
          && (countsByValue.size() < MAX_VALUES || countsByValue.containsKey(value))) {
        countsByValue.merge(value, 1, Integer::sum);
        countedEntries++;
      }
    }
    if (value != null && writes.size() < MAX_VALUES) {
      long first = Arrays.stream(row.rawCells()).mapToLong(Cell::getTimestamp).min().orElse(0);
      writes.add(new Write(value, first));
    }
  }

  public long entries() {
    return entryCount;
  }

  /** As stored, before compression and block encoding. */
  public long bytes() {
    return bytes;
  }

  public long indexedRows() {
    return indexedRows;
  }

  /** The rows with too many entries, which have the always-recheck entry instead. */
  public long overflowedRows() {
    return overflowedRows;
  }

  /** Of the rows that have a value, so that a sparse column of the wrong type shows too. */
  public double undecodableShare() {
    return rowsWithValue == 0 ? 0 : (double) undecodableRows / rowsWithValue;
  }

  public List<String> undecodableExamples() {
    return Collections.unmodifiableList(examples);
  }

  public int distinctValues() {
    return countsByValue.size();
  }

  public double rowsPerValue() {
    return (double) countedEntries / Math.max(1, countsByValue.size());
  }

  /** Null if there is no entry. */
  public @Nullable Object commonestValue() {
    if (countsByValue.isEmpty()) {
      return null;
    }
    byte[] value = Collections.max(countsByValue.entrySet(), Map.Entry.comparingByValue()).getKey();
    // A key holds only the start of a long value, which need not be a value of its type.
    return value.length >= KeyFormat.MAX_VALUE_BYTES ? value : type().toJava(value);
  }

  public double commonestShare() {
    return countsByValue.isEmpty()
        ? 0
        : (double) Collections.max(countsByValue.values()) / entryCount;
  }

  /**
   * Whether values follow time, up or down: they are timestamps, or nearly all of the newest tenth
   * of rows have values beyond those of the older half.
   */
  public boolean isRising() {
    if (type() == ValueType.TIMESTAMP) {
      return true;
    }
    writes.sort(Comparator.comparingLong(write -> write.time));
    int count = writes.size();
    List<Write> newest = writes.subList(count - count / 10, count);
    // Rows of one time, as from a bulk load, say nothing of the order that they came in.
    if (newest.size() < 5 || newest.get(0).time == writes.get(count / 2).time) {
      return false;
    }
    List<byte[]> older = new ArrayList<>();
    writes.subList(0, count / 2).forEach(write -> older.add(write.value));
    older.sort(Bytes.BYTES_COMPARATOR);
    byte[] low = older.get(older.size() / 20);
    byte[] high = older.get(older.size() - 1 - older.size() / 20);
    long above = newest.stream().filter(write -> Bytes.compareTo(write.value, high) > 0).count();
    long below = newest.stream().filter(write -> Bytes.compareTo(write.value, low) < 0).count();
    return Math.max(above, below) >= 0.9 * newest.size();
  }

  private ValueType type() {
    return index().key().get(0).type();
  }
}
