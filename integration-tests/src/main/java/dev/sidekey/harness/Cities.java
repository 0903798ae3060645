package dev.sidekey.harness;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** A table of {@link DataFile#cities}: its indexes, and its rows as read without Sidekey. */
public final class Cities {
  public static final String FAMILY = "d";

  /** The indexed columns of one row. A missing population is 0. */
  public record City(String id, String name, String country, long population, double latitude) {

    public static City of(Result row) {
      String population = text(row, "population");
      return new City(
          Bytes.toString(row.getRow()),
          text(row, "name"),
          text(row, "country"),
          population == null || population.isEmpty() ? 0 : Long.parseLong(population),
          Double.parseDouble(text(row, "latitude")));
    }

    private static String text(Result row, String column) {
      return Bytes.toString(row.getValue(Bytes.toBytes(FAMILY), Bytes.toBytes(column)));
    }
  }

  private Cities() {}

  /** Creates the table with four regions, and no rows. */
  public static void create(Tables tables, TableName table) throws IOException {
    tables.create(
        table,
        List.of(ColumnFamilyDescriptorBuilder.of(FAMILY)),
        Bytes.toByteArrays(new String[] {"2", "3", "4"}));
  }

  public static String spec(TableName table) {
    return """
        table: %s
        fields:
          name: d:name
          country: d:country
          population: {column: d:population, type: long, stored: text}
          latitude: {column: d:latitude, type: double, stored: text}
        indexes:
          by_name:
            key: [name]
          by_country:
            key: [country, population desc]
          by_latitude:
            key: [latitude]
        """
        .formatted(table);
  }

  /** Runs a plain HBase scan, of only the columns that a {@link City} has. */
  public static List<City> scan(Connection connection, TableName name, Scan scan)
      throws IOException {
    for (String column : List.of("name", "country", "population", "latitude")) {
      scan.addColumn(Bytes.toBytes(FAMILY), Bytes.toBytes(column));
    }
    List<City> cities = new ArrayList<>();
    try (Table table = connection.getTable(name);
        ResultScanner rows = table.getScanner(scan)) {
      rows.forEach(row -> cities.add(City.of(row)));
    }
    return cities;
  }

  /** Runs a Sidekey query. */
  public static List<City> query(IndexedTable table, Query query) throws IOException {
    List<City> cities = new ArrayList<>();
    try (Rows rows = table.query(query)) {
      rows.forEach(row -> cities.add(City.of(row.result())));
    }
    return cities;
  }
}
