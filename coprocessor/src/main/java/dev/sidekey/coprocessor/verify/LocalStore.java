package dev.sidekey.coprocessor.verify;

import dev.sidekey.coprocessor.hidden.Anchor;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Stamps;
import dev.sidekey.format.ValueFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.IsolationLevel;
import org.apache.hadoop.hbase.util.Bytes;

/** A local index. No client can write to it, so a rebuild is the only cure for foreign cells. */
final class LocalStore implements EntryStore {
  private final LiveIndexes live;
  private final byte[] head;

  LocalStore(LiveIndexes live, LiveIndex index) {
    this.live = live;
    head = AnchorLayout.qualifier(AnchorLayout.ENTRY, index.id);
  }

  @Override
  public Map<byte[], StoredEntry> get(NavigableSet<byte[]> keys) throws IOException {
    List<ByteRange> ranges = new ArrayList<>(keys.size());
    keys.forEach(key -> ranges.add(new ByteRange(key, ByteRange.after(key)).under(head)));
    Map<byte[], StoredEntry> found = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    read(
        ranges,
        cell -> {
          StoredEntry entry = entry(cell);
          if (!ValueFormat.isDead(entry.value)) {
            found.put(entry.key, entry);
          }
          return true;
        });
    return found;
  }

  @Override
  public void scan(ByteRange keys, Visitor visitor) throws IOException {
    read(
        Collections.singletonList(keys.under(head)),
        cell -> {
          StoredEntry entry = entry(cell);
          if (!visitor.proceed(entry.key)) {
            return false;
          }
          if (!ValueFormat.isDead(entry.value)) {
            visitor.entry(entry);
          }
          return true;
        });
  }

  @Override
  public long latestTimestamp() {
    return AnchorLayout.entryTimestamp(Stamps.epochOf(live.clock.stamp()), false);
  }

  @Override
  public boolean erase(List<Cell> garbled) {
    return false;
  }

  @Override
  public void makeWay(Set<byte[]> keys) {}

  private void read(List<ByteRange> qualifiers, Anchor.Visitor visitor) throws IOException {
    if (!qualifiers.isEmpty() && live.anchor.isInRegion()) {
      // As rows are read, so that both show a write that failed late, or neither does.
      live.anchor.read(qualifiers, IsolationLevel.READ_UNCOMMITTED, visitor);
    }
  }

  private static StoredEntry entry(Cell cell) {
    return new StoredEntry(
        AnchorLayout.key(CellUtil.cloneQualifier(cell)),
        CellUtil.cloneValue(cell),
        cell.getTimestamp(),
        AnchorLayout.epochOfEntry(cell.getTimestamp()),
        true);
  }
}
