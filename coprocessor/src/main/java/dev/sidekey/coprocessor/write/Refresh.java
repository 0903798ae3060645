package dev.sidekey.coprocessor.write;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A write of no cells that brings some of a row's entries in line with the row. Background work
 * enters this way, so that it takes HBase's locks before Sidekey's, like every other writer.
 */
public final class Refresh extends Put {
  /** By instance: keys to remove if the row lacks them, and else to write and confirm again. */
  final Map<Integer, Set<byte[]>> suspects = new HashMap<>();

  /** Whether all the row's entries in those instances are written too, since any may be missing. */
  final boolean everything;

  public Refresh(byte[] row, boolean everything) {
    super(row, true);
    this.everything = everything;
    setDurability(Durability.SYNC_WAL);
  }

  /** Has the row refreshed in an instance. Add the suspect keys, if any, to the result. */
  public Set<byte[]> in(int instance) {
    return suspects.computeIfAbsent(instance, id -> new TreeSet<>(Bytes.BYTES_COMPARATOR));
  }
}
