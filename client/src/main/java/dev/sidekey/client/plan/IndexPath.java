package dev.sidekey.client.plan;

import dev.sidekey.client.lease.ReadyIndex;
import dev.sidekey.client.stream.Candidates;
import dev.sidekey.client.stream.KeyRanges;
import dev.sidekey.client.stream.Lane;
import dev.sidekey.client.stream.Merge;
import dev.sidekey.client.stream.PageSize;
import dev.sidekey.client.stream.Reading;
import dev.sidekey.condition.Condition;
import dev.sidekey.entry.Entry;
import dev.sidekey.entry.RowEntries;
import dev.sidekey.field.RowValues;
import dev.sidekey.field.Words;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.KeyFormat;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.KeyPart;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one index whose leading parts are pinned, and whose next may be in some ranges.
 */
final class IndexPath extends Path {
  private static final byte[] EMPTY = {};

  final KeyMatch match;
  private final ReadyIndex index;
  private final List<KeyPart> parts;

  /** Each combination of values of this many leading parts has a lane of its own. */
  private final int depth;

  private @Nullable NavigableMap<byte[], Lane> lanes;

  IndexPath(KeyMatch match) {
    this(
        match,
        match.isWhole() && match.combinations(match.pinned.size()) == 1 ? match.pinned.size() : 0);
  }

  private IndexPath(KeyMatch match, int depth) {
    this.match = match;
    this.depth = depth;
    index = match.index;
    parts = index.index().key();
  }

  @Override
  public Candidates open(Reading reading, PageSize sizes) {
    Collection<Lane> all = lanesByPrefix().values();
    List<Candidates> streams = new ArrayList<>(all.size());
    for (Lane lane : all) {
      streams.add(reading.entries(lane, match.rows, sizes.sharedBy(all.size())));
    }
    return Merge.of(streams);
  }

  @Override
  public byte @Nullable [] positionOf(RowValues row) {
    if (!match.rows.contains(row.key())) {
      return null;
    }
    RowEntries entries = index.entries().ofVisible(row.key(), row.cells().toArray(new Cell[0]));
    if (entries.overflowed()) {
      return UNKNOWN;
    }
    byte[] first = null;
    for (Entry entry : entries.all()) {
      Map.Entry<byte[], Lane> lane = lanesByPrefix().floorEntry(entry.key());
      if (lane != null && lane.getValue().contains(entry.key())) {
        byte[] position = lane.getValue().position(entry.key(), row.key());
        first = first == null || Bytes.compareTo(position, first) < 0 ? position : first;
      }
    }
    return first;
  }

  @Override
  public boolean isByRow() {
    return depth == parts.size();
  }

  @Override
  public int served(Order order) {
    int served = 0;
    for (int part = depth; part < parts.size(); part++) {
      KeyPart key = parts.get(part);
      if (match.isFixed(part)) {
        continue;
      }
      if (served == order.terms.size()
          || key.field().manyValued()
          || !order.terms.get(served).is(key.field(), key.descending())) {
        return served;
      }
      served++;
    }
    return served == order.terms.size() ? served + 1 : served;
  }

  @Override
  public byte[] seek(Order order, byte[][] rank) {
    int served = served(order);
    if (isByRow() || served == 0) {
      return super.seek(order, rank);
    }
    byte[] key = EMPTY;
    int term = 0;
    for (int part = depth; part < parts.size(); part++) {
      boolean fixed = match.isFixed(part);
      if (!fixed && term == served) {
        return key;
      }
      byte[] value = fixed ? match.pinned.get(part)[0] : rank[term++];
      key = index.keys().extend(key, part, value);
      if (!fixed && value != null && KeyFormat.isCut(value)) {
        return key;
      }
    }
    return served == order.length() ? ByteRange.after(index.keys().atRow(key, rank[term])) : key;
  }

  @Override
  public boolean repeatsRows() {
    for (int part = 0; part < parts.size(); part++) {
      if (parts.get(part).field().manyValued() && !match.isFixed(part)) {
        return true;
      }
    }
    return false;
  }

  @Override
  @Nullable Path byRow() {
    IndexPath byRow = match.isWhole() ? new IndexPath(match, parts.size()) : null;
    return byRow != null && byRow.lanes() <= MAX_LANES ? byRow : null;
  }

  @Override
  Path inOrder(Order order) {
    IndexPath best = this;
    for (int split = 1; split <= match.pinned.size(); split++) {
      IndexPath other = new IndexPath(match, split);
      if (other.lanes() <= MAX_LANES && other.served(order) > best.served(order)) {
        best = other;
      }
    }
    return best;
  }

  @Override
  double share() {
    return match.share;
  }

  /** Among equals: the index that needs fewest calls, and whose rows come in key order. */
  @Override
  double cost() {
    return match.share
        * (index.index().writes() == Index.Writes.SYNC ? 1 : 1.2)
        * (index.isLocal() || spread() > 1 ? 1.1 : 1)
        * (match.isWhole() ? 1 : 1.05);
  }

  @Override
  int lanes() {
    return match.combinations(depth) * spread();
  }

  @Override
  List<Condition> uses() {
    return match.uses;
  }

  @Override
  void addLeaves(List<IndexPath> leaves) {
    leaves.add(this);
  }

  @Override
  String definition() {
    return index.index().definition()
        + " at "
        + depth
        + match.uses.stream().map(Condition::definition).collect(Collectors.toList());
  }

  @Override
  String describe() {
    return (index.isLocal() ? "local" : "global")
        + " index "
        + Words.printable(index.index().name())
        + " for "
        + words(match.uses)
        + (lanes() > 1 ? ", merging " + lanes() + " streams" : "");
  }

  /** The number of buckets in which each value may be. */
  private int spread() {
    return index.index().bucketByValue() && !match.pinned.isEmpty() ? 1 : index.index().buckets();
  }

  private NavigableMap<byte[], Lane> lanesByPrefix() {
    if (lanes == null) {
      Map<byte[], List<ByteRange>> suffixes = new TreeMap<>(Bytes.BYTES_COMPARATOR);
      addRanges(0, EMPTY, EMPTY, suffixes);
      lanes = new TreeMap<>(Bytes.BYTES_COMPARATOR);
      for (Map.Entry<byte[], List<ByteRange>> lane : suffixes.entrySet()) {
        KeyRanges ranges = KeyRanges.of(lane.getValue());
        for (int bucket = 0; bucket < spread(); bucket++) {
          byte[] prefix =
              spread() == 1
                  ? lane.getKey()
                  : Bytes.add(index.keys().bucketPrefix(bucket), lane.getKey());
          lanes.put(prefix, new Lane(index, prefix, ranges, isByRow()));
        }
      }
    }
    return lanes;
  }

  private void addRanges(int part, byte[] prefix, byte[] suffix, Map<byte[], List<ByteRange>> out) {
    KeyFormat keys = index.keys();
    if (part == match.pinned.size()) {
      out.computeIfAbsent(prefix, key -> new ArrayList<>(1)).addAll(match.rangesBehind(suffix));
      return;
    }
    for (byte[] value : match.pinned.get(part)) {
      byte[] start =
          part == 0 && value != null && index.index().bucketByValue()
              ? keys.bucketPrefix(keys.bucketOfValue(value))
              : prefix;
      if (part < depth) {
        addRanges(part + 1, keys.extend(start, part, value), suffix, out);
      } else {
        addRanges(part + 1, start, keys.extend(suffix, part, value), out);
      }
    }
  }
}
