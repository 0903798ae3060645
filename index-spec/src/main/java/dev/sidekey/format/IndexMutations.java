package dev.sidekey.format;

import static dev.sidekey.format.IndexTableLayout.FAMILY;

import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Put;

/** The three changes that an index table knows. Each loses to any change with a higher stamp. */
public final class IndexMutations {
  private static final byte[] EMPTY = new byte[0];

  private IndexMutations() {}

  /** Adds an entry, or replaces it; either way it is then unconfirmed. */
  public static Put add(byte[] key, byte[] value, long expiry, long stamp) {
    return put(key, IndexTableLayout.entryQualifier(key), value, expiry, stamp);
  }

  /** Not synced: an entry that a crash leaves unconfirmed is checked, and reported, by readers. */
  public static Put confirm(byte[] key, long expiry, long stamp) {
    return put(key, IndexTableLayout.confirmationQualifier(key), EMPTY, expiry, stamp)
        .setDurability(Durability.ASYNC_WAL);
  }

  public static Delete remove(byte[] key, boolean covering, long stamp) {
    Delete delete = new Delete(IndexTableLayout.row(key));
    delete.addColumns(FAMILY, IndexTableLayout.entryQualifier(key), stamp);
    return covering
        ? delete.addColumns(FAMILY, IndexTableLayout.confirmationQualifier(key), stamp)
        : delete;
  }

  private static Put put(byte[] key, byte[] qualifier, byte[] value, long expiry, long stamp) {
    Put put = new Put(IndexTableLayout.row(key), true).addColumn(FAMILY, qualifier, stamp, value);
    if (expiry < Format.NEVER - Format.CLOCK_SKEW_MILLIS) {
      // HBase expires a cell at its timestamp plus its TTL, which may well be negative here.
      put.setTTL(expiry + Format.CLOCK_SKEW_MILLIS - stamp);
    }
    return put;
  }
}
