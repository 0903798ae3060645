package dev.sidekey.mapreduce;

import dev.sidekey.entry.Entries;
import dev.sidekey.field.Field;
import dev.sidekey.format.AnchorLayout;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.util.Bytes;

/** What the job reads of a snapshot: the raw cells that an index's entries can depend on. */
final class SnapshotRows {
  private SnapshotRows() {}

  static Scan scan(Entries entries, TableDescriptor table) {
    Scan scan = new Scan().setRaw(true).readAllVersions().setCacheBlocks(false);
    families(entries, table).forEach(scan::addFamily);
    if (!scan.hasFamilies()) {
      throw new IllegalArgumentException(
          table.getTableName() + " has none of the families that the index reads");
    }
    // A raw scan cannot name columns. A family's tombstones have the empty qualifier.
    FilterList columns = new FilterList(FilterList.Operator.MUST_PASS_ONE, only(new byte[0]));
    boolean wholeFamilies = entries.followsExistence();
    for (Field field : entries.index().fields()) {
      wholeFamilies |= field.source() == Field.Source.FAMILY;
      if (field.source() == Field.Source.COLUMN) {
        columns.addFilter(only(field.column().qualifier()));
      }
    }
    return wholeFamilies ? scan : scan.setFilter(columns);
  }

  /** One that was dropped has no cells. */
  static Set<byte[]> families(Entries entries, TableDescriptor table) {
    Set<byte[]> data = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    data.addAll(table.getColumnFamilyNames());
    data.remove(AnchorLayout.FAMILY);
    Set<byte[]> read = entries.families(data);
    read.retainAll(data);
    return read;
  }

  private static QualifierFilter only(byte[] qualifier) {
    return new QualifierFilter(CompareOperator.EQUAL, new BinaryComparator(qualifier));
  }
}
