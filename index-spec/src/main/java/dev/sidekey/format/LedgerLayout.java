package dev.sidekey.format;

import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;

/** The ledger table: one row for each table, so that one Get gives a consistent picture. */
public final class LedgerLayout {
  public static final TableName TABLE = TableName.valueOf("sidekey:ledger");
  public static final byte[] FAMILY = Bytes.toBytes("l");

  /** A Catalog message. */
  public static final byte[] CATALOG = {'c'};

  /**
   * A counter, which servers poll. Every change of the row is a RowMutations that also adds one to
   * it: unlike a Put, an Increment takes effect even after the ledger moves to a slower clock.
   */
  public static final byte[] REVISION = {'r'};

  /** Starts the qualifier of a Tenure message. The region's encoded name follows. */
  public static final byte TENURE = 't';

  /** Starts the qualifier of a Wish message. The index's name follows. */
  public static final byte WISH = 'w';

  private LedgerLayout() {}

  public static byte[] row(TableName table) {
    return table.getName();
  }

  public static byte[] qualifier(byte kind, String name) {
    return Bytes.add(new byte[] {kind}, Bytes.toBytes(name));
  }

  public static String name(byte[] qualifier) {
    return Bytes.toString(qualifier, 1, qualifier.length - 1);
  }
}
