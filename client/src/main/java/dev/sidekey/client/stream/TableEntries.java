package dev.sidekey.client.stream;

import dev.sidekey.client.region.Columns;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.IndexTableLayout;
import dev.sidekey.format.ParsedKey;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;

/** A global index's entries, from its table. */
final class TableEntries extends Scanned {
  private static final Columns ALL = Columns.all();

  private final Reading reading;
  private final Lane lane;

  TableEntries(Reading reading, Lane lane, PageSize sizes) {
    super(reading.store, lane.index.table(), lane.keys, ALL, sizes);
    this.reading = reading;
    this.lane = lane;
  }

  @Override
  byte[] leastKey(byte[] position) {
    return lane.leastKey(position);
  }

  @Override
  ByteRange rowsOf(ByteRange keys) {
    return IndexTableLayout.rows(keys);
  }

  @Override
  byte[] keyAfter(byte[] row) {
    return ByteRange.afterPrefix(row);
  }

  @Override
  void read(List<Result> rows, Page page) {
    for (Result row : rows) {
      Cell[] cells = row.rawCells();
      for (int i = 0; i < cells.length; i++) {
        if (IndexTableLayout.isConfirmation(cells[i])) {
          continue;
        }
        reading.countEntries(1);
        byte[] key = IndexTableLayout.key(cells[i]);
        if (lane.contains(key)) {
          ParsedKey parsed = lane.index.keys().parse(key);
          boolean confirmed =
              lane.index.believes(parsed.row(), IndexTableLayout.confirmedAt(cells, i, key));
          page.add(lane.candidate(key, parsed, CellUtil.cloneValue(cells[i]), confirmed));
        }
      }
    }
  }
}
