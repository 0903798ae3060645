package dev.sidekey.chaos;

import dev.sidekey.harness.BulkLoad;
import dev.sidekey.harness.Cluster;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;

/** Bulk-loads new values over rows that are being written. */
record Loader(
    Cluster cluster, Configuration client, Operations operations, Writer writer, Random random) {
  void step() {
    List<Operation> puts =
        Stream.generate(() -> operations.pickRow(random))
            .filter(row -> !Keys.isCounter(row))
            .limit(40)
            .map(row -> operations.load(row, random))
            .toList();
    List<Cell> cells =
        puts.stream()
            .flatMap(put -> ((Put) put.action()).getFamilyCellMap().values().stream())
            .flatMap(List::stream)
            .toList();
    List<Write> writes = puts.stream().map(writer::begin).toList();
    Object outcome = Result.EMPTY_RESULT;
    try {
      BulkLoad.run(cluster, client, ChaosRun.TABLE, cells);
    } catch (IOException | IllegalStateException e) {
      // The second is how HBase's tool reports some failures of its workers.
      outcome = e;
    }
    for (int i = 0; i < puts.size(); i++) {
      writer.end(puts.get(i), writes.get(i), outcome);
    }
  }
}
