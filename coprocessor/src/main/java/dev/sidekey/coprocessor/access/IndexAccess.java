package dev.sidekey.coprocessor.access;

import dev.sidekey.entry.Entries;
import dev.sidekey.entry.RowEntries;
import dev.sidekey.field.Field;
import dev.sidekey.format.ParsedKey;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.KeyPart;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.regionserver.Store;
import org.jspecify.annotations.Nullable;

/** What one caller may be shown of one index: what they could work out from their own reads. */
public final class IndexAccess {
  private final Caller caller;
  private final Entries entries;
  private final Index index;

  /** The fields that decide which keys a row has. */
  private final List<Field> deciding = new ArrayList<>();

  private final Sight sight;
  private byte[] lastRow = {};
  private @Nullable RowEntries ofLastRow;

  public IndexAccess(Caller caller, Entries entries) throws IOException {
    this.caller = caller;
    this.entries = entries;
    index = entries.index();
    index.key().forEach(part -> deciding.add(part.field()));
    if (index.where() != null) {
      deciding.addAll(index.where().fields());
    }
    sight = caller.sight(deciding, entries.followsExistence());
  }

  /** Whether no key needs to be checked against its row. */
  public boolean seesAllKeys() {
    return sight == Sight.ALL;
  }

  public boolean seesNoKey() {
    return sight == Sight.NONE;
  }

  public boolean seesAllCoveredCells() throws IOException {
    return seesAllKeys()
        && index.isCovering()
        && caller.sight(index.fields(), entries.followsExistence()) == Sight.ALL;
  }

  /**
   * Whether the index holds every key that rows have as the caller sees them. It provides for a
   * cell that a label hides, since the cell says so, but not for one that is hidden for want of a
   * grant.
   */
  public boolean isComplete() throws IOException {
    if (sight.isGranted()) {
      return true;
    }
    List<Field> fields = fieldsWhoseAbsenceMakesKeys();
    return fields.isEmpty() || caller.sight(fields, false).isGranted();
  }

  /** Whether the row has this key as the caller sees it now. The row must be this region's. */
  public boolean sees(byte[] key, ParsedKey parsed) throws IOException {
    RowEntries visible = ofLastRow;
    if (visible == null || !Arrays.equals(lastRow, parsed.row())) {
      lastRow = parsed.row();
      visible =
          entries.ofVisible(lastRow, caller.read(lastRow, deciding, entries.followsExistence()));
      ofLastRow = visible;
    }
    // An always-recheck key stands for all the row's keys, and tells only that the row exists.
    return parsed.isRecheck() ? !visible.all().isEmpty() : visible.get(key) != null;
  }

  /**
   * Hiding a cell of the first key field only takes keys away, unless an older version lies under
   * it. Hiding any other can turn a part to missing, or make the index's condition true.
   */
  private List<Field> fieldsWhoseAbsenceMakesKeys() {
    Field first = index.key().get(0).field();
    List<Field> fields = new ArrayList<>();
    for (KeyPart part : index.key()) {
      // The family fields of one key all read the same cell.
      if (first.source() != Field.Source.FAMILY || part.field().source() != Field.Source.FAMILY) {
        fields.add(part.field());
      }
    }
    if (index.where() != null) {
      fields.addAll(index.where().fields());
    }
    fields.removeIf(field -> field.source() == Field.Source.ROW_KEY || sameColumn(first, field));
    Store store = caller.live.region.getStore(first.family());
    if (store != null && store.getColumnFamilyDescriptor().getMaxVersions() > 1) {
      fields.add(first);
    }
    return fields;
  }

  private static boolean sameColumn(Field a, Field b) {
    return a.source() == Field.Source.COLUMN
        && b.source() == Field.Source.COLUMN
        && a.column().equals(b.column());
  }
}
