package dev.sidekey.chaos;

import static dev.sidekey.chaos.Column.ABSENT;
import static dev.sidekey.chaos.Column.BLUE;
import static dev.sidekey.chaos.Column.COUNT;
import static dev.sidekey.chaos.Column.DATA;
import static dev.sidekey.chaos.Column.KIND;
import static dev.sidekey.chaos.Column.LIST;
import static dev.sidekey.chaos.Column.NOTE;
import static dev.sidekey.chaos.Column.RED;
import static dev.sidekey.chaos.Column.SIZE;
import static dev.sidekey.chaos.Column.TRAIL;

import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RowMutations;

/**
 * Makes up writes of every kind. A row's first put has its server's timestamp, and rank 0. Later
 * ones bring their own, which is their rank, so that neither a race nor a retry makes the outcome
 * uncertain.
 */
final class Operations {
  /**
   * How far timestamps run ahead of the fastest server. A tombstone is kept until its time has
   * come, which is long after the last retry of any write that it covers.
   */
  private static final Duration LEAD = Duration.ofMinutes(5);

  private static final List<Column> WRITTEN = List.of(KIND, SIZE, NOTE, LIST, RED, BLUE);
  private static final int FIRST_ROWS = 2_000;

  /** Hot rows cool after this long, since only a row at rest is sure to be in an answer. */
  private static final long HOT_MILLIS = 400;

  private final long seed;
  private final AtomicInteger rows = new AtomicInteger(FIRST_ROWS);
  private final AtomicLong lastTimestamp = new AtomicLong();

  Operations(long seed) {
    this.seed = seed;
  }

  /** The rows that are there before the indexes. */
  List<Operation> firstRows(Random random) {
    return random
        .ints(FIRST_ROWS, 0, FIRST_ROWS)
        .distinct()
        .filter(row -> !Keys.isCounter(row))
        .mapToObj(row -> insert(row, random))
        .toList();
  }

  /** Half the time, one of a few rows that all writers are on just now. */
  int pickRow(Random random) {
    if (random.nextBoolean()) {
      return random.nextInt(rows.get());
    }
    long spell = System.nanoTime() / 1_000_000 / HOT_MILLIS;
    return Math.floorMod((seed + spell) * 7_919 + random.nextInt(3), FIRST_ROWS);
  }

  Operation next(Random random) throws IOException {
    if (random.nextInt(60) == 0) {
      int fresh = rows.getAndIncrement();
      return Keys.isCounter(fresh) ? growth(fresh, random) : insert(fresh, random);
    }
    int row = pickRow(random);
    if (Keys.isCounter(row)) {
      return growth(row, random);
    }
    long time = timestamp();
    byte[] key = Keys.of(row);
    Column one = WRITTEN.get(random.nextInt(WRITTEN.size()));
    Map<Column, Long> some = values(random.nextBoolean() ? WRITTEN : List.of(one), time, random);
    Put put = put(row, time, some);
    return switch (random.nextInt(16)) {
      case 0 -> delete("delete row", new Delete(key, time), row, time, WRITTEN);
      case 1 ->
          delete("delete family", new Delete(key).addFamily(KIND.family(), time), row, time, DATA);
      case 2 -> delete("delete column", deleteColumn(row, one, time), row, time, List.of(one));
      case 3 -> replaceTags(row, time, random);
      case 4 -> new Operation("checkAndMutate", checked(put, random), row, time, some);
      case 5 -> new Operation("no WAL", put.setDurability(Durability.SKIP_WAL), row, time, some);
      case 6 -> new Operation("async", put.setDurability(Durability.ASYNC_WAL), row, time, some);
      case 7 -> new Operation("TTL", put.setTTL(Duration.ofDays(9).toMillis()), row, time, some);
      default -> new Operation("put", put, row, time, some);
    };
  }

  /** Changes the tags of a row, and hides all their older versions. */
  private Operation replaceTags(int row, long time, Random random) throws IOException {
    Map<Column, Long> values = values(List.of(RED), time, random);
    RowMutations both =
        RowMutations.of(
            List.of(
                new Delete(Keys.of(row)).addFamily(RED.family(), time - 1),
                put(row, time, values)));
    values.put(BLUE, ABSENT);
    return new Operation("RowMutations", both, row, time, values);
  }

  /** Deletes the very version that {@link #replaceTags} is known to have written. */
  static Operation deleteVersion(Operation tags) {
    Delete delete =
        new Delete(Keys.of(tags.row())).addColumn(RED.family(), RED.qualifier(), tags.rank());
    return delete("delete version", delete, tags.row(), tags.rank() + 1, List.of(RED));
  }

  /** A put of one family, for a bulk load. */
  Operation load(int row, Random random) {
    long time = timestamp();
    Map<Column, Long> values = values(DATA, time, random);
    return new Operation("bulk load", put(row, time, values), row, time, values);
  }

  private static Operation insert(int row, Random random) {
    Map<Column, Long> values = values(WRITTEN, 0, random);
    return new Operation("insert", put(row, HConstants.LATEST_TIMESTAMP, values), row, 0, values);
  }

  private static Operation growth(int row, Random random) {
    byte[] key = Keys.of(row);
    if (random.nextBoolean()) {
      Increment increment = new Increment(key).addColumn(COUNT.family(), COUNT.qualifier(), 1);
      return new Operation("increment", increment, row, 0, Map.of(COUNT, Write.GROWN));
    }
    Append append = new Append(key).addColumn(TRAIL.family(), TRAIL.qualifier(), TRAIL.encode(1));
    return new Operation("append", append, row, 0, Map.of(TRAIL, Write.GROWN));
  }

  private static CheckAndMutate checked(Put put, Random random) {
    CheckAndMutate.Builder check = CheckAndMutate.newBuilder(put.getRow());
    Column absent = random.nextBoolean() ? COUNT : BLUE;
    return check.ifNotExists(absent.family(), absent.qualifier()).build(put);
  }

  private static Delete deleteColumn(int row, Column column, long time) {
    return new Delete(Keys.of(row)).addColumns(column.family(), column.qualifier(), time);
  }

  private static Operation delete(
      String kind, Delete delete, int row, long rank, List<Column> columns) {
    Map<Column, Long> gone = columns.stream().collect(Collectors.toMap(it -> it, it -> ABSENT));
    return new Operation(kind, delete, row, rank, new EnumMap<>(gone));
  }

  private static Put put(int row, long time, Map<Column, Long> values) {
    Put put = new Put(Keys.of(row));
    values.forEach(
        (column, value) ->
            put.addColumn(column.family(), column.qualifier(), time, column.encode(value)));
    return put;
  }

  private static Map<Column, Long> values(List<Column> columns, long note, Random random) {
    Map<Column, Long> values = new EnumMap<>(Column.class);
    for (Column column : columns) {
      int bound = column == SIZE ? Column.SIZES : Column.KINDS;
      values.put(column, column == NOTE ? note : random.nextInt(bound));
    }
    return values;
  }

  /** Leaves a free millisecond on either side, for a write's own tombstones. */
  private long timestamp() {
    long least = System.currentTimeMillis() + ChaosRun.SKEW.plus(LEAD).toMillis();
    return lastTimestamp.updateAndGet(last -> Math.max(last + 2, least));
  }
}
