package dev.sidekey.client.stream;

import dev.sidekey.client.region.Columns;
import dev.sidekey.format.ByteRange;
import java.util.List;
import org.apache.hadoop.hbase.client.Result;

/** Rows of the data table. */
final class TableRows extends Scanned {
  private final Reading reading;

  TableRows(Reading reading, KeyRanges rows, Columns columns, PageSize sizes) {
    super(reading.store, reading.store.name(), rows, columns, sizes);
    this.reading = reading;
  }

  @Override
  byte[] leastKey(byte[] position) {
    return position;
  }

  @Override
  ByteRange rowsOf(ByteRange keys) {
    return keys;
  }

  @Override
  byte[] keyAfter(byte[] row) {
    return ByteRange.after(row);
  }

  @Override
  void read(List<Result> rows, Page page) {
    reading.countRows(rows.size());
    for (Result row : rows) {
      page.add(new Candidate(row.getRow(), row.getRow(), row.rawCells(), null));
    }
  }
}
