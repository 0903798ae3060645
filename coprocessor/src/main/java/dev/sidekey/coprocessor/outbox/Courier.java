package dev.sidekey.coprocessor.outbox;

import dev.sidekey.coprocessor.global.IndexTable;
import dev.sidekey.coprocessor.work.Job;
import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.format.Format;
import dev.sidekey.format.IndexMutations;
import dev.sidekey.format.proto.OutboxItem;
import dev.sidekey.spec.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.client.Mutation;
import org.jspecify.annotations.Nullable;

/** Delivers the outboxes of all of a server's regions to one index table, in large batches. */
public final class Courier {
  /** Long enough for many writes to share a delivery. */
  private static final long GATHER_MILLIS = 100;

  private static final int CHANGES_PER_ROUND = 16_000;

  private final IndexTable table;
  private final Index index;
  private final Trouble trouble;
  private final Job job;
  private final Set<Outbox> outboxes = ConcurrentHashMap.newKeySet();
  private int turn;

  public Courier(IndexTable table, Index index, ScheduledExecutorService threads, Trouble trouble) {
    this.table = table;
    this.index = index;
    this.trouble = trouble;
    job = new Job(threads, this::deliver, this::failed);
  }

  public void serve(Outbox outbox) {
    outboxes.add(outbox);
    job.wake();
  }

  public void leave(Outbox outbox) {
    outboxes.remove(outbox);
  }

  /** Items have been committed. */
  public void deliverSoon() {
    job.wakeWithin(GATHER_MILLIS);
  }

  /** A query is waiting. */
  public void deliverNow() {
    job.wake();
  }

  public void stop() {
    job.stop();
  }

  private long deliver() throws IOException {
    List<Outbox.Parcel> parcels = new ArrayList<>();
    List<Outbox> inTurn = new ArrayList<>(outboxes);
    Collections.rotate(inTurn, turn++);
    int room = CHANGES_PER_ROUND;
    for (int i = 0; i < inTurn.size() && room > 0; i++) {
      Outbox.Parcel parcel = take(inTurn.get(i), room);
      if (parcel != null) {
        parcels.add(parcel);
        room -= parcel.changes;
      }
    }

    List<Mutation> changes = new ArrayList<>();
    for (Outbox.Parcel parcel : parcels) {
      addChanges(parcel, changes);
      if (!addsAndConfirms()) {
        addConfirmations(parcel, changes);
      }
    }
    table.write(changes);

    if (addsAndConfirms()) {
      // Sent together by a server that has lost its region, an entry and its confirmation could
      // bring back what has since been removed and compacted away.
      changes.clear();
      parcels.removeIf(parcel -> !attempt(parcel::save));
      parcels.forEach(parcel -> addConfirmations(parcel, changes));
      table.write(changes);
    }
    parcels.forEach(parcel -> attempt(parcel::delivered));

    if (room <= 0 && !parcels.isEmpty()) {
      return 0;
    }
    return outboxes.stream().allMatch(Outbox::isEmpty) ? Job.IDLE : GATHER_MILLIS;
  }

  private boolean addsAndConfirms() {
    return index.writes() == Index.Writes.DEFERRED && index.isCovering();
  }

  private void addChanges(Outbox.Parcel parcel, List<Mutation> changes) {
    for (int i = 0; i < parcel.items.size(); i++) {
      OutboxItem item = parcel.items.get(i);
      long stamp = parcel.stamps.get(i);
      for (OutboxItem.Change change : item.getAdditionsList()) {
        changes.add(
            IndexMutations.add(
                change.getKey().toByteArray(),
                change.getValue().toByteArray(),
                expiry(change),
                stamp));
      }
      for (int k = 0; k < item.getRemovalsCount(); k++) {
        changes.add(
            IndexMutations.remove(item.getRemovals(k).toByteArray(), index.isCovering(), stamp));
      }
    }
  }

  private void addConfirmations(Outbox.Parcel parcel, List<Mutation> changes) {
    for (int i = 0; i < parcel.items.size(); i++) {
      long stamp = parcel.stamps.get(i);
      // After a split, the other daughter may have removed this entry long before we added it.
      if (!addsAndConfirms() || parcel.isOfThisEpoch(stamp)) {
        for (OutboxItem.Change change : parcel.items.get(i).getConfirmationsList()) {
          changes.add(IndexMutations.confirm(change.getKey().toByteArray(), expiry(change), stamp));
        }
      }
    }
  }

  private static long expiry(OutboxItem.Change change) {
    return change.getExpiry() == 0 ? Format.NEVER : change.getExpiry();
  }

  private Outbox.@Nullable Parcel take(Outbox outbox, int room) {
    List<Outbox.@Nullable Parcel> taken = new ArrayList<>();
    return attempt(() -> taken.add(outbox.next(room))) ? taken.get(0) : null;
  }

  private interface RegionStep {
    void run() throws IOException;
  }

  /** One region's trouble must not hold up the others. */
  private boolean attempt(RegionStep step) {
    try {
      step.run();
      return true;
    } catch (NotServingRegionException closing) {
      return false;
    } catch (IOException e) {
      failed(e);
      return false;
    }
  }

  private void failed(Throwable failure) {
    trouble.record("delivering the outbox to " + table.name(), failure);
  }
}
