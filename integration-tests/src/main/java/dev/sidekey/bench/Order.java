package dev.sidekey.bench;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/** One row of the workload: a well-spread key of 20 bytes, and about 180 bytes in 7 columns. */
record Order(
    String key,
    String orderId,
    String merchant,
    String status,
    long amount,
    long created,
    String city,
    String note) {
  static final int MERCHANTS = 1000;
  static final int REGIONS = 8;

  static final byte[] FAMILY = toBytes("d");
  static final byte[] ORDER_ID = toBytes("order_id");
  static final byte[] MERCHANT = toBytes("merchant");
  static final byte[] STATUS = toBytes("status");
  static final byte[] AMOUNT = toBytes("amount");
  static final byte[] CREATED = toBytes("created");
  static final byte[] CITY = toBytes("city");
  static final byte[] NOTE = toBytes("note");

  /** Where row keys, and order ids, divide into equal regions. */
  static final List<String> HEX_SPLITS = List.of("2", "4", "6", "8", "a", "c", "e");

  static final List<String> MERCHANT_SPLITS =
      IntStream.range(1, REGIONS).mapToObj(i -> merchant(i * MERCHANTS / REGIONS)).toList();

  private static final List<String> STATUSES =
      List.of("NEW", "PAID", "SHIPPED", "DONE", "RETURNED");
  private static final long FIRST_CREATED = 1_700_000_000_000L;

  /** What the range query selects. */
  record Summary(long amount, String status) {
    static Summary of(Result row) {
      return new Summary(
          Bytes.toLong(row.getValue(FAMILY, AMOUNT)), Bytes.toString(row.getValue(FAMILY, STATUS)));
    }
  }

  /** The same order for the same number. Orders are created in the order of their numbers. */
  static Order number(int number) {
    SplittableRandom random = new SplittableRandom(number);
    return new Order(
        hex(random, 10),
        hex(random, 10),
        merchant(random.nextInt(MERCHANTS)),
        STATUSES.get(random.nextInt(STATUSES.size())),
        random.nextLong(100, 1_000_000),
        FIRST_CREATED + number * 1000L,
        "city-" + random.nextInt(100, 1000),
        hex(random, 64));
  }

  static String merchant(int number) {
    return "m" + Integer.toString(MERCHANTS + number).substring(1);
  }

  private static String hex(SplittableRandom random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  static Order of(Result row) {
    Summary summary = Summary.of(row);
    return new Order(
        Bytes.toString(row.getRow()),
        Bytes.toString(row.getValue(FAMILY, ORDER_ID)),
        Bytes.toString(row.getValue(FAMILY, MERCHANT)),
        summary.status(),
        summary.amount(),
        Bytes.toLong(row.getValue(FAMILY, CREATED)),
        Bytes.toString(row.getValue(FAMILY, CITY)),
        Bytes.toString(row.getValue(FAMILY, NOTE)));
  }

  Order withMerchant(String other) {
    return new Order(key, orderId, other, status, amount, created, city, note);
  }

  Summary summary() {
    return new Summary(amount, status);
  }

  Put merchantPut() {
    return new Put(toBytes(key)).addColumn(FAMILY, MERCHANT, toBytes(merchant));
  }

  Put notePut() {
    return new Put(toBytes(key)).addColumn(FAMILY, NOTE, toBytes(note));
  }

  Put put() {
    return merchantPut()
        .addColumn(FAMILY, ORDER_ID, toBytes(orderId))
        .addColumn(FAMILY, STATUS, toBytes(status))
        .addColumn(FAMILY, AMOUNT, toBytes(amount))
        .addColumn(FAMILY, CREATED, toBytes(created))
        .addColumn(FAMILY, CITY, toBytes(city))
        .addColumn(FAMILY, NOTE, toBytes(note));
  }
}
