package dev.sidekey.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Real rows from a gzipped TSV file with a header line. The first column is the row key, and an
 * empty field is a missing value. {@code data/README.md} among the resources has columns and
 * credits.
 */
public final class DataFile {
  private final List<String> columns;
  private final List<String> lines;

  private DataFile(List<String> all) {
    columns = List.of(all.get(0).split("\t", -1));
    lines = all.subList(1, all.size());
  }

  /** The sample of cities, or the file that {@code -Dsidekey.cities} names. */
  public static DataFile cities() throws IOException {
    return read("sidekey.cities", "/data/cities.tsv.gz");
  }

  /** The sample of Debian's packages, or the file that {@code -Dsidekey.packages} names. */
  public static DataFile packages() throws IOException {
    return read("sidekey.packages", "/data/debian-packages.tsv.gz");
  }

  private static DataFile read(String property, String sample) throws IOException {
    String path = System.getProperty(property);
    try (InputStream in =
        new GZIPInputStream(
            path == null
                ? requireNonNull(DataFile.class.getResourceAsStream(sample))
                : Files.newInputStream(Path.of(path)))) {
      return new DataFile(new String(in.readAllBytes(), UTF_8).lines().toList());
    }
  }

  public List<String> columns() {
    return columns;
  }

  public int size() {
    return lines.size();
  }

  /** Each row's values by column, in the file's order and without the missing ones. */
  public List<Map<String, String>> rows() {
    List<Map<String, String>> rows = new ArrayList<>();
    for (String line : lines) {
      String[] fields = line.split("\t", -1);
      Map<String, String> row = new LinkedHashMap<>();
      for (int i = 0; i < fields.length; i++) {
        if (!fields[i].isEmpty()) {
          row.put(columns.get(i), fields[i]);
        }
      }
      rows.add(row);
    }
    return rows;
  }

  /** Writes every row, with each value as text under its column's name. */
  public void load(Connection connection, TableName table, String family) throws IOException {
    byte[] familyBytes = Bytes.toBytes(family);
    try (BufferedMutator mutator = connection.getBufferedMutator(table)) {
      for (Map<String, String> row : rows()) {
        Put put = new Put(Bytes.toBytes(row.remove(columns.get(0))));
        row.forEach(
            (column, value) ->
                put.addColumn(familyBytes, Bytes.toBytes(column), Bytes.toBytes(value)));
        mutator.mutate(put);
      }
    }
  }

  /** The rows with no header line, as ImportTsv reads them. */
  public String tsv() {
    return lines.stream().collect(joining("\n", "", "\n"));
  }

  /** The value of {@code importtsv.columns} that stores the columns as {@link #load} does. */
  public String importTsvColumns(String family) {
    return columns.stream()
        .skip(1)
        .map(column -> family + ":" + column)
        .collect(joining(",", "HBASE_ROW_KEY,", ""));
  }
}
