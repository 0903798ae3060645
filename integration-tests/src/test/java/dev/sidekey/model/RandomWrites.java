package dev.sidekey.model;

import static dev.sidekey.model.ModelField.bytes;
import static dev.sidekey.model.ModelField.text;

import dev.sidekey.format.Format;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Every kind of write, on so few rows, columns and timestamps that they keep meeting. Times to live
 * are seconds, so cells expire all through a run.
 */
final class RandomWrites {
  static final int FAMILY_TTL_SECONDS = 3600;

  /** These get only writes that leave no doubt about what a row will show. */
  private static final List<String> CALM_ROWS = List.of("\0", "a\0", "ab", "b\1", "\377\377");

  private static final List<String> WILD_ROWS = List.of("\0\0", "a", "a\0\0", "ba", "c\0");

  static final List<String> ROWS = Stream.concat(CALM_ROWS.stream(), WILD_ROWS.stream()).toList();

  static final List<String> TEXTS =
      List.of("", "a", "a\0", "ab", "b", "\1", "z".repeat(256), "z".repeat(300));

  static final List<String> TAGS = List.of("", "p", "p\0", "pq", "q");

  private static final List<String> COLUMNS =
      List.of("d:a", "d:a", "d:n", "d:n", "e:b", "e:b", "d:c", "d:l", "d:other", "d:", "g:", "g:");

  private final Random random;
  private final Table table;
  private final Consumer<String> log;
  private final List<Long> usedTimestamps = new ArrayList<>(List.of(1L));
  private final Set<String> unseenDoubt = new HashSet<>();
  private final Set<String> deletedFrom = new HashSet<>();

  RandomWrites(Random random, Table table, Consumer<String> log) {
    this.random = random;
    this.table = table;
    this.log = log;
  }

  /**
   * The rows that may have been in doubt since the last call with no trace in a raw scan. It shows
   * no cell whose own TTL has passed, and only the last of equal tombstones.
   */
  Set<String> takeRowsInUnseenDoubt() {
    Set<String> rows = Set.copyOf(unseenDoubt);
    unseenDoubt.clear();
    deletedFrom.clear();
    return rows;
  }

  void writeOnce() throws IOException, InterruptedException {
    String row = pick(ROWS);
    if (random.nextInt(4) == 0) {
      List<String> rows = List.of(row, pick(ROWS), pick(ROWS));
      List<Row> batch = new ArrayList<>();
      for (int i = random.nextInt(2, 9); i > 0; i--) {
        batch.add(action(pick(rows)));
      }
      batch.forEach(action -> log.accept("  in a batch: " + describe(action)));
      table.batch(batch, new Object[batch.size()]);
      return;
    }
    Row action = action(row);
    log.accept("  " + describe(action));
    if (action instanceof Put put) {
      table.put(put);
    } else if (action instanceof Delete delete) {
      table.delete(delete);
    } else if (action instanceof Increment increment) {
      table.increment(increment);
    } else if (action instanceof Append append) {
      table.append(append);
    } else if (action instanceof RowMutations mutations) {
      table.mutateRow(mutations);
    } else {
      table.checkAndMutate((CheckAndMutate) action);
    }
  }

  private Row action(String row) throws IOException {
    return switch (random.nextInt(8)) {
      case 0 -> mutations(row);
      case 1 -> checked(row);
      default -> mutation(row);
    };
  }

  private RowMutations mutations(String row) throws IOException {
    return RowMutations.of(
        Stream.generate(() -> mutation(row)).limit(random.nextInt(1, 4)).toList());
  }

  private CheckAndMutate checked(String row) throws IOException {
    CheckAndMutate.Builder check = CheckAndMutate.newBuilder(bytes(row));
    if (random.nextInt(3) == 0) {
      check.ifNotExists(bytes("d"), bytes("c"));
    } else {
      check.ifMatches(bytes("d"), bytes("a"), CompareOperator.NOT_EQUAL, bytes("a"));
    }
    return switch (random.nextInt(5)) {
      case 0 -> check.build(put(row));
      case 1 -> check.build(delete(row));
      case 2 -> check.build(increment(row));
      case 3 -> check.build(append(row));
      default -> check.build(mutations(row));
    };
  }

  private Mutation mutation(String row) {
    Mutation mutation =
        switch (random.nextInt(10)) {
          case 0 -> increment(row);
          case 1 -> append(row);
          case 2, 3, 4 -> delete(row);
          default -> put(row);
        };
    if (random.nextInt(5) == 0) {
      mutation.setDurability(pick(List.of(Durability.SKIP_WAL, Durability.ASYNC_WAL)));
    }
    if (isWild(row) && !(mutation instanceof Delete) && random.nextInt(4) == 0) {
      mutation.setTTL(pick(List.of(300L, 1_500L, 4_000L, 10_000L, 10_000_000L)));
      unseenDoubt.add(row);
    }
    return mutation;
  }

  private Put put(String row) {
    Put put = new Put(bytes(row));
    long shared = timestamp(row);
    for (int i = random.nextInt(1, 7); i > 0; i--) {
      byte[][] column = column(row);
      put.addColumn(
          column[0], column[1], random.nextInt(4) == 0 ? timestamp(row) : shared, value(column));
    }
    return put;
  }

  private Delete delete(String row) {
    if (!deletedFrom.add(row)) {
      unseenDoubt.add(row);
    }
    if (random.nextInt(8) == 0) {
      return new Delete(bytes(row), timestamp(row));
    }
    Delete delete = new Delete(bytes(row));
    for (int i = random.nextInt(1, 3); i > 0; i--) {
      byte[][] column = column(row);
      switch (random.nextInt(isWild(row) ? 8 : 4)) {
        case 0 -> delete.addFamily(column[0], timestamp(row));
        case 1, 2, 3 -> delete.addColumns(column[0], column[1], timestamp(row));
        case 4 -> delete.addFamilyVersion(column[0], pick(usedTimestamps));
        case 5 -> delete.addColumn(column[0], column[1], pick(usedTimestamps));
        default -> delete.addColumn(column[0], column[1]);
      }
    }
    return delete;
  }

  private Increment increment(String row) {
    return new Increment(bytes(row)).addColumn(bytes("d"), bytes("n"), random.nextInt(-3, 4));
  }

  private Append append(String row) {
    String[] column = pick(List.of("d:a", "e:b", "d:c", "d:l", "g:p")).split(":", -1);
    return new Append(bytes(row))
        .addColumn(bytes(column[0]), bytes(column[1]), bytes(pick(List.of("b", "\0", ",a", ""))));
  }

  private byte[][] column(String row) {
    String[] column =
        (isWild(row) && random.nextInt(6) == 0 ? "t:x" : pick(COLUMNS)).split(":", -1);
    return new byte[][] {bytes(column[0]), bytes(column[0].equals("g") ? pick(TAGS) : column[1])};
  }

  private byte[] value(byte[][] column) {
    return switch (text(column[1])) {
      case "n" -> Bytes.toBytes((long) random.nextInt(-3, 4));
      case "l" -> bytes(pick(TEXTS) + "," + pick(TEXTS) + "," + pick(TEXTS));
      default -> bytes(random.nextInt(12) == 0 ? "not UTF-8 \377" : pick(TEXTS));
    };
  }

  private long timestamp(String row) {
    if (!isWild(row) || random.nextInt(4) == 0) {
      return HConstants.LATEST_TIMESTAMP;
    }
    if (random.nextBoolean()) {
      return pick(usedTimestamps);
    }
    long now = System.currentTimeMillis();
    long expiring = now - FAMILY_TTL_SECONDS * 1000L;
    long soon = random.nextInt(3_000);
    long timestamp =
        switch (random.nextInt(10)) {
          case 0 -> random.nextInt(3);
          case 1, 2 -> expiring + soon;
          case 3 -> pick(List.of(expiring, now)) - Format.CLOCK_SKEW_MILLIS + soon;
          case 4 -> now + soon;
          case 5 -> now - soon;
          default -> now;
        };
    usedTimestamps.add(timestamp);
    if (usedTimestamps.size() > 6) {
      usedTimestamps.remove(0);
    }
    return timestamp;
  }

  private static boolean isWild(String row) {
    return WILD_ROWS.contains(row);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static String describe(Row action) {
    if (action instanceof CheckAndMutate checked) {
      return "if " + text(checked.getQualifier()) + " passes, " + describe(checked.getAction());
    }
    if (action instanceof RowMutations all) {
      return "at once " + all.getMutations().stream().map(RandomWrites::describe).toList();
    }
    Mutation mutation = (Mutation) action;
    return "%s <%s> %s%s%s"
        .formatted(
            mutation.getClass().getSimpleName(),
            Bytes.toStringBinary(mutation.getRow()),
            mutation.getFamilyCellMap().isEmpty()
                ? "@" + mutation.getTimestamp()
                : mutation.getFamilyCellMap().values().stream()
                    .flatMap(List::stream)
                    .map(RandomWrites::describe)
                    .toList(),
            mutation.getTTL() == Long.MAX_VALUE ? "" : " ttl " + mutation.getTTL(),
            mutation.getDurability() == Durability.USE_DEFAULT
                ? ""
                : " " + mutation.getDurability());
  }

  static String describe(Cell cell) {
    return "%s:%s@%s%s"
        .formatted(
            text(CellUtil.cloneFamily(cell)),
            Bytes.toStringBinary(CellUtil.cloneQualifier(cell)),
            cell.getTimestamp() == HConstants.LATEST_TIMESTAMP ? "now" : cell.getTimestamp(),
            CellUtil.isDelete(cell)
                ? " " + cell.getType()
                : "=" + shown(text(CellUtil.cloneValue(cell))));
  }

  /** Printable and short, and different for different values. */
  static String shown(String value) {
    return Bytes.toStringBinary(bytes(value))
        .replace("z".repeat(256), "<256 z>")
        .replace("z".repeat(44), "<44 z>");
  }
}
