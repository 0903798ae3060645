package dev.sidekey.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes the rounds, and keeps the orders that every contestant has once it has run them all. */
final class Workload {
  static final int BATCH = 250;

  private static final int BATCH_THREADS = 4;
  private static final int PUT_THREADS = 8;
  private static final int RANGE = 100;
  private static final int MOST_READS = 20_000;

  private final List<Order> orders = new ArrayList<>();
  private final Random random = new Random(1);
  private final int rows;
  private int updated;

  /** A batched round writes {@code rows} rows; rounds of single puts write fewer. */
  Workload(int rows) {
    this.rows = rows;
  }

  int size() {
    return orders.size();
  }

  Round next(Measure measure, Duration readTime) {
    return switch (measure) {
      case INSERT -> writes(add(rows), BATCH, BATCH_THREADS, Workload::insert);
      case UPDATE ->
          writes(change(rows), BATCH, BATCH_THREADS, batch -> to -> to.updateMerchant(batch));
      case PUTS -> writes(add(rows / 10), 1, PUT_THREADS, Workload::insert);
      case PUT -> writes(add(rows / 50), 1, 1, Workload::insert);
      case LOOKUP -> reads(this::lookup, readTime);
      case RANGE -> {
        Map<String, List<Order>> byMerchant = orders.stream().collect(groupingBy(Order::merchant));
        yield reads(() -> range(requireNonNull(byMerchant.get(any().merchant()))), readTime);
      }
    };
  }

  private List<Order> add(int count) {
    for (int i = 0; i < count; i++) {
      orders.add(Order.number(orders.size()));
    }
    return List.copyOf(orders.subList(orders.size() - count, orders.size()));
  }

  /** No order comes twice in a round, so its batches can run in any order. */
  private List<Order> change(int count) {
    List<Order> changed = new ArrayList<>();
    while (changed.size() < count) {
      int at = updated % orders.size();
      Order order = orders.get(at).withMerchant(Order.merchant(random.nextInt(Order.MERCHANTS)));
      if (!order.equals(orders.set(at, order))) {
        changed.add(order);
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

  private static Round reads(Supplier<Round.Call> read, Duration limit) {
    return new Round(Stream.generate(read).limit(MOST_READS).toList(), 1, 1, limit);
  }

  private Round.Call lookup() {
    Order order = any();
    return contestant -> check(List.of(order), contestant.lookup(order.orderId()));
  }

  private Round.Call range(List<Order> ofMerchant) {
    int length = Math.min(RANGE, ofMerchant.size());
    int from = random.nextInt(ofMerchant.size() - length + 1);
    Order first = ofMerchant.get(from);
    // Worked out now, to keep it out of the timing.
    var expected = ofMerchant.subList(from, from + length).stream().map(Order::summary).toList();
    return contestant ->
        check(expected, contestant.range(first.merchant(), first.created(), RANGE));
  }

  private Order any() {
    return orders.get(random.nextInt(orders.size()));
  }

  private static void check(List<?> expected, List<?> actual) {
    if (!expected.equals(actual)) {
      throw new IllegalStateException("Wrong answer: expected " + expected + " but got " + actual);
    }
  }
}
