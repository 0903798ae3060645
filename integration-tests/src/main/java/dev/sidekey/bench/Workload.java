package dev.sidekey.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/** Makes the rounds, and knows the orders that every contestant has once it has run them all. */
final class Workload {
  static final int BATCH = 250;

  private static final int BATCH_THREADS = 4;
  private static final int PUT_THREADS = 8;
  private static final int RANGE = 100;
  private static final int LOAD_BATCH = 2_000;
  private static final int MOST_LOOKUPS = 20_000;
  private static final int MOST_RANGES = 4_000;
  private static final Duration CHECK_TIME = Duration.ofMillis(200);

  /** Each order's merchant. The rest follows from its number, so millions take little memory. */
  private final List<String> merchants = new ArrayList<>();

  /** In order, as far as a scan has needed them. */
  private final List<String> keys = new ArrayList<>();

  private final Random random = new Random(1);
  private final int rows;
  private int updated;

  /** A batched round writes {@code rows} rows; rounds of single puts write fewer. */
  Workload(int rows) {
    this.rows = rows;
  }

  int size() {
    return merchants.size();
  }

  Round next(Measure measure, Duration readTime) {
    return switch (measure) {
      case INSERT -> writes(add(rows), BATCH, BATCH_THREADS, Workload::insert);
      case UPDATE ->
          writes(change(rows), BATCH, BATCH_THREADS, batch -> to -> to.updateMerchant(batch));
      case PUTS -> writes(add(rows / 10), 1, PUT_THREADS, Workload::insert);
      case PUT -> writes(add(rows / 25), 1, 1, Workload::insert);
      case UNINDEXED ->
          writes(
              Stream.generate(this::any).limit(rows / 2 - rows / 2 % BATCH).toList(),
              BATCH,
              BATCH_THREADS,
              batch -> to -> to.orders().put(batch.stream().map(Order::notePut).toList()));
      case GET -> reads(this::get, MOST_LOOKUPS, readTime);
      case SCAN -> reads(this::scan, MOST_RANGES, readTime);
      case SIZE, BUILD -> throw new IllegalArgumentException(measure + " has no rounds");
      case LOOKUP -> reads(this::lookup, MOST_LOOKUPS, readTime);
      case RANGE -> {
        Map<String, List<Integer>> byMerchant =
            IntStream.range(0, size()).boxed().collect(groupingBy(merchants::get));
        yield reads(
            () -> range(requireNonNull(byMerchant.get(any().merchant()))), MOST_RANGES, readTime);
      }
    };
  }

  /** Fails unless a contestant's indexes give the right answers to a few queries. */
  void checkAnswers(Contestant contestant) throws Exception {
    next(Measure.LOOKUP, CHECK_TIME).run(contestant);
    next(Measure.RANGE, CHECK_TIME).run(contestant);
  }

  /** A round that is not for timing: it adds orders in large batches until there are so many. */
  Round growTo(int total) {
    List<Round.Call> calls = new ArrayList<>();
    while (size() < total) {
      int from = size();
      int count = add(Math.min(LOAD_BATCH, total - from)).size();
      calls.add(to -> to.insert(numbered(from, count)));
    }
    return new Round(calls, LOAD_BATCH, BATCH_THREADS, Round.NO_LIMIT);
  }

  private List<Order> add(int count) {
    List<Order> added = numbered(size(), count);
    added.forEach(order -> merchants.add(order.merchant().intern()));
    return added;
  }

  private static List<Order> numbered(int from, int count) {
    return IntStream.range(from, from + count).mapToObj(Order::number).toList();
  }

  private Order order(int number) {
    return Order.number(number).withMerchant(merchants.get(number));
  }

  /** No order comes twice in a round, so its batches can run in any order. */
  private List<Order> change(int count) {
    List<Order> changed = new ArrayList<>();
    while (changed.size() < count) {
      int at = updated % size();
      String merchant = Order.merchant(random.nextInt(Order.MERCHANTS));
      if (!merchant.equals(merchants.set(at, merchant))) {
        changed.add(order(at));
        updated++;
      }
    }
    return changed;
  }

  private static Round writes(
      List<Order> written, int batch, int threads, Function<List<Order>, Round.Call> write) {
    List<Round.Call> calls = new ArrayList<>();
    for (int from = 0; from < written.size(); from += batch) {
      calls.add(write.apply(written.subList(from, from + batch)));
    }
    return new Round(calls, batch, threads, Round.NO_LIMIT);
  }

  private static Round.Call insert(List<Order> batch) {
    return contestant -> contestant.insert(batch);
  }

  private static Round reads(Supplier<Round.Call> read, int most, Duration limit) {
    return new Round(Stream.generate(read).limit(most).toList(), 1, 1, limit);
  }

  private Round.Call lookup() {
    Order order = any();
    return contestant -> check(List.of(order), contestant.lookup(order.orderId()));
  }

  private Round.Call get() {
    Order order = any();
    return from -> check(List.of(order), List.of(Order.of(from.orders().get(order.key()))));
  }

  private Round.Call scan() {
    if (keys.size() < size()) {
      IntStream.range(keys.size(), size()).forEach(number -> keys.add(order(number).key()));
      Collections.sort(keys);
    }
    int start = random.nextInt(keys.size() - RANGE + 1);
    List<String> expected = List.copyOf(keys.subList(start, start + RANGE));
    Scan scan = new Scan().withStartRow(Bytes.toBytes(expected.get(0))).setLimit(RANGE);
    return from -> {
      List<Result> found = from.orders().scan(new Scan(scan));
      check(expected, found.stream().map(row -> Order.of(row).key()).toList());
    };
  }

  private Round.Call range(List<Integer> ofMerchant) {
    int length = Math.min(RANGE, ofMerchant.size());
    int from = random.nextInt(ofMerchant.size() - length + 1);
    Order first = order(ofMerchant.get(from));
    // Worked out now, to keep it out of the timing.
    var expected =
        ofMerchant.subList(from, from + length).stream()
            .map(this::order)
            .map(Order::summary)
            .toList();
    return contestant ->
        check(expected, contestant.range(first.merchant(), first.created(), RANGE));
  }

  private Order any() {
    return order(random.nextInt(size()));
  }

  static void check(List<?> expected, List<?> actual) {
    if (!expected.equals(actual)) {
      throw new IllegalStateException("Wrong answer: expected " + expected + " but got " + actual);
    }
  }
}
