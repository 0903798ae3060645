package dev.sidekey.commands;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.client.admin.TableStatus;
import dev.sidekey.format.Calls;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.Output;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;

/** A table of two regions with rows in it, and the command as its operator would type it. */
final class Orders {
  static final byte[] FAMILY = toBytes("d");
  static final int ROWS = 600;
  static final String BY_MERCHANT = "by_merchant: {key: [merchant]}";
  static final String BY_STATUS = "by_status: {key: [status], scope: local}";

  final TableName name;
  final TableDescriptor original;
  private final Cluster cluster;
  private final Tables tables;
  private final Path directory;

  Orders(Cluster cluster, Path directory) throws IOException {
    this.cluster = cluster;
    this.directory = directory;
    tables = new Tables(cluster);
    name = tables.create("orders", List.of("d"), key(ROWS / 2));
    original = descriptor();
    List<Put> rows = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      rows.add(row(key(i), "m" + i % 10, "s" + i % 3, i));
    }
    put(rows);
  }

  static String key(int number) {
    return String.format("r%05d", number);
  }

  static Put row(String key, String merchant, String status, int amount) {
    return new Put(toBytes(key))
        .addColumn(FAMILY, toBytes("merchant"), toBytes(merchant))
        .addColumn(FAMILY, toBytes("status"), toBytes(status))
        .addColumn(FAMILY, toBytes("amount"), toBytes(Integer.toString(amount)));
  }

  void put(List<Put> rows) throws IOException {
    try (var table = cluster.connection().getTable(name)) {
      table.put(rows);
    }
  }

  String specText(String... indexes) {
    return """
        table: %s
        fields:
          merchant: d:merchant
          status: d:status
          amount: {column: "d:amount", type: long, stored: text}
          labels: {column: "d:labels", split: ";"}
        indexes: {%s}
        """
        .formatted(name, String.join(", ", indexes));
  }

  String spec(String... indexes) throws IOException {
    return file(specText(indexes));
  }

  String file(String text) throws IOException {
    return Files.writeString(Files.createTempFile(directory, "spec", ".yaml"), text).toString();
  }

  Output apply(String... indexes) throws IOException {
    return cluster.sidekey("apply", spec(indexes), "--wait", "--timeout=90").orFail();
  }

  /** Runs {@code sidekey COMMAND TABLE ARGUMENTS}. */
  Output run(String command, String... arguments) {
    return cluster.sidekey(
        Stream.concat(Stream.of(command, name.getNameAsString()), Arrays.stream(arguments))
            .toArray(String[]::new));
  }

  TableStatus status() throws IOException {
    return new IndexAdmin(cluster.connection()).status(name);
  }

  TableDescriptor descriptor() throws IOException {
    return tables.admin().getDescriptor(name);
  }

  List<TableName> indexTables() throws IOException {
    return Arrays.stream(tables.admin().listTableNames())
        .filter(table -> table.getNameAsString().startsWith(name + ".sidekey."))
        .toList();
  }

  /** The keys of the rows with a value, by a scan that no index speeds up. */
  List<String> scan(String column, String value) throws IOException {
    List<String> keys = new ArrayList<>();
    Scan scan = new Scan().setAttribute(Calls.PLAIN_SCAN_ATTRIBUTE, new byte[1]);
    try (var table = cluster.connection().getTable(name);
        var scanner = table.getScanner(scan)) {
      for (Result row : scanner) {
        if (value.equals(Bytes.toString(row.getValue(FAMILY, toBytes(column))))) {
          keys.add(Bytes.toString(row.getRow()));
        }
      }
    }
    return keys;
  }

  /** Asks the index {@code by_COLUMN}. */
  void assertAnswersAsAScan(String column, String value) throws IOException {
    Output output =
        run("query", column + " = '" + value + "'", "--index", "by_" + column, "--format", "keys");
    assertThat(output.orFail().out().lines().sorted()).isNotEmpty().isEqualTo(scan(column, value));
  }
}
