package dev.sidekey.entry;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.ArrayBackedTag;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.TagType;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * One row of one family, kept by HBase's rules in the plainest way. Immutable.
 *
 * @param files oldest first; the last is the memstore
 */
record SimulatedStore(List<List<Write>> files, int versions, long familyTtl, long now) {
  static final byte[] ROW = Bytes.toBytes("r");
  static final long NO_TTL = Integer.MAX_VALUE;

  /** Nothing expires after this. */
  private static final long END_OF_TIME = 9;

  record Write(KeyValue.Type type, String column, long timestamp, long ttl, String value, int id) {
    boolean isPut() {
      return type == KeyValue.Type.Put;
    }

    boolean hides(Write put) {
      return switch (type) {
        case Delete -> column.equals(put.column) && timestamp == put.timestamp;
        case DeleteColumn -> column.equals(put.column) && timestamp >= put.timestamp;
        case DeleteFamilyVersion -> timestamp == put.timestamp;
        case DeleteFamily -> timestamp >= put.timestamp;
        default -> false;
      };
    }

    Cell cell() {
      List<Tag> tags =
          ttl == NO_TTL
              ? List.of()
              : List.of(new ArrayBackedTag(TagType.TTL_TAG_TYPE, Bytes.toBytes(ttl)));
      KeyValue cell =
          new KeyValue(
              ROW,
              Bytes.toBytes("d"),
              Bytes.toBytes(column),
              timestamp,
              type,
              Bytes.toBytes(value),
              tags);
      cell.setSequenceId(id);
      return cell;
    }
  }

  List<Write> all() {
    return files.stream().flatMap(List::stream).toList();
  }

  /** What a Get returns. */
  List<Write> visible() {
    return survivors(all(), 1);
  }

  SimulatedStore with(Write write) {
    List<List<Write>> next = new ArrayList<>(files);
    List<Write> memstore = new ArrayList<>(next.remove(next.size() - 1));
    memstore.add(write);
    next.add(memstore);
    return new SimulatedStore(next, versions, familyTtl, now);
  }

  /** What can happen next, short of a write. */
  List<SimulatedStore> successors() {
    List<SimulatedStore> next = new ArrayList<>();
    next.add(new SimulatedStore(files, versions, familyTtl, Math.min(now + 1, END_OF_TIME)));
    int stored = files.size() - 1;
    if (!files.get(stored).isEmpty()) {
      next.add(flushed());
    }
    for (int from = 0; from < stored; from++) {
      for (int to = from + 1; to <= stored; to++) {
        next.add(rewritten(from, to, from == 0 && to == stored));
      }
    }
    return next;
  }

  SimulatedStore flushed() {
    List<List<Write>> next =
        new ArrayList<>(rewritten(files.size() - 1, files.size(), false).files);
    next.add(List.of());
    return new SimulatedStore(next, versions, familyTtl, now);
  }

  Set<SimulatedStore> reachable() {
    Set<SimulatedStore> reached = new HashSet<>(List.of(this));
    Deque<SimulatedStore> unexplored = new ArrayDeque<>(reached);
    while (!unexplored.isEmpty()) {
      unexplored.pop().successors().stream().filter(reached::add).forEach(unexplored::push);
    }
    return reached;
  }

  private SimulatedStore rewritten(int from, int to, boolean major) {
    List<Write> input = files.subList(from, to).stream().flatMap(List::stream).toList();
    Set<Write> kept = new HashSet<>(survivors(input, versions));
    // At a column's first surplus version HBase skips to the next column, past any tombstone.
    List<Write> surplus = new ArrayList<>(survivors(input, versions + 1));
    surplus.removeAll(kept);
    for (Write tombstone : input) {
      if (!tombstone.isPut()
          && !major
          && surplus.stream()
              .noneMatch(
                  it -> it.column.equals(tombstone.column) && it.timestamp > tombstone.timestamp)) {
        kept.add(tombstone);
      }
    }
    List<List<Write>> next = new ArrayList<>(files);
    next.subList(from, to).clear();
    next.add(from, input.stream().filter(kept::contains).toList());
    return new SimulatedStore(next, versions, familyTtl, now);
  }

  private List<Write> survivors(List<Write> writes, int wanted) {
    List<Write> puts = new ArrayList<>();
    for (Write put : writes) {
      if (put.isPut()
          && put.timestamp + Math.min(put.ttl, familyTtl) >= now
          && writes.stream().noneMatch(other -> other.hides(put))) {
        puts.add(put);
      }
    }
    puts.sort(
        Comparator.comparing(Write::column)
            .thenComparing(put -> -put.timestamp)
            .thenComparing(put -> -put.id));
    List<Write> kept = new ArrayList<>();
    for (Write put : puts) {
      List<Write> above = kept.stream().filter(it -> it.column.equals(put.column)).toList();
      if (above.size() < wanted && above.stream().noneMatch(it -> it.timestamp == put.timestamp)) {
        kept.add(put);
      }
    }
    return kept;
  }
}
