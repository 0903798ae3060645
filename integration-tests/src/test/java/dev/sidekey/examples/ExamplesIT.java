package dev.sidekey.examples;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.harness.Build;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.DataFile;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.SideBySide;
import dev.sidekey.harness.Tables;
import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs the queries of each example's README, and works out their answers in plain Java. */
@OnEmbeddedCluster
class ExamplesIT {
  private static final List<String> NAMES =
      List.of("orders", "profiles", "people", "follows", "events", "cities");
  private static final Instant DECEMBER = Instant.parse("2024-12-01T00:00:00Z");

  private static final Map<String, Example> EXAMPLES = new ConcurrentHashMap<>();

  private final Random random = new Random(4);

  @BeforeAll
  static void install(Cluster cluster) throws Exception {
    assertThat(Build.file("examples").toFile().listFiles(File::isDirectory))
        .extracting(File::getName)
        .containsExactlyInAnyOrderElementsOf(NAMES);
    SideBySide.forEach(NAMES, name -> EXAMPLES.put(name, new Example(cluster, name)));
  }

  @AfterAll
  static void drop(Tables tables) throws Exception {
    SideBySide.forEach(NAMES, name -> tables.drop(TableName.valueOf(name)));
  }

  private record Order(
      int number, long user, Instant placed, String merchant, String status, int amount) {
    byte[] key() {
      return Bytes.add(
          toBytes(Long.reverse(user)),
          toBytes(Long.MAX_VALUE - placed.toEpochMilli()),
          toBytes((short) number));
    }

    String id() {
      return "A-%06d".formatted(number);
    }

    String shown(Object... values) {
      return line(Bytes.toStringBinary(key()), values);
    }
  }

  @Test
  void orders() throws Exception {
    Example example = EXAMPLES.get("orders");
    List<Order> kept = new ArrayList<>();
    List<Put> puts = new ArrayList<>();
    for (int i = 0; i < 2_000; i++) {
      Order order =
          new Order(
              i,
              random.nextInt(50),
              DECEMBER.plusSeconds(1_000L * i),
              "m" + random.nextInt(10),
              pick("PAID", "PAID", "SHIPPED", "UNPAID"),
              1 + 2 * random.nextInt(500));
      boolean expired = i % 5 == 0;
      long written = Instant.now().minus(Duration.ofDays(expired ? 731 : 1)).toEpochMilli();
      Put put = new Put(order.key(), written);
      Map.of(
              "order_id",
              order.id(),
              "merchant",
              order.merchant,
              "status",
              order.status,
              "amount",
              "" + order.amount)
          .forEach((name, value) -> put.addColumn(toBytes("d"), toBytes(name), toBytes(value)));
      puts.add(put);
      if (!expired) {
        kept.add(order);
      }
    }
    example.load(puts);

    List<Order> newest = kept.stream().sorted(comparing(Order::placed).reversed()).toList();
    example.printsInOrder(
        newest.stream()
            .filter(it -> it.user == 42)
            .limit(5)
            .map(it -> it.shown(it.id(), it.placed)));
    example.prints(
        kept.stream().filter(it -> it.number == 1234).map(it -> it.shown(it.user, it.merchant)));
    example.printsInOrder(
        newest.stream()
            .filter(it -> it.merchant.equals("m7"))
            .filter(it -> !it.placed.isBefore(day(5)) && it.placed.isBefore(day(12)))
            .map(it -> it.shown(it.amount, it.status)));
    example.printsInOrder(
        kept.stream()
            .filter(it -> it.status.equals("UNPAID") && it.placed.isBefore(day(15)))
            .limit(10)
            .map(it -> it.shown(it.id())));
    example.hasNoMoreCommands();
  }

  @Test
  void profiles() throws Exception {
    Example example = EXAMPLES.get("profiles");
    Map<String, Map<String, String>> users = new TreeMap<>();
    for (int i = 0; i < 30; i++) {
      Map<String, String> tags = new HashMap<>(Map.of("city", pick("Hangzhou", "Lyon")));
      Stream.of("vip", "runner").filter(it -> random.nextBoolean()).forEach(it -> tags.put(it, ""));
      for (int size = 300 + random.nextInt(1_701); tags.size() < size; ) {
        tags.put("t" + random.nextInt(10_000), "");
      }
      users.put("u" + i, tags);
    }
    example.load(puts("tag", users));

    example.prints(
        users.keySet().stream()
            .filter(it -> users.get(it).containsKey("vip") && users.get(it).containsKey("runner"))
            .map(it -> line(it, users.get(it).get("city"))));
    example.counts(
        users.values().stream().filter(it -> it.containsKey("vip") || it.containsKey("runner")));
    example.prints(
        users.keySet().stream()
            .filter(it -> users.get(it).get("city").equals("Hangzhou"))
            .filter(it -> !users.get(it).containsKey("vip"))
            .map(it -> line(it, "Hangzhou")));
    example.hasNoMoreCommands();
  }

  @Test
  void people() throws Exception {
    Example example = EXAMPLES.get("people");
    List<String> matches = new ArrayList<>();
    List<Put> puts = new ArrayList<>();
    for (int i = 0; i < 3_000; i++) {
      String id = "%06d".formatted(i);
      String city = pick("Hangzhou", "Lyon", "Lima", "Accra", "Oslo");
      int age = 15 + random.nextInt(10);
      puts.add(
          new Put(toBytes(id))
              .addColumn(toBytes("p"), toBytes("name"), toBytes("name" + i))
              .addColumn(toBytes("p"), toBytes("born_in"), toBytes(city))
              .addColumn(toBytes("p"), toBytes("age"), toBytes(age)));
      if (city.equals("Hangzhou") && age == 20) {
        matches.add(line(id, "name" + i));
      }
    }
    example.load(puts);

    assertThat(example.printsInOrder(matches.stream().limit(10)).err()).contains("by_city_and_age");
    example.run("disable");
    assertThat(example.printsInOrder(matches.stream().limit(10)).err())
        .contains("by_city", "by_age")
        .doesNotContain("by_city_and_age");
    example.hasNoMoreCommands();
  }

  private record Follow(String follower, String followee, Instant since) {
    String key() {
      return follower + "_" + followee;
    }
  }

  @Test
  void follows() throws Exception {
    Example example = EXAMPLES.get("follows");
    List<Follow> follows = new ArrayList<>();
    Map<String, Map<String, String>> rows = new HashMap<>();
    // Among them are u170 and u30, whose keys start like those that are asked for.
    for (int from = 0; from < 200; from++) {
      for (int to : random.ints(0, 40).distinct().limit(8).toArray()) {
        Follow follow = new Follow("u" + from, "u" + to, day(1 + random.nextInt(30)));
        follows.add(follow);
        rows.put(follow.key(), Map.of("since", follow.since.toString()));
      }
    }
    example.load(puts("f", rows));

    example.prints(
        follows.stream()
            .filter(it -> it.follower.equals("u17"))
            .map(it -> line(it.key(), it.followee, it.since)));
    List<Follow> fans = follows.stream().filter(it -> it.followee.equals("u3")).toList();
    example.prints(fans.stream().map(it -> line(it.key(), it.follower, it.since)));
    example.counts(fans.stream());
    example.hasNoMoreCommands();
  }

  private record Event(String user, String kind, Instant time) {}

  @Test
  void events() throws Exception {
    Example example = EXAMPLES.get("events");
    Instant two = day(11).plus(Duration.ofHours(14));
    Instant three = two.plus(Duration.ofHours(1));
    List<Event> events = new ArrayList<>();
    events.add(new Event("first", "purchase", two));
    events.add(new Event("late", "purchase", three));
    for (int i = 0; i < 3_000; i++) {
      events.add(
          new Event(
              "u" + random.nextInt(200),
              i % 50 == 0 ? "refund" : pick("view", "view", "purchase"),
              two.plusMillis(random.nextInt(-18_000_000, 18_000_000))));
    }
    Map<String, Map<String, String>> rows = new HashMap<>();
    for (Event event : events) {
      rows.computeIfAbsent(event.user, user -> new HashMap<>())
          .put(event.kind + "_" + event.time.toEpochMilli(), "item");
    }
    example.load(puts("ev", rows));

    example.prints(
        events.stream()
            .filter(it -> it.kind.equals("purchase"))
            .filter(it -> !it.time.isBefore(two) && it.time.isBefore(three))
            .map(Event::user)
            .distinct());
    example.counts(
        events.stream().filter(it -> it.kind.equals("refund")).map(Event::user).distinct());
    example.hasNoMoreCommands();
  }

  private record City(String id, String name, String country, String kind, long population) {}

  @Test
  void cities() throws Exception {
    Example example = EXAMPLES.get("cities");
    List<Map<String, String>> all = DataFile.cities().rows();
    Map<String, Map<String, String>> rows = new TreeMap<>();
    IntStream.range(0, all.size() / 8)
        .mapToObj(i -> all.get(8 * i))
        .forEach(row -> rows.put(row.remove("id"), row));
    example.load(puts("d", rows));
    List<City> cities = new ArrayList<>();
    rows.forEach(
        (id, row) ->
            cities.add(
                new City(
                    id,
                    row.get("name"),
                    row.get("country"),
                    row.get("feature_code"),
                    Long.parseLong(row.getOrDefault("population", "-1")))));

    example.prints(
        cities.stream()
            .filter(it -> it.name.toLowerCase(Locale.ROOT).startsWith("santa c"))
            .map(it -> line(it.id, it.country)));
    example.printsInOrder(
        cities.stream()
            .filter(it -> "BR".equals(it.country))
            .sorted(comparing(City::population).reversed())
            .limit(5)
            .map(it -> line(it.id, it.population)));
    example.counts(
        cities.stream().filter(it -> "PPLC".equals(it.kind) && it.population > 1_000_000));
    example.hasNoMoreCommands();
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static Instant day(int ofDecember) {
    return DECEMBER.plus(Duration.ofDays(ofDecember - 1));
  }

  private static String line(String key, Object... values) {
    return Stream.of(values).map(Object::toString).collect(joining("\t", key + "\t", ""));
  }

  private static List<Put> puts(String family, Map<String, Map<String, String>> rows) {
    List<Put> puts = new ArrayList<>();
    rows.forEach(
        (key, cells) -> {
          Put put = new Put(toBytes(key));
          cells.forEach(
              (name, value) -> put.addColumn(toBytes(family), toBytes(name), toBytes(value)));
          puts.add(put);
        });
    return puts;
  }
}
