package dev.sidekey.writes;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Row;
import dev.sidekey.client.Rows;
import dev.sidekey.client.admin.TableStatus;
import dev.sidekey.format.ParsedKey;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.Tables;
import dev.sidekey.model.StoredEntries;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;

/** A table that has each of its indexes twice, global and local. The two must always agree. */
final class BothScopes implements AutoCloseable {
  static final String LOCAL = "local_";

  final TableName name;
  final Table table;
  final IndexedTable indexed;
  private final EmbeddedCluster cluster;
  private final Tables tables;

  /** The fields, and each index, are the inside of a YAML map in braces. */
  BothScopes(
      EmbeddedCluster cluster,
      TableDescriptor descriptor,
      String fields,
      Map<String, String> indexes)
      throws IOException {
    this.cluster = cluster;
    tables = new Tables(cluster);
    name = descriptor.getTableName();
    StringBuilder spec =
        new StringBuilder("table: %s\nfields: {%s}\nindexes:\n".formatted(name, fields));
    indexes.forEach(
        (index, yaml) ->
            spec.append(
                "  %s: {%s}\n  %s: {%2$s, scope: local}\n".formatted(index, yaml, LOCAL + index)));
    tables.admin().createTable(descriptor);
    tables.install(name, spec.toString());
    tables.awaitReady(name);
    table = cluster.connection().getTable(name);
    indexed = IndexedTable.open(cluster.connection(), name);
  }

  /** Each cell is {@code family:qualifier=value}. */
  static Put put(String row, String... cells) {
    return put(row, HConstants.LATEST_TIMESTAMP, cells);
  }

  static Put put(String row, long timestamp, String... cells) {
    Put put = new Put(toBytes(row));
    for (String cell : cells) {
      byte[][] parts = Bytes.toByteArrays(cell.split("[:=]", 3));
      put.addColumn(parts[0], parts[1], timestamp, parts[2]);
    }
    return put;
  }

  /** The keys of the rows that an index finds. */
  List<String> found(String index, String condition) throws IOException {
    return answer(index, Query.where(condition), row -> Bytes.toString(row.key()));
  }

  /** One field of each row that an index finds, which a covering entry can give alone. */
  List<String> selected(String index, String condition, String field) throws IOException {
    return answer(index, Query.where(condition).select(field), row -> row.getString(field));
  }

  <T> List<T> ask(Query query, Function<Row, T> reading) throws IOException {
    List<T> answer = new ArrayList<>();
    try (Rows rows = indexed.query(query)) {
      rows.forEach(row -> answer.add(reading.apply(row)));
    }
    return answer;
  }

  /** The first values of a row's entries, once the outbox is empty. */
  List<String> entries(String index, String row) throws IOException {
    List<String> global = entriesInOneScope(index, row);
    assertThat(entriesInOneScope(LOCAL + index, row)).as("local entries").isEqualTo(global);
    return global;
  }

  List<String> entriesInOneScope(String index, String row) throws IOException {
    return keys(index).stream()
        .filter(key -> row.equals(Bytes.toString(key.row())))
        .map(key -> Bytes.toString(key.value(0)))
        .toList();
  }

  List<ParsedKey> keys(String index) throws IOException {
    TableStatus drained = tables.awaitDrained(name);
    return StoredEntries.keys(cluster, name, drained.index(index));
  }

  /** The only region of the data table, or of an index table. */
  HRegion region(TableName of) {
    return cluster.utility().getMiniHBaseCluster().getRegions(of).get(0);
  }

  @Override
  public void close() throws IOException {
    indexed.close();
    table.close();
    tables.drop(name);
  }

  private List<String> answer(String index, Query query, Function<Row, String> reading)
      throws IOException {
    List<String> global = ask(query.useIndex(index), reading);
    assertThat(ask(query.useIndex(LOCAL + index), reading))
        .as("the local answer to %s", query)
        .containsExactlyInAnyOrderElementsOf(global);
    return global;
  }
}
