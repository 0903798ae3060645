package dev.sidekey.client.stream;

import dev.sidekey.client.region.Columns;
import dev.sidekey.client.region.Store;
import dev.sidekey.format.ByteRange;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** What the streams of one query share. */
public final class Reading {
  final Store store;
  private final Columns columns;
  private final boolean guarded;
  private KeyRanges ignored = KeyRanges.NONE;
  private byte @Nullable [] anyRegion;
  private long entriesRead;
  private long rowsFetched;

  /**
   * @param columns what the query needs of each row
   * @param guarded whether index tables are closed to clients
   */
  public Reading(Store store, Columns columns, boolean guarded) {
    this.store = store;
    this.columns = columns;
    this.guarded = guarded;
  }

  /** A lane's entries. Those of rows outside {@code rows} may be left out. */
  public Candidates entries(Lane lane, ByteRange rows, PageSize sizes) {
    return guarded || lane.index.isLocal()
        ? new RegionEntries(this, lane, rows, sizes)
        : new TableEntries(this, lane, sizes);
  }

  /** The data table's rows, with their keys as positions. */
  public Candidates rows(KeyRanges rows, PageSize sizes) {
    return new TableRows(this, rows, columns, sizes);
  }

  public Result[] fetch(List<byte[]> rows) throws IOException {
    rowsFetched += rows.size();
    return store.get(rows, columns);
  }

  /** The rows that the query scans, so that no index needs to cover them. */
  public KeyRanges ignored() {
    return ignored;
  }

  public void ignore(KeyRanges rows) {
    ignored = rows;
  }

  public long entriesRead() {
    return entriesRead;
  }

  public long rowsFetched() {
    return rowsFetched;
  }

  /** A row of any region in a range, at random so that queries spread over the servers. */
  byte[] anyRegion(ByteRange rows) throws IOException {
    if (anyRegion == null || !rows.contains(anyRegion)) {
      List<ByteRange> regions = store.regions(rows);
      anyRegion =
          regions.isEmpty()
              ? rows.start()
              : regions.get(ThreadLocalRandom.current().nextInt(regions.size())).start();
    }
    return anyRegion;
  }

  void countEntries(int entries) {
    entriesRead += entries;
  }

  void countRows(int rows) {
    rowsFetched += rows;
  }
}
