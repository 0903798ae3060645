package dev.sidekey.demo;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingLong;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.harness.Cities;
import dev.sidekey.harness.Cities.City;
import dev.sidekey.harness.Cluster;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.BinaryPrefixComparator;
import org.apache.hadoop.hbase.filter.ByteArrayComparable;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.util.Bytes;
import picocli.CommandLine.Command;

/** The {@code demo} command. */
@Command(
    name = "sidekey demo",
    description =
        "Indexes real cities on an embedded cluster, and compares queries with full scans.")
public final class Demo extends Showroom {
  private static final byte[] FAMILY = Bytes.toBytes(Cities.FAMILY);
  private static final int RUNS = 7;

  private record Timed(List<City> answer, double millis) {}

  public static void main(String[] arguments) {
    new Demo().runAndExit(arguments);
  }

  @Override
  int show(Cluster cluster) throws Exception {
    Connection connection = cluster.connection();
    try (IndexedTable indexed = IndexedTable.open(connection, CITIES);
        Table plain = connection.getTable(CITIES)) {
      raceScans(connection, indexed);
      followWrites(plain, indexed);
    }
    out.println("\nTo try it by hand in the HBase shell: deploy/bin/sidekey sandbox\n");
    return 0;
  }

  private void raceScans(Connection connection, IndexedTable indexed) throws Exception {
    out.printf(
        "%nEach query beside a full scan that filters on the servers; medians of %d runs.%n", RUNS);
    race(
        "name = 'Springfield'",
        () -> byId(Cities.query(indexed, Query.where("name = 'Springfield'"))),
        () -> scan(connection, "name", new BinaryComparator(Bytes.toBytes("Springfield"))));
    race(
        "country = 'JP', by population desc, limit 5",
        () ->
            Cities.query(
                indexed, Query.where("country = 'JP'").orderBy("population desc").limit(5)),
        () ->
            scan(connection, "country", new BinaryComparator(Bytes.toBytes("JP"))).stream()
                .sorted(comparingLong(City::population).reversed())
                .limit(5)
                .toList());
    String north = "latitude >= 64.1 AND latitude < 64.2";
    race(
        north + ", by latitude",
        () -> Cities.query(indexed, Query.where(north).orderBy("latitude")),
        () ->
            scan(connection, "latitude", new BinaryPrefixComparator(Bytes.toBytes("64.1"))).stream()
                .filter(city -> city.latitude() >= 64.1 && city.latitude() < 64.2)
                .sorted(comparingDouble(City::latitude))
                .toList());
  }

  private void followWrites(Table plain, IndexedTable indexed) throws IOException {
    City city = Cities.query(indexed, Query.where("name = 'Tokyo'")).get(0);
    byte[] row = Bytes.toBytes(city.id());
    out.printf("%nA plain HBase client renames row %s from Tokyo to Edo.%n", city.id());
    plain.put(new Put(row).addColumn(FAMILY, Bytes.toBytes("name"), Bytes.toBytes("Edo")));
    ask(indexed, "name = 'Tokyo'");
    ask(indexed, "name = 'Edo'");
    out.println("\nIt deletes the row.");
    plain.delete(new Delete(row));
    ask(indexed, "name = 'Edo'");
  }

  private void ask(IndexedTable indexed, String condition) throws IOException {
    print(condition, Cities.query(indexed, Query.where(condition)));
  }

  private void race(String title, Callable<List<City>> query, Callable<List<City>> scan)
      throws Exception {
    Timed byScan = time(scan);
    Timed byIndex = time(query);
    if (!byIndex.answer().equals(byScan.answer())) {
      throw new IllegalStateException(
          title + ": the index gave " + byIndex.answer() + " and the scan " + byScan.answer());
    }
    print(title, byIndex.answer());
    out.printf(
        "    index %.1f ms, full scan %.1f ms, same rows%n", byIndex.millis(), byScan.millis());
  }

  private void print(String title, List<City> cities) {
    out.printf("%n  %s%n", title);
    for (City city : cities) {
      String people = city.population() == 0 ? "" : "%,d".formatted(city.population());
      out.printf(
          "    %-9s %-20s %s %11s %10.5f%n",
          city.id(), city.name(), city.country(), people, city.latitude());
    }
    if (cities.isEmpty()) {
      out.println("    no rows");
    }
  }

  private static Timed time(Callable<List<City>> work) throws Exception {
    List<City> answer = work.call();
    double[] millis = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      answer = work.call();
      millis[run] = (System.nanoTime() - start) / 1e6;
    }
    Arrays.sort(millis);
    return new Timed(answer, millis[RUNS / 2]);
  }

  private static List<City> scan(Connection connection, String column, ByteArrayComparable value)
      throws IOException {
    var filter =
        new SingleColumnValueFilter(FAMILY, Bytes.toBytes(column), CompareOperator.EQUAL, value);
    return Cities.scan(connection, CITIES, new Scan().setFilter(filter));
  }

  private static List<City> byId(List<City> cities) {
    return cities.stream().sorted(comparing(City::id)).toList();
  }
}
