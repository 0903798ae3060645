package dev.sidekey.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.region.Columns;
import dev.sidekey.client.region.Store;
import dev.sidekey.entry.Entries;
import dev.sidekey.entry.Entry;
import dev.sidekey.entry.RowEntries;
import dev.sidekey.field.Column;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.IndexTableLayout;
import dev.sidekey.format.Stamps;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.DrainReply;
import dev.sidekey.format.proto.DrainRequest;
import dev.sidekey.format.proto.EntriesReply;
import dev.sidekey.format.proto.EntriesRequest;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Lease;
import dev.sidekey.format.proto.Reply;
import dev.sidekey.format.proto.Request;
import dev.sidekey.format.proto.Span;
import dev.sidekey.format.proto.Spans;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.Spec;
import dev.sidekey.spec.SpecReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A table and its indexes in sorted maps. It is as awkward as the real thing may be: it keeps stale
 * entries, returns short pages, and lets the client believe in regions that are gone.
 */
final class FakeTable implements Store {
  static final TableName NAME = TableName.valueOf("t");
  private static final byte[] EMPTY = {};
  private static final long FLOOR = 5;

  private record Stored(byte[] value, long stamp, boolean confirmed) {}

  private final class Built {
    final int id = built.size() + 1;
    final Entries entries;
    final TreeMap<byte[], Stored> stored = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    final List<Runnable> outbox = new ArrayList<>();
    Instance.Phase phase = Instance.Phase.READY;
    boolean hasRecheck;

    Built(Index index) {
      entries = new Entries(index);
    }

    boolean isLocal() {
      return entries.index().scope() == Index.Scope.LOCAL;
    }
  }

  final Spec spec;
  final TreeMap<byte[], Cell[]> rows = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  final List<String> log = Collections.synchronizedList(new ArrayList<>());
  final Set<byte[]> reported = new ConcurrentSkipListSet<>(Bytes.BYTES_COMPARATOR);
  boolean guarded;
  boolean shortPages;
  int leaseMillis = 60_000;
  int failures;
  long cellsReturned;
  final List<Integer> bytesAsked = Collections.synchronizedList(new ArrayList<>());
  String deliveryError = "";
  volatile Predicate<byte[]> down = row -> false;
  List<byte[]> closedRows = List.of();

  /** Local indexes have lost these rows, and only the regions know. */
  List<ByteRange> lostLocally = new ArrayList<>();

  /** Global indexes have lost these rows, and leases say so. */
  ByteRange lostGlobally;

  private final Random random;
  private final Map<String, Built> built = new LinkedHashMap<>();
  private final TreeSet<byte[]> starts = new TreeSet<>(Bytes.BYTES_COMPARATOR);
  private final TreeSet<byte[]> believedStarts = new TreeSet<>(Bytes.BYTES_COMPARATOR);

  FakeTable(String yaml, long seed) throws Exception {
    spec = SpecReader.read("spec.yaml", Bytes.toBytes(yaml));
    random = new Random(seed);
    spec.indexes().forEach((name, index) -> built.put(name, new Built(index)));
  }

  IndexedTable open() {
    return new IndexedTable(NAME, deadline -> this);
  }

  void setPhase(String index, Instance.Phase phase) {
    built.get(index).phase = phase;
  }

  void split(byte[] row) {
    starts.add(row);
  }

  void merge(byte[] row) {
    if (starts.floor(row) != null) {
      starts.remove(starts.floor(row));
    }
  }

  void learnRegions() {
    believedStarts.clear();
    believedStarts.addAll(starts);
  }

  /** Replaces a row, with cells given as "family:qualifier" and value. None deletes it. */
  void put(byte[] row, Map<String, String> values) {
    Cell[] cells =
        values.entrySet().stream()
            .map(
                cell -> {
                  String[] column = cell.getKey().split(":", 2);
                  return new KeyValue(
                      row,
                      Bytes.toBytes(column[0]),
                      Bytes.toBytes(column[1]),
                      1,
                      Bytes.toBytes(cell.getValue()));
                })
            .sorted(CellComparator.getInstance())
            .toArray(Cell[]::new);
    Cell[] old = cells.length == 0 ? rows.remove(row) : rows.put(row, cells);
    for (Built index : built.values()) {
      Runnable change = () -> change(index, row, old, cells);
      if (index.entries.index().writes() == Index.Writes.DEFERRED) {
        index.outbox.add(change);
      } else {
        change.run();
      }
    }
  }

  /** Old entries stay, and are not to be believed for one reason or another. */
  private void change(Built index, byte[] row, Cell[] old, Cell[] cells) {
    for (Entry entry : index.entries.ofVisible(row, old).all()) {
      boolean belowFloor = random.nextBoolean();
      long stamp = Stamps.first(belowFloor ? FLOOR - 1 : FLOOR);
      index.stored.put(entry.key(), new Stored(entry.value(), stamp, belowFloor));
    }
    RowEntries entries = index.entries.ofVisible(row, cells);
    index.hasRecheck |= entries.overflowed();
    for (Entry entry : entries.all()) {
      index.stored.put(entry.key(), new Stored(entry.value(), Stamps.first(FLOOR), true));
    }
  }

  /** Gives a row the always-recheck entry, and takes away some of its others. */
  void overflow(byte[] row) {
    for (Built index : built.values()) {
      index.hasRecheck = true;
      for (Entry entry : index.entries.ofVisible(row, rows.get(row)).all()) {
        if (random.nextBoolean()) {
          index.stored.remove(entry.key());
        }
      }
      index.stored.put(index.entries.keys().recheckKey(row), new Stored(EMPTY, 1, false));
    }
  }

  /** Plants an entry for a row, as if it held these values too. */
  void plant(String index, byte[] row, byte[]... values) {
    Built target = built.get(index);
    byte[] qualifier = target.entries.keyFamily() == null ? null : EMPTY;
    target.stored.put(
        target.entries.keys().key(values, row, qualifier), new Stored(EMPTY, 1, false));
  }

  void clear(String index) {
    built.get(index).stored.clear();
    built.get(index).hasRecheck = false;
  }

  @Override
  public long calls() {
    return log.size();
  }

  @Override
  public TableName name() {
    return NAME;
  }

  @Override
  public byte[] regionEnd(TableName table, byte[] row) {
    if (!table.equals(NAME) && shortPages && random.nextInt(4) == 0) {
      byte[] next = indexOf(table).stored.higherKey(row);
      return next == null ? EMPTY : IndexTableLayout.row(next);
    }
    return table.equals(NAME) ? end(believedStarts, row) : EMPTY;
  }

  private static byte[] end(TreeSet<byte[]> starts, byte[] row) {
    return Objects.requireNonNullElse(starts.higher(row), EMPTY);
  }

  @Override
  public List<ByteRange> regions(ByteRange range) {
    List<ByteRange> pieces = new ArrayList<>();
    byte[] start = range.start().length == 0 ? new byte[1] : range.start();
    for (; start.length > 0 && !range.endsBy(start); start = end(believedStarts, start)) {
      pieces.add(new ByteRange(start, end(believedStarts, start)).intersect(range));
    }
    return pieces;
  }

  @Override
  public Batch scan(TableName table, List<ByteRange> ranges, Columns columns, int max, long bytes)
      throws IOException {
    note("scan");
    int limit = shorten(max);
    List<Result> results = new ArrayList<>();
    for (ByteRange range : ranges) {
      for (byte[] key : within(table.equals(NAME) ? rows : indexOf(table).stored, range)) {
        Result result = table.equals(NAME) ? read(key, columns) : entry(indexOf(table), key);
        if (!result.isEmpty() && results.add(result) && results.size() == limit) {
          return new Batch(results, false);
        }
      }
    }
    return new Batch(results, true);
  }

  private Result entry(Built index, byte[] key) {
    assertThat(guarded).as("index tables are closed").isFalse();
    List<Cell> cells = new ArrayList<>();
    if (!isLost(index, key)) {
      Stored stored = index.stored.get(key);
      byte[] family = IndexTableLayout.FAMILY;
      cells.add(
          new KeyValue(
              key, family, IndexTableLayout.entryQualifier(key), stored.stamp, stored.value));
      long stamp = stored.stamp - (stored.confirmed ? 0 : 1);
      cells.add(
          new KeyValue(key, family, IndexTableLayout.confirmationQualifier(key), stamp, EMPTY));
    }
    return Result.create(cells);
  }

  /** Half the entries of uncovered rows are still there, and must be ignored. */
  private boolean isLost(Built index, byte[] key) {
    byte[] row = index.entries.keys().parse(key).row();
    return Arrays.hashCode(key) % 2 == 0
        && lost(index).stream().anyMatch(range -> range.contains(row));
  }

  private List<ByteRange> lost(Built index) {
    return index.isLocal() ? lostLocally : lostGlobally == null ? List.of() : List.of(lostGlobally);
  }

  @Override
  public Result[] get(List<byte[]> keys, Columns columns) throws IOException {
    note("get");
    return keys.stream().map(key -> read(key, columns)).toArray(Result[]::new);
  }

  private Result read(byte[] row, Columns columns) {
    List<Cell> cells = new ArrayList<>();
    for (Cell cell : rows.getOrDefault(row, new Cell[0])) {
      if ((cells.isEmpty() && columns.showsExistence())
          || columns.contains(
              new Column(CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell)))) {
        cells.add(cell);
      }
    }
    cellsReturned += cells.size();
    return Result.create(cells);
  }

  @Override
  public List<Reply> call(List<byte[]> at, List<Request> requests) throws IOException {
    Request.CallCase kind = requests.get(0).getCallCase();
    if (at.stream().anyMatch(down)) {
      throw new IOException("the region is down");
    }
    if (kind == Request.CallCase.REFRESH) {
      requests.forEach(
          request ->
              request.getRefresh().getKeysList().forEach(key -> reported.add(key.toByteArray())));
      return List.of();
    }
    note(kind.name().toLowerCase(Locale.ROOT));
    List<Reply> replies = new ArrayList<>();
    for (int i = 0; i < at.size(); i++) {
      byte[] start = Objects.requireNonNullElse(starts.floor(at.get(i)), EMPTY);
      ByteRange region = new ByteRange(start, end(starts, at.get(i)));
      Reply.Builder reply =
          Reply.newBuilder().setStart(Wire.of(start)).setEnd(Wire.of(region.end()));
      switch (kind) {
        case LEASE -> reply.setLease(lease());
        case ENTRIES -> reply.setEntries(entries(requests.get(i).getEntries(), region));
        default -> reply.setDrain(drain(requests.get(i).getDrain(), region));
      }
      replies.add(reply.build());
    }
    return replies;
  }

  private Lease lease() {
    Catalog.Builder catalog = Catalog.newBuilder().setSpecPath("s").setSpec(spec.text());
    Lease.Builder lease = Lease.newBuilder().setGuarded(guarded).setRemainingMillis(leaseMillis);
    closedRows.forEach(row -> lease.addClosedRows(Wire.of(row)));
    built.forEach(
        (name, index) -> {
          catalog.addInstances(
              Instance.newBuilder()
                  .setId(index.id)
                  .setName(name)
                  .setSpecPath("s")
                  .setPhase(index.phase)
                  .setHasRecheck(index.hasRecheck)
                  .setTable(index.isLocal() ? "" : name)
                  .build());
          Spans.Builder spans = Spans.newBuilder();
          if (lostGlobally == null) {
            spans.addSpans(span(ByteRange.ALL, true));
          } else {
            spans.addSpans(span(new ByteRange(EMPTY, lostGlobally.start()), true));
            spans.addSpans(span(lostGlobally, false));
            spans.addSpans(span(new ByteRange(lostGlobally.end(), EMPTY), true));
          }
          lease.putExceptions(index.id, spans.build());
        });
    return lease.setCatalog(catalog.build()).build();
  }

  private static Span span(ByteRange range, boolean covered) {
    return Span.newBuilder()
        .setStart(Wire.of(range.start()))
        .setEnd(Wire.of(range.end()))
        .setCovered(covered)
        .setFloor(FLOOR)
        .build();
  }

  private EntriesReply entries(EntriesRequest request, ByteRange region) {
    Built index = indexOf(request.getInstance());
    ByteRange asked =
        region.intersect(
            new ByteRange(request.getRowStart().toByteArray(), request.getRowEnd().toByteArray()));
    EntriesReply.Builder reply = EntriesReply.newBuilder();
    List<ByteRange> lost =
        lost(index).stream().map(asked::intersect).filter(range -> !range.isEmpty()).toList();
    lost.forEach(range -> reply.addUncovered(span(range, false)));
    bytesAsked.add(request.getMaxBytes());
    int limit = shorten(request.getLimit());
    for (EntriesRequest.KeyRange range : request.getRangesList()) {
      for (byte[] key :
          within(
              index.stored,
              new ByteRange(range.getFrom().toByteArray(), range.getTo().toByteArray()))) {
        byte[] row = index.entries.keys().parse(key).row();
        if (asked.contains(row) && lost.stream().noneMatch(span -> span.contains(row))) {
          if (reply.getEntriesCount() == limit) {
            return reply.setResume(Wire.of(key)).build();
          }
          Stored stored = index.stored.get(key);
          boolean believed = stored.confirmed && stored.stamp == Stamps.first(FLOOR);
          reply.addEntries(
              EntriesReply.Entry.newBuilder()
                  .setKey(Wire.of(key))
                  .setValue(Wire.of(believed ? stored.value : EMPTY))
                  .setConfirmed(believed ? stored.stamp : 0)
                  .build());
        }
      }
    }
    return reply.build();
  }

  /** The last region holds the whole outbox, and delivers it when it is asked a second time. */
  private DrainReply drain(DrainRequest request, ByteRange region) {
    List<Runnable> outbox = indexOf(request.getInstance()).outbox;
    boolean last = region.end().length == 0;
    if (last && request.getStamp() == 7 && deliveryError.isEmpty()) {
      outbox.forEach(Runnable::run);
      outbox.clear();
    }
    return DrainReply.newBuilder()
        .setStamp(7)
        .setPassed(!last || outbox.isEmpty())
        .setError(deliveryError)
        .build();
  }

  private void note(String call) throws IOException {
    if (failures > 0 && !call.equals("lease")) {
      failures--;
      throw new IOException("planted failure");
    }
    log.add(call);
  }

  private int shorten(int limit) {
    return shortPages ? 1 + random.nextInt(Math.min(limit, 40)) : limit;
  }

  private static Set<byte[]> within(TreeMap<byte[], ?> map, ByteRange range) {
    return (range.end().length == 0
            ? map.tailMap(range.start())
            : map.subMap(range.start(), range.end()))
        .keySet();
  }

  private Built indexOf(TableName table) {
    return built.get(table.getNameAsString());
  }

  private Built indexOf(int id) {
    return built.values().stream().filter(index -> index.id == id).findFirst().orElseThrow();
  }
}
