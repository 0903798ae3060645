package dev.sidekey.format;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Where a global entry is in its index table. The key is the row; whatever does not fit goes on in
 * the qualifier, which ends with the kind of cell. Cells thus come in key order.
 *
 * <p>A cell's timestamp is the stamp of its change. An entry is confirmed when a confirmation, the
 * very next cell, has the same stamp, and that stamp's epoch is not below the floor of its row.
 */
public final class IndexTableLayout {
  public static final byte[] FAMILY = Bytes.toBytes("e");

  /** The table value that names an index table's data table. */
  public static final String DATA_TABLE = "sidekey.data.table";

  /** Well under HBase's limit, which also has to hold a region's name. */
  private static final int MAX_ROW_BYTES = 4096;

  private static final Pattern NAME =
      Pattern.compile(".*\\.sidekey\\.([^.]+)\\.([0-7][0-9a-f]{7})");

  private static final byte ENTRY = 0;
  private static final byte CONFIRMATION = 1;

  private IndexTableLayout() {}

  /** In the data table's namespace, so that it shares its quotas and server group. */
  public static TableName tableName(TableName data, String index, int instance) {
    return TableName.valueOf(
        data.getNamespaceAsString(),
        String.format(
            "%.120s.sidekey.%.60s.%08x",
            data.getQualifierAsString(), index.replaceAll("[^A-Za-z0-9_-]", "_"), instance));
  }

  /**
   * The instance of a data table's that a table was named for; 0 if it is a copy under another
   * name.
   */
  public static int instanceOf(TableName table, TableName data) {
    Matcher name = NAME.matcher(table.getQualifierAsString());
    int instance = name.matches() ? Integer.parseInt(name.group(2), 16) : 0;
    return instance != 0 && table.equals(tableName(data, name.group(1), instance)) ? instance : 0;
  }

  public static byte[] row(byte[] key) {
    return key.length <= MAX_ROW_BYTES ? key : Arrays.copyOf(key, MAX_ROW_BYTES);
  }

  /** The rows that hold a range of keys. The first and last may hold other keys too. */
  public static ByteRange rows(ByteRange keys) {
    byte[] end = keys.end();
    return new ByteRange(
        row(keys.start()), end.length <= MAX_ROW_BYTES ? end : ByteRange.after(row(end)));
  }

  public static byte[] entryQualifier(byte[] key) {
    return qualifier(key, ENTRY);
  }

  public static byte[] confirmationQualifier(byte[] key) {
    return qualifier(key, CONFIRMATION);
  }

  public static boolean isConfirmation(Cell cell) {
    byte[] qualifier = CellUtil.cloneQualifier(cell);
    return qualifier.length > 0 && qualifier[qualifier.length - 1] == CONFIRMATION;
  }

  /** The stamp of the entry in one of a row's cells if the next cell confirms it, and else 0. */
  public static long confirmedAt(Cell[] row, int entry, byte[] key) {
    long stamp = row[entry].getTimestamp();
    return entry + 1 < row.length
            && row[entry + 1].getTimestamp() == stamp
            && CellUtil.matchingQualifier(row[entry + 1], confirmationQualifier(key))
        ? stamp
        : 0;
  }

  /** The key of the entry that a cell holds or confirms. */
  public static byte[] key(Cell cell) {
    byte[] row = CellUtil.cloneRow(cell);
    int rest = cell.getQualifierLength() - 1;
    return rest <= 0 ? row : Bytes.add(row, Arrays.copyOf(CellUtil.cloneQualifier(cell), rest));
  }

  private static byte[] qualifier(byte[] key, byte kind) {
    int inRow = Math.min(key.length, MAX_ROW_BYTES);
    byte[] qualifier = Arrays.copyOfRange(key, inRow, key.length + 1);
    qualifier[qualifier.length - 1] = kind;
    return qualifier;
  }
}
