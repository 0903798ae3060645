package dev.sidekey.coprocessor.live;

import dev.sidekey.coprocessor.hidden.Anchor;
import dev.sidekey.coprocessor.outbox.Outbox;
import dev.sidekey.entry.Entries;
import dev.sidekey.entry.RowEntries;
import dev.sidekey.field.Column;
import dev.sidekey.field.Field;
import dev.sidekey.format.Stamps;
import dev.sidekey.format.proto.Undecodable;
import dev.sidekey.spec.Index;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.jspecify.annotations.Nullable;

/** One instance, as one region maintains it. */
public final class LiveIndex {
  private static final int MAX_SAMPLES = 3;

  public final ServerIndex shared;
  public final int id;
  public final Entries entries;
  public final Index index;

  /** The epoch that it was started in. A later one has its own spans, and its own object. */
  public final long epoch;

  /** The fixed columns that its entries depend on. */
  public final List<Column> columns = new ArrayList<>();

  /** The fields that stand for all of a family's cells. */
  public final List<Field> familyFields = new ArrayList<>();

  public final AtomicLong rowsBuilt = new AtomicLong();

  /** The sequence id by which this epoch's build had written its last local entry. */
  public volatile long builtThrough;

  /** Keys that a verification is looking at. A write takes out those that it changes. */
  public volatile @Nullable Set<byte[]> untouchedKeys;

  private final @Nullable Outbox outbox;
  private final Undecodable.Builder undecodable = Undecodable.newBuilder();

  public LiveIndex(ServerIndex shared, Anchor anchor, StampClock clock, Undecodable inherited) {
    this.shared = shared;
    id = shared.id;
    epoch = Stamps.epochOf(clock.stamp());
    entries = shared.entries;
    index = entries.index();
    for (Field field : index.fields()) {
      if (field.source() == Field.Source.COLUMN) {
        columns.add(field.column());
      } else if (field.source() == Field.Source.FAMILY) {
        familyFields.add(field);
      }
    }
    outbox = shared.isLocal() ? null : new Outbox(id, anchor, clock);
    undecodable.setCount(inherited.getCount());
    inherited.getSamplesList().stream().limit(MAX_SAMPLES).forEach(undecodable::addSamples);
  }

  public boolean isLocal() {
    return outbox == null;
  }

  /** Only for a global index. */
  public Outbox outbox() {
    return Objects.requireNonNull(outbox);
  }

  public boolean followsWrites() {
    return index.writes() != Index.Writes.MANUAL;
  }

  /** Whether writing a cell can change a row's entries. */
  public boolean isTouchedBy(Cell cell) {
    if (entries.followsExistence() || isColumnTouchedBy(cell)) {
      return true;
    }
    for (Field field : familyFields) {
      if (CellUtil.matchingFamily(cell, field.family())
          && (isFamilyWide(cell) || field.takes(CellUtil.cloneQualifier(cell)))) {
        return true;
      }
    }
    return false;
  }

  public boolean isColumnTouchedBy(Cell cell) {
    for (Column column : columns) {
      if ((CellUtil.matchingQualifier(cell, column.qualifier()) || isFamilyWide(cell))
          && CellUtil.matchingFamily(cell, column.family())) {
        return true;
      }
    }
    return false;
  }

  /** Counts the values that did not decode, apart from those that the row had before. */
  public void countUndecodable(RowEntries now, @Nullable RowEntries before) {
    if (now.undecodable().isEmpty()) {
      return;
    }
    List<String> fresh = new ArrayList<>(now.undecodable());
    if (before != null) {
      fresh.removeAll(new HashSet<>(before.undecodable()));
    }
    synchronized (undecodable) {
      undecodable.setCount(undecodable.getCount() + fresh.size());
      fresh.stream()
          .limit(MAX_SAMPLES - undecodable.getSamplesCount())
          .forEach(undecodable::addSamples);
    }
  }

  public Undecodable undecodable() {
    synchronized (undecodable) {
      return undecodable.build();
    }
  }

  private static boolean isFamilyWide(Cell cell) {
    return cell.getQualifierLength() == 0
        && (cell.getType() == Cell.Type.DeleteFamily
            || cell.getType() == Cell.Type.DeleteFamilyVersion);
  }
}
