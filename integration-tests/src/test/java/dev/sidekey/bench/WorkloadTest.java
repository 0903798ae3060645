package dev.sidekey.bench;

import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The benchmark accepts right answers, and no contestant wins by skipping work. */
class WorkloadTest {
  private static final Duration READ_TIME = Duration.ofMillis(50);

  private final Workload workload = new Workload(1000);

  private static class InMemory implements Contestant {
    final Map<String, Order> orders = new ConcurrentHashMap<>();

    @Override
    public void insert(List<Order> batch) {
      batch.forEach(order -> orders.put(order.orderId(), order));
    }

    @Override
    public void updateMerchant(List<Order> batch) {
      insert(batch);
    }

    @Override
    public List<Order> lookup(String orderId) {
      return List.of(orders.get(orderId));
    }

    @Override
    public List<Order.Summary> range(String merchant, long since, int limit) {
      return orders.values().stream()
          .filter(order -> order.merchant().equals(merchant) && order.created() >= since)
          .sorted(comparingLong(Order::created))
          .limit(limit)
          .map(Order::summary)
          .toList();
    }

    @Override
    public List<TableName> tables() {
      return List.of();
    }
  }

  @Test
  void aRightContestantPassesEveryMeasureOfAnIndex() throws Exception {
    InMemory right = new InMemory();
    for (Measure measure : Measure.values()) {
      if (measure.hasRounds() && !measure.isOrdinary()) {
        assertThat(workload.next(measure, READ_TIME).run(right).rows()).isPositive();
      }
    }
    assertThat(right.orders).hasSize(1000 + 100 + 40);
  }

  @ParameterizedTest
  @EnumSource(names = {"LOOKUP", "RANGE"})
  void aContestantThatDropsUpdatesIsCaught(Measure read) throws Exception {
    Contestant lazy =
        new InMemory() {
          @Override
          public void updateMerchant(List<Order> batch) {}
        };
    workload.next(Measure.INSERT, READ_TIME).run(lazy);
    workload.next(Measure.UPDATE, READ_TIME).run(lazy);
    assertThatThrownBy(() -> workload.next(read, Round.NO_LIMIT).run(lazy))
        .hasMessageContaining("Wrong answer");
  }
}
