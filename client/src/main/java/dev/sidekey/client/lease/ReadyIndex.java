package dev.sidekey.client.lease;

import dev.sidekey.entry.Entries;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.KeyFormat;
import dev.sidekey.format.Stamps;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Span;
import dev.sidekey.spec.Index;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** An instance of an index, as one lease shows it. Immutable. */
public final class ReadyIndex {
  private final Instance instance;
  private final Entries entries;
  private final @Nullable TableName table;
  private final List<ByteRange> uncovered = new ArrayList<>();

  /** By the row from which each applies. */
  private final NavigableMap<byte[], Long> floors = new TreeMap<>(Bytes.BYTES_COMPARATOR);

  ReadyIndex(Index index, Instance instance, List<Span> exceptions) {
    this.instance = instance;
    entries = new Entries(index);
    table = instance.getTable().isEmpty() ? null : TableName.valueOf(instance.getTable());
    for (Span span : exceptions) {
      ByteRange rows = rows(span);
      floors.put(rows.start(), span.getFloor());
      if (rows.end().length > 0) {
        floors.put(rows.end(), 0L);
      }
      // A local index's regions say for themselves what they cover.
      if (!span.getCovered() && !isLocal()) {
        uncovered.add(rows);
      }
    }
  }

  /** For finding out what an index would serve if it were ready. It cannot be read. */
  public static ReadyIndex imagined(Index index) {
    return new ReadyIndex(index, Instance.getDefaultInstance(), Collections.emptyList());
  }

  public static ByteRange rows(Span span) {
    return new ByteRange(span.getStart().toByteArray(), span.getEnd().toByteArray());
  }

  public int id() {
    return instance.getId();
  }

  public Index index() {
    return entries.index();
  }

  public Entries entries() {
    return entries;
  }

  public KeyFormat keys() {
    return entries.keys();
  }

  public boolean isLocal() {
    return index().scope() == Index.Scope.LOCAL;
  }

  public TableName table() {
    return Objects.requireNonNull(table, "only a global index has a table");
  }

  public boolean hasRecheck() {
    return instance.getHasRecheck();
  }

  /** The rows that a global index may lack. */
  public List<ByteRange> uncovered() {
    return uncovered;
  }

  /** Whether a row's entry may be believed, given the stamp at which it was confirmed or 0. */
  public boolean believes(byte[] row, long confirmed) {
    return isLocal() || (confirmed != 0 && Stamps.epochOf(confirmed) >= floor(row));
  }

  /** The earliest epoch whose confirmations count for a row. */
  public long floor(byte[] row) {
    Map.Entry<byte[], Long> floor = floors.floorEntry(row);
    return floor == null ? 0 : floor.getValue();
  }
}
