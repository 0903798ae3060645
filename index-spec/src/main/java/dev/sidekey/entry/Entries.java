package dev.sidekey.entry;

import dev.sidekey.field.Column;
import dev.sidekey.field.Field;
import dev.sidekey.format.Format;
import dev.sidekey.format.KeyFormat;
import dev.sidekey.format.ParsedKey;
import dev.sidekey.format.ValueFormat;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.KeyPart;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The only place that knows what an index holds. Immutable.
 *
 * <p>A row has an entry for every key that it can come to have with no further write. Only the
 * entry of a state that surely holds now carries covered cells.
 */
public final class Entries {
  /** A row with more entries in one index has the always-recheck entry instead. */
  public static final int MAX_PER_ROW = 100_000;

  /** Likewise a row whose entries in one index would be larger than this in all. */
  public static final int MAX_BYTES_PER_ROW = 32 << 20;

  private final Index index;
  private final KeyFormat keys;
  private final ValueFormat values;
  private final List<Column> keyColumns = new ArrayList<>();
  private final byte @Nullable [] keyFamily;

  public Entries(Index index) {
    this.index = index;
    keys = new KeyFormat(index);
    values = new ValueFormat(index);
    byte[] family = null;
    for (KeyPart part : index.key()) {
      Field field = part.field();
      if (field.source() == Field.Source.FAMILY) {
        family = field.family();
      } else if (field.source() == Field.Source.COLUMN && !keyColumns.contains(field.column())) {
        keyColumns.add(field.column());
      }
    }
    keyFamily = family;
  }

  public Index index() {
    return index;
  }

  public KeyFormat keys() {
    return keys;
  }

  public ValueFormat values() {
    return values;
  }

  /** Whether any cell at all can bring an entry into being, as when the row key leads the key. */
  public boolean followsExistence() {
    return index.key().get(0).field().source() == Field.Source.ROW_KEY;
  }

  /** The families that the index names, and all of a table's if any cell can make an entry. */
  public Set<byte[]> families(Set<byte[]> all) {
    Set<byte[]> read = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    for (Field field : index.fields()) {
      if (field.source() != Field.Source.ROW_KEY) {
        read.add(field.family());
      }
    }
    if (followsExistence()) {
      read.addAll(all);
    }
    return read;
  }

  /** The family whose cells each make entries of their own, if there is one. */
  public byte @Nullable [] keyFamily() {
    return keyFamily;
  }

  /** Which cell of {@link #keyFamily} a key was made from. Empty also if it needs none. */
  public byte[] qualifierOf(ParsedKey key) {
    byte[] qualifier = key.qualifier();
    for (int part = 0; part < index.key().size() && qualifier.length == 0; part++) {
      byte[] named =
          key.isCut(part) ? null : qualifierNamedBy(index.key().get(part), key.value(part));
      qualifier = named != null ? named : qualifier;
    }
    return qualifier;
  }

  /** The only qualifier that gives a part this value, so that the key need not repeat it. */
  static byte @Nullable [] qualifierNamedBy(KeyPart part, byte @Nullable [] value) {
    Field field = part.field();
    return value != null
            && field.source() == Field.Source.FAMILY
            && !part.isCellValue()
            && field.isWholeQualifier()
            && !KeyFormat.isCut(value)
        ? field.rawOf(value)
        : null;
  }

  public RowEntries of(RowHistory row) {
    RowEntries entries = new RowEntries();
    if (row.isEmpty()) {
      return entries;
    }
    Membership membership = Membership.of(index.where(), row);
    if (membership.from == Format.NEVER) {
      return entries;
    }
    Combinations combinations = new Combinations(this, row, membership, entries);
    combinations.addRowKey(followsExistence() ? row.existence() : null);
    for (Column column : keyColumns) {
      combinations.addColumn(column, row.column(column));
    }
    if (keyFamily != null) {
      combinations.addFamily(row.family(keyFamily));
    }
    if (!combinations.enumerate()) {
      entries.overflow(Entry.plain(keys.recheckKey(row.row()), Format.NEVER));
    }
    return entries;
  }

  /** The entries of a row exactly as a read returned it, which a reader checks an entry against. */
  public RowEntries ofVisible(byte[] row, Cell @Nullable [] cells) {
    List<Version> versions = new ArrayList<>();
    for (int i = 0; cells != null && i < cells.length; i++) {
      versions.add(Version.visible(cells[i]));
    }
    return of(new RowHistory(row, versions, family -> Retention.FOREVER, 0));
  }
}
