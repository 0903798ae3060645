package dev.sidekey.coprocessor.global;

import java.util.List;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.client.Mutation;

/** Changes that all fall in one region of an index table. */
final class Lot {
  final IndexTable table;
  final HRegionLocation location;
  final List<Mutation> changes;

  /** About the memory that they take. */
  final long weight;

  final boolean retried;

  Lot(
      IndexTable table,
      HRegionLocation location,
      List<Mutation> changes,
      long weight,
      boolean retried) {
    this.retried = retried;
    this.table = table;
    this.location = location;
    this.changes = changes;
    this.weight = weight;
  }

  String region() {
    return location.getRegion().getEncodedName();
  }
}
