package dev.sidekey.stored;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.sidekey.harness.Await;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** What the stored table holds, and how it came to. */
final class Orders {
  static final TableName TABLE = TableName.valueOf("format1");

  /** With no host, so that the stored descriptors fit any cluster. */
  static final String JAR = "hdfs:///format1/sidekey.jar";

  private static final String SPEC =
      """
      table: format1
      fields:
        merchant: {column: d:merchant, ignore_case: true}
        amount: {column: d:amount, type: decimal, stored: text}
        tag: {family: t}
      indexes:
        covering: {key: [merchant, amount desc], include: [amount], buckets: 2}
        deferred: {key: [amount], include: [merchant], writes: deferred}
        local: {key: [tag], scope: local}
        disabled: {key: [merchant], scope: local}
      """;

  /** In 2024. With the TTL, the cells of family d and their entries expire in 2088. */
  private static final long WRITTEN = 1_733_875_200_000L;

  private static final int TTL_SECONDS = 2_000_000_000;

  /** Rows 0 to 29 at first. Then every fifth is changed, and the one after it deleted. */
  record Order(int number, boolean changed) {
    String key() {
      return "o%02d".formatted(number);
    }

    String merchant() {
      return changed ? "Zoë" : "M" + number % 3;
    }

    int amount() {
      return changed ? 1_000 + number : number - 10;
    }

    String tag() {
      return changed ? "late" : "t" + number % 4;
    }

    Put put() {
      return new Put(toBytes(key()), changed ? WRITTEN + 2 : WRITTEN)
          .addColumn(toBytes("d"), toBytes("merchant"), toBytes(merchant()))
          .addColumn(toBytes("d"), toBytes("amount"), toBytes(amount() + ".00"))
          .addColumn(toBytes("t"), toBytes(tag()), new byte[0]);
    }
  }

  static final List<Order> AT_FIRST =
      IntStream.range(0, 30).mapToObj(number -> new Order(number, false)).toList();

  static final List<Order> AT_LAST =
      AT_FIRST.stream()
          .filter(order -> order.number % 5 != 1)
          .map(order -> new Order(order.number, order.number % 5 == 0))
          .toList();

  private Orders() {}

  /** Leaves the table and its index tables disabled, with the changes in the deferred outbox. */
  static void write(Cluster cluster, Tables tables) throws IOException {
    Admin admin = tables.admin();
    tables.create(
        TABLE,
        List.of(
            ColumnFamilyDescriptorBuilder.newBuilder(toBytes("d"))
                .setTimeToLive(TTL_SECONDS)
                .build(),
            ColumnFamilyDescriptorBuilder.of("t")),
        toBytes("o15"));
    try (Table data = cluster.connection().getTable(TABLE)) {
      data.put(AT_FIRST.stream().map(Order::put).toList());
      admin.modifyTable(
          TableDescriptorBuilder.newBuilder(admin.getDescriptor(TABLE))
              .setCoprocessor(
                  CoprocessorDescriptorBuilder.newBuilder(Tables.OBSERVER)
                      .setJarPath(JAR)
                      .setProperty("spec", withoutHost(cluster.upload("format1.yaml", SPEC)))
                      .build())
              .build());
      tables.awaitReady(TABLE);
      cluster.sidekey("disable", TABLE.getNameAsString(), "disabled").orFail();
      tables.awaitDrained(TABLE);
      // So that the removal of a local entry has to hide one in an earlier file.
      tables.flush(TABLE);

      admin.disableTable(tables.indexTable(TABLE, "deferred"));
      for (Order order : AT_FIRST) {
        if (!AT_LAST.contains(order)) {
          data.delete(new Delete(toBytes(order.key()), WRITTEN + 1));
        }
      }
      data.put(AT_LAST.stream().filter(Order::changed).map(Order::put).toList());
    }
    Await.until(
        "the other outbox to be delivered",
        () -> tables.status(TABLE).index("covering").outboxDepth() == 0);
    TableName covering = tables.indexTable(TABLE, "covering");
    admin.disableTable(TABLE);
    admin.disableTable(covering);
  }

  private static String withoutHost(String uri) {
    return uri.replaceFirst("//[^/]+", "//");
  }
}
