package dev.sidekey.processes;

import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.harness.Cities;
import dev.sidekey.harness.Cities.City;
import dev.sidekey.harness.DataFile;
import dev.sidekey.harness.OnProcessCluster;
import dev.sidekey.harness.ProcessCluster;
import dev.sidekey.harness.Tables;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.mapreduce.ImportTsv;
import org.junit.jupiter.api.Test;

/** From a table that ImportTsv filled to right answers, with only the stock shell in between. */
@OnProcessCluster
class OperatorInstallIT {
  private static final long SEED = Long.getLong("sidekey.seed", 1);
  private static final int QUERIES = 200;

  /** A query, and how to answer it from all the rows. */
  private record Question(String text, Query query, Predicate<City> filter, int top) {
    static Question of(Predicate<City> filter, String condition, Object... values) {
      return new Question(
          condition + " " + List.of(values), Query.where(condition, values), filter, 0);
    }

    Question largest(int count) {
      return new Question(
          "top " + count + " of " + text,
          query.orderBy("population desc").limit(count),
          filter,
          count);
    }
  }

  @Test
  void queriesEqualAFilteredFullScan(ProcessCluster cluster, Tables tables) throws Exception {
    TableName table = Tables.uniqueName("cities");
    DataFile file = DataFile.cities();
    Cities.create(tables, table);
    cluster
        .tool(
            ImportTsv.class,
            "-Dimporttsv.columns=" + file.importTsvColumns(Cities.FAMILY),
            table.getNameAsString(),
            cluster.upload("cities.tsv", file.tsv()))
        .orFail();
    List<City> all = Cities.scan(cluster.connection(), table, new Scan());
    assertThat(all).hasSize(file.size());

    cluster.shell(
        """
        disable '%1$s'
        alter '%1$s', METHOD => 'table_att', 'coprocessor' => '%2$s|dev.sidekey.coprocessor.IndexObserver||spec=%3$s'
        enable '%1$s'
        """
            .formatted(
                table,
                cluster.coprocessorJar(),
                cluster.upload("cities.yaml", Cities.spec(table))));
    tables.awaitReady(table);
    assertThat(Cities.scan(cluster.connection(), table, new Scan())).isEqualTo(all);

    Random random = new Random(SEED);
    int answered = 0;
    try (IndexedTable indexed = IndexedTable.open(cluster.connection(), table)) {
      for (int i = 0; i < QUERIES; i++) {
        Question question = question(all.get(random.nextInt(all.size())), random);
        List<City> found = Cities.query(indexed, question.query());
        check(question, found, all.stream().filter(question.filter()).toList());
        answered += found.isEmpty() ? 0 : 1;
      }
    }
    assertThat(answered).as("queries that found something").isGreaterThan(QUERIES * 3 / 4);
    cluster.checkNoneCrashed();
    tables.drop(table);
  }

  /** Both the scan and ties in a query's order go by row key. */
  private static void check(Question question, List<City> found, List<City> matching) {
    List<City> expected = matching;
    List<City> actual = found;
    if (question.top() > 0) {
      expected =
          matching.stream()
              .sorted(comparingLong(City::population).reversed())
              .limit(question.top())
              .toList();
    } else {
      actual = found.stream().sorted(Comparator.comparing(City::id)).toList();
    }
    assertThat(actual).as("%s, seed %d", question.text(), SEED).isEqualTo(expected);
  }

  private static Question question(City near, Random random) {
    String name = near.name();
    String prefix = name.substring(0, Math.min(name.length(), 2 + random.nextInt(3)));
    String country = near.country();
    Predicate<City> inCountry = city -> city.country().equals(country);
    long people = Math.max(1, near.population());
    double south = near.latitude();
    double north = south + random.nextDouble(0.5);
    return switch (random.nextInt(9)) {
      case 0 -> Question.of(city -> city.name().equals(name), "name = ?", name);
      case 1 -> Question.of(city -> city.name().startsWith(prefix), "name LIKE ?", prefix + "%");
      case 2 -> Question.of(inCountry, "country = ?", country);
      case 3 ->
          Question.of(
                  inCountry.and(city -> city.population() >= people),
                  "country = ? AND population >= ?",
                  country,
                  people)
              .largest(1 + random.nextInt(50));
      case 4 ->
          Question.of(
              inCountry.and(city -> city.population() > 0 && city.population() < people),
              "country = ? AND population < ?",
              country,
              people);
      case 5 -> Question.of(city -> city.latitude() == south, "latitude = ?", south);
      case 6 ->
          Question.of(
              city -> city.latitude() >= south && city.latitude() <= north,
              "latitude BETWEEN ? AND ?",
              south,
              north);
      case 7 ->
          Question.of(
              city -> city.latitude() > south - north && city.latitude() < north - south,
              "latitude > ? AND latitude < ?",
              south - north,
              north - south);
      default ->
          Question.of(
              inCountry.and(city -> city.latitude() >= south && city.latitude() < north),
              "latitude >= ? AND latitude < ? AND country = ?",
              south,
              north,
              country);
    };
  }
}
