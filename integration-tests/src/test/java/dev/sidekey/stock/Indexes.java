package dev.sidekey.stock;

import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.client.admin.TableStatus;
import dev.sidekey.client.admin.Verification;
import dev.sidekey.client.admin.Verifier;
import dev.sidekey.harness.Await;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;

/** Indexes for a table about which nothing is known but its families. */
final class Indexes {
  /** Each costs a table, and some of HBase's tests have ten families. */
  private static final int MAX_GLOBAL = 3;

  private Indexes() {}

  /** Indexes every cell by its qualifier and value, and one column of the first family by value. */
  static String spec(TableDescriptor table, String qualifier) {
    StringBuilder fields = new StringBuilder();
    StringBuilder indexes = new StringBuilder();
    ColumnFamilyDescriptor[] families = table.getColumnFamilies();
    for (int i = 0; i < families.length; i++) {
      String family = Bytes.toStringBinary(families[i].getName()).replace("'", "''");
      fields.append(
          "  cells%d: {family: '%s', type: bytes, values: true, value_type: bytes}\n"
              .formatted(i, family));
      indexes.append("  local%d: {key: [cells%d], scope: local}\n".formatted(i, i));
      if (i < MAX_GLOBAL) {
        indexes.append("  global%d: {key: [cells%d]}\n".formatted(i, i));
      }
      if (i == 0) {
        fields.append("  one: {column: '%s:%s', type: bytes}\n".formatted(family, qualifier));
        indexes.append("  local_column: {key: [one], scope: local}\n");
      }
    }
    return "table: %s\nfields:\n%sindexes:\n%s".formatted(table.getTableName(), fields, indexes);
  }

  /** Compares every index with the table, once all its changes are delivered. */
  static List<Verification> verify(Connection connection, TableName table) throws IOException {
    TableStatus drained =
        new IndexAdmin(connection)
            .await(
                table,
                Await.PATIENCE,
                status ->
                    status.isReady()
                        && status.indexes().stream().allMatch(index -> index.outboxDepth() == 0));
    List<Verification> results = new ArrayList<>();
    for (IndexStatus index : drained.indexes()) {
      results.add(new Verifier(connection, table).verify(index.name()));
    }
    return results;
  }

  /** A rebuild would hide what the write path got wrong, so tests compare these afterwards. */
  static List<Integer> instances(TableStatus status) {
    return status.indexes().stream().map(IndexStatus::instance).toList();
  }
}
