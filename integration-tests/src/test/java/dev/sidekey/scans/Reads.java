package dev.sidekey.scans;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.metrics.Counter;
import org.apache.hadoop.hbase.metrics.Gauge;
import org.apache.hadoop.hbase.metrics.MetricRegistries;
import org.apache.hadoop.hbase.util.Bytes;

/** Results as text that can be compared, and the counters of an embedded cluster. */
final class Reads {
  private Reads() {}

  /** A line for each cell, and a mark between results unless the scan lets servers cut them. */
  static List<String> lines(Table table, Scan scan) throws IOException {
    try (ResultScanner results = table.getScanner(new Scan(scan))) {
      return lines(results, !scan.getAllowPartialResults());
    }
  }

  static List<String> lines(Iterable<Result> results, boolean marks) {
    List<String> lines = new ArrayList<>();
    for (Result result : results) {
      for (Cell cell : result.isEmpty() ? new Cell[0] : result.rawCells()) {
        lines.add(
            String.join(
                " ",
                Bytes.toStringBinary(CellUtil.cloneRow(cell)),
                Bytes.toStringBinary(CellUtil.cloneFamily(cell)),
                Bytes.toStringBinary(CellUtil.cloneQualifier(cell)),
                cell.getTimestamp() + " " + cell.getType(),
                Bytes.toStringBinary(CellUtil.cloneValue(cell))));
      }
      if (marks) {
        lines.add("--");
      }
    }
    return lines;
  }

  /** Passes the rows in which d:qualifier has the value. */
  static SingleColumnValueFilter equal(String qualifier, String value) {
    SingleColumnValueFilter filter =
        new SingleColumnValueFilter(
            Bytes.toBytes("d"),
            Bytes.toBytes(qualifier),
            CompareOperator.EQUAL,
            Bytes.toBytes(value));
    filter.setFilterIfMissing(true);
    return filter;
  }

  static long spedUp(TableName table, String index) {
    return counter(table + "." + index + ".scansSpedUp");
  }

  static long notSpedUp(TableName table) {
    return counter(table + ".scansNotSpedUp");
  }

  private static long counter(String name) {
    return MetricRegistries.global().getMetricRegistries().stream()
        .flatMap(registry -> registry.get(name).stream())
        .mapToLong(
            metric ->
                metric instanceof Counter counter
                    ? counter.getCount()
                    : (Long) ((Gauge<?>) metric).getValue())
        .sum();
  }
}
