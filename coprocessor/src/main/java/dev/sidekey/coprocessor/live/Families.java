package dev.sidekey.coprocessor.live;

import dev.sidekey.entry.Entries;
import dev.sidekey.entry.Retention;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.spec.Index;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** A table's data families, as far as their settings bear on an index. */
public final class Families {
  private final TableDescriptor table;
  private final Map<byte[], Retention> retentions = new TreeMap<>(Bytes.BYTES_COMPARATOR);

  public Families(TableDescriptor table) {
    this.table = table;
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      if (!Bytes.equals(family.getName(), AnchorLayout.FAMILY)) {
        retentions.put(family.getName(), Retention.of(family));
      }
    }
  }

  public Set<byte[]> names() {
    return retentions.keySet();
  }

  public Retention retention(byte[] family) {
    return retentions.getOrDefault(family, Retention.FOREVER);
  }

  /** The families that an index names, or all of them if any cell can give a row an entry. */
  public Set<byte[]> readBy(Index index) {
    return new Entries(index).families(names());
  }

  /** Changes whenever entries made under the earlier settings could be wrong or unprotected. */
  public long digest(Index index) {
    StringBuilder settings = new StringBuilder();
    for (byte[] name : readBy(index)) {
      ColumnFamilyDescriptor family = table.getColumnFamily(name);
      settings.append(Bytes.toStringBinary(name)).append(':');
      if (family != null) {
        settings
            .append(Retention.of(family).ttlMillis())
            .append(':')
            .append(family.getMaxVersions());
        settings.append(':').append(family.isNewVersionBehavior());
        settings.append(':').append(family.getEncryptionType());
      }
    }
    return UUID.nameUUIDFromBytes(Bytes.toBytes(settings.toString())).getMostSignificantBits();
  }

  /** Why this table cannot have the index, or null if it can. */
  public @Nullable String refusal(Index index) {
    for (byte[] name : readBy(index)) {
      ColumnFamilyDescriptor family = table.getColumnFamily(name);
      if (family != null && family.isNewVersionBehavior()) {
        return "index "
            + index.name()
            + " reads family "
            + Bytes.toStringBinary(name)
            + ", which has NEW_VERSION_BEHAVIOR; Sidekey knows only HBase's default rules for deletes";
      }
    }
    return null;
  }
}
