package dev.sidekey.coprocessor.write;

import dev.sidekey.coprocessor.adapter.CellCopies;
import dev.sidekey.coprocessor.global.UrgentWrites;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.rows.Footprint;
import dev.sidekey.coprocessor.rows.RowReader;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.entry.Entry;
import dev.sidekey.entry.RowHistory;
import dev.sidekey.entry.Version;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.Stamps;
import dev.sidekey.format.ValueFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.util.Pair;
import org.jspecify.annotations.Nullable;

/** Indexes one region's writes. HBase calls a batch's hooks on one thread, in the order here. */
public final class WritePath {
  /**
   * About the memory that one batch's index changes may take. A few bytes can change very many
   * entries, as when wide rows are deleted, so a batch's size is no bound on it.
   */
  private static final long MAX_BATCH_WEIGHT = 64 << 20;

  private static final long GATE_MILLIS = 10_000;

  /** What a thread has to carry from one hook to the next. */
  private static final class InFlight {
    final IdentityHashMap<Mutation, List<Cell>> results = new IdentityHashMap<>(2);
    final List<LiveIndex> withItems = new ArrayList<>(0);
    long begun = -1;
    RowLocks.@Nullable Held locks;
    @Nullable Batch batch;
  }

  private final LiveIndexes live;
  private final RowReader reader;
  private final UrgentWrites indexWrites;
  private final Durability tableDurability;
  private final RowLocks rowLocks = new RowLocks();
  private final ReentrantReadWriteLock gate = new ReentrantReadWriteLock();
  private final Map<Thread, InFlight> inFlight = new ConcurrentHashMap<>();

  public WritePath(LiveIndexes live, UrgentWrites indexWrites) {
    this.indexWrites = indexWrites;
    this.live = live;
    reader = new RowReader(live);
    tableDurability = live.region.getTableDescriptor().getDurability();
  }

  /**
   * Raises a write that can change an entry to SYNC_WAL. Otherwise a crash could lose it after its
   * row's old entry was removed.
   */
  public void makeDurable(Mutation operation) {
    if (!isDurable(operation) && Batch.touches(operation.getFamilyCellMap().values(), live.all())) {
      operation.setDurability(Durability.SYNC_WAL);
    }
  }

  /** Notes what an Increment or Append is about to store, as pairs of old and new cells. */
  public void computed(Mutation operation, List<Pair<Cell, Cell>> cells) {
    List<Cell> results = current().results.computeIfAbsent(operation, it -> new ArrayList<>());
    // HBase is about to wrap a cell with a TTL in another, which takes the tags off the first.
    cells.forEach(pair -> results.add(CellCopies.of(pair.getSecond())));
  }

  /** Steps 1 to 5. If this throws, the batch stores nothing. */
  public void prepare(MiniBatchOperationInProgress<Mutation> operations) throws IOException {
    InFlight write = current();
    write.begun = live.clock.begin();
    for (int position = 0; position < operations.size(); position++) {
      live.rewrites.writing(Batch.cellsOf(operations.getOperation(position), write.results));
    }
    List<LiveIndex> indexes = live.all();
    if (indexes.isEmpty()) {
      return;
    }
    Batch batch = new Batch(operations, write.results, indexes);
    if (batch.rows().isEmpty()) {
      return;
    }
    if (!batch.indexedOperations().stream().allMatch(this::isDurable)) {
      throw new RegionTooBusyException("Sidekey has just started an index that this write is in");
    }

    long start = System.nanoTime();
    enter(gate.readLock());
    RowLocks.Held locks = rowLocks.begin();
    write.locks = locks;
    for (RowWrite row : batch.rows()) {
      locks.lock(row.row, () -> AddBefore.isInTrouble(indexes));
    }
    long stamp = live.clock.stamp();

    Collection<IndexChanges> changes = changesOf(batch);
    changes.forEach(IndexChanges::announce);
    AddBefore.send(changes, stamp, live.region, batch.isSureToSync(), indexWrites);

    List<Cell> hidden = new ArrayList<>();
    for (IndexChanges change : changes) {
      if (change.index.isLocal()) {
        addLocalEntries(change, stamp, hidden);
      } else if (OutboxItems.pack(change, stamp, hidden)) {
        write.withItems.add(change.index);
      }
    }
    if (!hidden.isEmpty()) {
      batch.attach(hidden, stamp);
      write.batch = batch;
    }
    long nanos = System.nanoTime() - start;
    for (IndexChanges change : changes) {
      change.index.shared.metrics.countWrite(change.added.size(), change.removed.size(), nanos);
    }
  }

  /** The last moment at which the batch can still fail as a whole. */
  public void beforeCommit() throws IOException {
    InFlight write = inFlight.get(Thread.currentThread());
    if (write != null && write.batch != null) {
      write.batch.checkIntact();
    }
  }

  /** The batch is readable, or has failed. */
  public void finish() {
    InFlight write = inFlight.remove(Thread.currentThread());
    if (write != null) {
      if (write.locks != null) {
        write.locks.release();
        gate.readLock().unlock();
      }
      live.clock.finish(write.begun);
      write.withItems.forEach(index -> index.shared.courier().deliverSoon());
    }
  }

  /** Waits for the writes that change entries, and holds off others until this thread resumes. */
  public void pause() throws IOException {
    enter(gate.writeLock());
  }

  public void resume() {
    if (gate.isWriteLockedByCurrentThread()) {
      gate.writeLock().unlock();
    }
  }

  private static void enter(Lock side) throws IOException {
    try {
      if (!side.tryLock(GATE_MILLIS, TimeUnit.MILLISECONDS)) {
        throw new RegionTooBusyException("Sidekey timed out between a write and a bulk load");
      }
    } catch (InterruptedException e) {
      throw Futures.interrupted();
    }
  }

  private InFlight current() {
    InFlight write = inFlight.get(Thread.currentThread());
    if (write != null && write.begun >= 0) {
      // HBase skips our last hook if another coprocessor's throws first.
      finish();
    }
    return inFlight.computeIfAbsent(Thread.currentThread(), thread -> new InFlight());
  }

  private Collection<IndexChanges> changesOf(Batch batch) throws IOException {
    Map<LiveIndex, IndexChanges> changes = new LinkedHashMap<>();
    long weight = 0;
    Footprint footprint = null;
    for (RowWrite row : batch.rows()) {
      if (weight > MAX_BATCH_WEIGHT && batch.putOffFrom(row)) {
        break;
      }
      if (footprint == null || !footprint.servesAnyWriteTo(row.touched)) {
        footprint = new Footprint(row.touched, row.rewritten, row.cells);
      }
      List<Version> versions = reader.readLocked(row.row, footprint, row.cells);
      RowHistory before = reader.history(row.row, versions);
      versions.addAll(row.cells);
      RowHistory after = reader.history(row.row, versions);
      for (LiveIndex index : row.touched) {
        IndexChanges change = changes.computeIfAbsent(index, IndexChanges::new);
        Refresh refresh = row.refresh;
        if (refresh != null) {
          change.addRefresh(index.entries.of(after), refresh.in(index.id), refresh.everything);
        } else {
          change.addDifference(index.entries.of(before), index.entries.of(after));
        }
        weight += change.weighLatest();
      }
    }
    return changes.values();
  }

  private void addLocalEntries(IndexChanges change, long stamp, List<Cell> hidden) {
    long timestamp = AnchorLayout.entryTimestamp(Stamps.epochOf(stamp), false);
    for (Entry entry : change.added) {
      hidden.add(live.anchor.entry(change.index.id, entry.key(), timestamp, entry.value()));
    }
    for (Entry old : change.removed) {
      hidden.add(live.anchor.entry(change.index.id, old.key(), timestamp, ValueFormat.dead()));
    }
  }

  private boolean isDurable(Mutation operation) {
    Durability durability = operation.getDurability();
    if (durability == Durability.USE_DEFAULT) {
      durability = tableDurability;
    }
    return durability != Durability.SKIP_WAL && durability != Durability.ASYNC_WAL;
  }
}
