package dev.sidekey.coprocessor.verify;

import dev.sidekey.format.ByteRange;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import org.apache.hadoop.hbase.Cell;

/** Where an index keeps its entries. */
interface EntryStore {
  /** Is handed cells in key order. */
  interface Visitor {
    /** Returns false to stop. A scan from this key on goes on with the very same cell. */
    boolean proceed(byte[] key);

    /** Its confirmation is not looked at. */
    void entry(StoredEntry entry) throws IOException;

    /** A cell that is in no place where Sidekey writes. */
    void garbled(Cell cell);
  }

  /** Those of the keys that have an entry. */
  Map<byte[], StoredEntry> get(NavigableSet<byte[]> keys) throws IOException;

  /** Visits the cells in a range of keys. */
  void scan(ByteRange keys, Visitor visitor) throws IOException;

  /** The highest timestamp that the region can have given an entry so far. */
  long latestTimestamp();

  /** Removes garbled cells, and returns false if it cannot. */
  boolean erase(List<Cell> garbled) throws IOException;

  /** Removes, as far as it can, what outranks the region's own changes to these keys. */
  void makeWay(Set<byte[]> keys) throws IOException;
}
