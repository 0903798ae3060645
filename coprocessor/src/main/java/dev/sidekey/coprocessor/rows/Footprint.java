package dev.sidekey.coprocessor.rows;

import dev.sidekey.coprocessor.live.Families;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.entry.Version;
import dev.sidekey.field.Column;
import dev.sidekey.field.Field;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The columns of a row that must be read to know its entries in some indexes. */
public final class Footprint {
  private final Map<byte[], NavigableSet<byte[]>> columns = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final Set<byte[]> wholeFamilies = new TreeSet<>(Bytes.BYTES_COMPARATOR);
  private boolean existence;

  /** The indexes that it was made for, if it did not depend on what was written. */
  private @Nullable List<LiveIndex> fixedFor;

  /** For all of a row's entries. */
  public Footprint(Collection<LiveIndex> indexes) {
    for (LiveIndex index : indexes) {
      addColumnsOf(index);
      index.familyFields.forEach(field -> addFamily(field.family()));
    }
  }

  /**
   * For the entries that a write can change. Where each cell of a family makes entries of its own,
   * those are the written cells' entries alone, however wide the row is.
   *
   * @param rewritten the indexes in which the write can change every entry of the row
   */
  public Footprint(List<LiveIndex> indexes, List<LiveIndex> rewritten, List<Version> write) {
    fixedFor = indexes;
    for (LiveIndex index : indexes) {
      addColumnsOf(index);
      for (Field field : index.familyFields) {
        fixedFor = null;
        if (isInCondition(field, index) || rewritten.contains(index)) {
          addFamily(field.family());
        }
        for (Version cell : write) {
          if (!Bytes.equals(cell.family(), field.family())) {
            continue;
          }
          if (cell.isFamilyWide()) {
            addFamily(field.family());
          } else {
            qualifiers(cell.family()).add(cell.qualifier());
          }
        }
      }
    }
  }

  /** For whether a row has some keys, however wide it is. */
  public static Footprint ofKeys(LiveIndex index, Collection<byte[]> keys) {
    Footprint footprint = new Footprint(Collections.emptyList());
    footprint.addColumnsOf(index);
    for (Field field : index.familyFields) {
      if (isInCondition(field, index)) {
        footprint.addFamily(field.family());
      }
      for (byte[] key : keys) {
        footprint
            .qualifiers(field.family())
            .add(index.entries.qualifierOf(index.entries.keys().parse(key)));
      }
    }
    return footprint;
  }

  /** Whether the rows of a batch that touch these indexes can share it. */
  public boolean servesAnyWriteTo(List<LiveIndex> indexes) {
    return indexes.equals(fixedFor);
  }

  /** Whether it also matters if the row has any cell at all. */
  boolean needsExistence() {
    return existence;
  }

  /** The families to open. One that was dropped has no cells. */
  Set<byte[]> families(Families table) {
    Set<byte[]> families = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    for (byte[] family : table.names()) {
      if (existence || columns.containsKey(family)) {
        families.add(family);
      }
    }
    return families;
  }

  boolean isWhole(byte[] family) {
    return wholeFamilies.contains(family);
  }

  @Nullable NavigableSet<byte[]> columnsIn(byte[] family) {
    return columns.get(family);
  }

  private static boolean isInCondition(Field field, LiveIndex index) {
    return index.index.where() != null && index.index.where().fields().contains(field);
  }

  private void addColumnsOf(LiveIndex index) {
    existence |= index.entries.followsExistence();
    for (Column column : index.columns) {
      qualifiers(column.family()).add(column.qualifier());
    }
  }

  private void addFamily(byte[] family) {
    wholeFamilies.add(family);
    qualifiers(family);
  }

  private NavigableSet<byte[]> qualifiers(byte[] family) {
    return columns.computeIfAbsent(family, name -> new TreeSet<>(Bytes.BYTES_COMPARATOR));
  }
}
