package dev.sidekey.model;

import static dev.sidekey.model.ModelField.bytes;
import static dev.sidekey.model.ModelField.text;

import dev.sidekey.format.AnchorLayout;
import dev.sidekey.harness.EmbeddedCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.RawCell;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.regionserver.HRegion;

/** The truth: the data table as HBase itself reads it. */
record ModelTable(EmbeddedCluster cluster, Table table) {

  List<Result> scan() throws IOException {
    List<Result> rows = new ArrayList<>();
    try (ResultScanner scanner = table.getScanner(new Scan())) {
      scanner.forEach(rows::add);
    }
    return rows;
  }

  /** Each row's versions and tombstones. */
  Map<String, List<Cell>> rawRows() throws IOException {
    Map<String, List<Cell>> rows = new TreeMap<>();
    for (HRegion region : cluster.utility().getMiniHBaseCluster().getRegions(table.getName())) {
      for (Cell cell : StoredEntries.cells(region, new Scan().setRaw(true).readAllVersions())) {
        if (!CellUtil.matchingFamily(cell, AnchorLayout.FAMILY)) {
          rows.computeIfAbsent(text(CellUtil.cloneRow(cell)), row -> new ArrayList<>()).add(cell);
        }
      }
    }
    return rows;
  }

  /** A failure that shows a row's raw cells. */
  AssertionError fault(String what, String row) throws IOException {
    StringBuilder message = new StringBuilder(what);
    message.append(
        "\nRaw cells of <%s> at %d:"
            .formatted(RandomWrites.shown(row), System.currentTimeMillis()));
    for (Cell cell : rawRows().getOrDefault(row, List.of())) {
      message
          .append("\n  ")
          .append(RandomWrites.describe(cell))
          .append(" #" + cell.getSequenceId());
      ((RawCell) cell)
          .getTags()
          .forEachRemaining(tag -> message.append(" ttl " + Tag.getValueAsLong(tag)));
    }
    return new AssertionError(message.toString());
  }

  /** Whether, with no further write, a put may come to be seen or cease to be. */
  static boolean isInDoubt(Cell put, List<Cell> row) {
    return CellUtil.matchingFamily(put, bytes(ModelField.EXPIRING.family))
        || ((RawCell) put).getTags().hasNext()
        || row.stream().anyMatch(tombstone -> castsDoubt(tombstone, put));
  }

  private static boolean castsDoubt(Cell tombstone, Cell put) {
    boolean inFamily = CellUtil.matchingFamily(tombstone, put);
    boolean inColumn = CellUtil.matchingColumn(tombstone, put);
    boolean writtenUnder =
        put.getTimestamp() <= tombstone.getTimestamp()
            && put.getSequenceId() > tombstone.getSequenceId();
    return switch (tombstone.getType()) {
      case Put -> false;
      case Delete -> inColumn;
      case DeleteFamilyVersion -> inFamily;
      case DeleteColumn -> inColumn && writtenUnder;
      case DeleteFamily -> inFamily && writtenUnder;
    };
  }
}
