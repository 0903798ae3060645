package dev.sidekey.coprocessor.outbox;

import dev.sidekey.coprocessor.hidden.Anchor;
import dev.sidekey.coprocessor.live.StampClock;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Stamps;
import dev.sidekey.format.proto.OutboxItem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.IsolationLevel;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One region's undelivered items for one index. They are only ever in the hidden family, so a
 * backlog of any size costs no memory here. Writers add; one courier reads.
 */
public final class Outbox {
  private static final long SAVE_INTERVAL_MILLIS = 1_000;

  /** An anchor, and how far its items are delivered. */
  private static final class Queue {
    final Anchor anchor;
    volatile long cursor;
    volatile long lastItem;
    long savedAt = System.nanoTime();

    Queue(Anchor anchor) {
      this.anchor = anchor;
    }

    boolean isEmpty() {
      return lastItem <= cursor;
    }
  }

  /** Items that were read together, in stamp order. */
  final class Parcel {
    final List<OutboxItem> items = new ArrayList<>();
    final List<Long> stamps = new ArrayList<>();
    int changes;
    private final Queue queue;
    private long through;
    private boolean saved;

    private Parcel(Queue queue, long through) {
      this.queue = queue;
      this.through = through;
    }

    /** Whether an item was made since the region opened, and so has overtaken no later one. */
    boolean isOfThisEpoch(long stamp) {
      return Stamps.epochOf(stamp) == Stamps.epochOf(clock.watermark());
    }

    /** Stores the cursor past these items, which also shows that the region is still ours. */
    void save() throws IOException {
      byte[] qualifier = AnchorLayout.qualifier(AnchorLayout.CURSOR, instance);
      queue.anchor.write(
          Collections.singletonList(
              queue.anchor.cell(qualifier, AnchorLayout.TIMESTAMP, Bytes.toBytes(through))));
      queue.savedAt = System.nanoTime();
      saved = true;
    }

    void delivered() throws IOException {
      queue.cursor = through;
      depth.updateAndGet(waiting -> Math.max(0, waiting - changes));
      oldestMillis =
          items.isEmpty() ? oldestMillis : items.get(items.size() - 1).getCreatedMillis();
      // Flushes drop delivered items too, so a cursor that lags costs only a repeated delivery.
      if (!saved && changes > 0 && Futures.millisSince(queue.savedAt) > SAVE_INTERVAL_MILLIS) {
        save();
      }
    }
  }

  private final int instance;
  private final StampClock clock;
  private final Queue own;
  private final AtomicLong depth = new AtomicLong();

  /** Items from this stamp on are counted by their writers. */
  private final long firstStamp;

  /** Null until the hidden family has been looked through. */
  private volatile @Nullable List<Queue> queues;

  private volatile long oldestMillis = System.currentTimeMillis();

  public Outbox(int instance, Anchor anchor, StampClock clock) {
    this.instance = instance;
    this.clock = clock;
    own = new Queue(anchor);
    firstStamp = clock.watermark();
  }

  /** The cell that commits an item with a write. */
  public Cell cell(long stamp, int number, OutboxItem item) {
    byte[] qualifier = AnchorLayout.outboxQualifier(instance, stamp, number);
    return own.anchor.cell(qualifier, AnchorLayout.TIMESTAMP, item.toByteArray());
  }

  /** Announces items before they commit. If they then do not, the courier finds nothing. */
  public synchronized void expect(long stamp, int changes) {
    if (isEmpty()) {
      depth.set(0);
      oldestMillis = System.currentTimeMillis();
    }
    depth.addAndGet(changes);
    own.lastItem = Math.max(own.lastItem, stamp);
  }

  public boolean isEmpty() {
    return hasPassed(Long.MAX_VALUE);
  }

  /** Whether every item up to a stamp is delivered, and every item of an earlier region. */
  public boolean hasPassed(long stamp) {
    List<Queue> all = queues;
    if (all == null) {
      return false;
    }
    for (Queue queue : all) {
      if (!queue.isEmpty() && queue.cursor < stamp) {
        return false;
      }
    }
    return true;
  }

  /** The number of index changes that wait. */
  public long depth() {
    return isEmpty() ? 0 : Math.max(1, depth.get());
  }

  public long ageMillis() {
    return isEmpty() ? 0 : Math.max(0, System.currentTimeMillis() - oldestMillis);
  }

  public boolean isDelivered(byte[] anchor, long stamp) {
    Queue queue = queueAt(anchor);
    return queue != null && stamp <= queue.cursor;
  }

  /** Whether this is a merged region's anchor, with nothing left to deliver. */
  public boolean isSpent(byte[] anchor) {
    Queue queue = queueAt(anchor);
    return queue != null && !queue.equals(own) && queue.isEmpty();
  }

  /** The oldest items, about as many as asked for; null if none can be delivered now. */
  @Nullable Parcel next(int maxChanges) throws IOException {
    for (Queue queue : loaded()) {
      long through = queue.equals(own) ? clock.watermark() - 1 : queue.lastItem;
      if (queue.isEmpty() || through <= queue.cursor) {
        continue;
      }
      Parcel parcel = new Parcel(queue, through);
      read(queue, through, cell -> add(parcel, cell, maxChanges));
      if (!parcel.items.isEmpty()) {
        oldestMillis = parcel.items.get(0).getCreatedMillis();
      }
      return parcel;
    }
    return null;
  }

  private static boolean add(Parcel parcel, Cell cell, int maxChanges) throws IOException {
    long stamp = AnchorLayout.stamp(CellUtil.cloneQualifier(cell));
    // A cursor cannot stand between the items of one stamp.
    if (parcel.changes >= maxChanges && stamp != parcel.stamps.get(parcel.stamps.size() - 1)) {
      parcel.through = stamp - 1;
      return false;
    }
    OutboxItem item = OutboxItem.parseFrom(CellUtil.cloneValue(cell));
    parcel.items.add(item);
    parcel.stamps.add(stamp);
    parcel.changes += changesIn(item);
    return true;
  }

  public static int changesIn(OutboxItem item) {
    return item.getAdditionsCount() + item.getConfirmationsCount() + item.getRemovalsCount();
  }

  private List<Queue> loaded() throws IOException {
    List<Queue> all = queues;
    if (all == null) {
      all = new ArrayList<>();
      long inherited = 0;
      if (own.anchor.isInRegion()) {
        own.anchor.others().stream().map(Queue::new).forEach(all::add);
        all.add(own);
      }
      for (Queue queue : all) {
        inherited += load(queue);
      }
      depth.addAndGet(inherited);
      queues = all;
    }
    return all;
  }

  /** Finds a queue's cursor and last item, and counts the changes between them. */
  private long load(Queue queue) throws IOException {
    queue.anchor.read(
        Collections.singletonList(
            ByteRange.withPrefix(AnchorLayout.qualifier(AnchorLayout.CURSOR, instance))),
        IsolationLevel.READ_COMMITTED,
        cell -> {
          queue.cursor = Bytes.toLong(CellUtil.cloneValue(cell));
          return false;
        });
    AtomicLong changes = new AtomicLong();
    read(
        queue,
        firstStamp - 1,
        cell -> {
          changes.addAndGet(changesIn(OutboxItem.parseFrom(CellUtil.cloneValue(cell))));
          long stamp = AnchorLayout.stamp(CellUtil.cloneQualifier(cell));
          synchronized (this) {
            queue.lastItem = Math.max(queue.lastItem, stamp);
          }
          return true;
        });
    return changes.get();
  }

  private void read(Queue queue, long through, Anchor.Visitor visitor) throws IOException {
    ByteRange qualifiers =
        new ByteRange(
            AnchorLayout.outboxQualifier(instance, queue.cursor + 1, 0),
            AnchorLayout.outboxQualifier(instance, through + 1, 0));
    // A write that failed after its WAL edit was durable finishes before it becomes readable.
    queue.anchor.read(
        Collections.singletonList(qualifiers), IsolationLevel.READ_UNCOMMITTED, visitor);
  }

  private @Nullable Queue queueAt(byte[] anchor) {
    List<Queue> all = queues;
    for (int i = 0; all != null && i < all.size(); i++) {
      if (Bytes.equals(all.get(i).anchor.row(), anchor)) {
        return all.get(i);
      }
    }
    return null;
  }
}
