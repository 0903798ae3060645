package dev.sidekey.chaos;

import org.apache.hadoop.hbase.util.Bytes;

/** Row keys: a shard from 0 to 9, a dash, and the row's number. */
final class Keys {
  private Keys() {}

  static byte[] of(int row) {
    return Bytes.toBytes(shard(row) + "-" + row);
  }

  static int shard(int row) {
    return row % 10;
  }

  static int number(byte[] key) {
    return Integer.parseInt(Bytes.toString(key, 2, key.length - 2));
  }

  /** Such a row is only incremented and appended to, since a delete would reset its count. */
  static boolean isCounter(int row) {
    return row % 7 == 0;
  }
}
