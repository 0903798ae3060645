package dev.sidekey.bench;

import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.util.Bytes;

/** A table with the workload's one family, through the plain HBase client. */
record OrderTable(Connection connection, TableName name) {

  static OrderTable create(Cluster cluster, TableName name, List<String> splits)
      throws IOException {
    new Tables(cluster)
        .create(
            name,
            List.of(
                ColumnFamilyDescriptorBuilder.newBuilder(Order.FAMILY)
                    .setDataBlockEncoding(DataBlockEncoding.FAST_DIFF)
                    .build()),
            Bytes.toByteArrays(splits.toArray(String[]::new)));
    return new OrderTable(cluster.connection(), name);
  }

  Table open() throws IOException {
    return connection.getTable(name);
  }

  void put(List<Put> puts) throws IOException {
    try (Table table = open()) {
      if (puts.size() == 1) {
        table.put(puts.get(0));
      } else {
        table.put(puts);
      }
    }
  }

  Result get(String key) throws IOException {
    try (Table table = open()) {
      return table.get(new Get(Bytes.toBytes(key)));
    }
  }

  List<Result> scan(Scan scan) throws IOException {
    List<Result> results = new ArrayList<>();
    try (Table table = open();
        ResultScanner rows = table.getScanner(scan)) {
      rows.forEach(results::add);
    }
    return results;
  }
}
