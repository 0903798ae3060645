package dev.sidekey.bench;

import static dev.sidekey.bench.Order.AMOUNT;
import static dev.sidekey.bench.Order.FAMILY;
import static dev.sidekey.bench.Order.STATUS;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.sidekey.harness.Cluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The application writes its own index tables. Nothing is atomic or verified, and an insert reads
 * nothing first, so this is the least that two global indexes can cost.
 */
final class DualWrite implements Contestant {
  private static final byte[] KEY = toBytes("k");

  private final OrderTable data;
  private final OrderTable byOrderId;
  private final OrderTable byMerchant;

  DualWrite(Cluster cluster, TableName name) throws IOException {
    data = OrderTable.create(cluster, name, Order.HEX_SPLITS);
    byOrderId =
        OrderTable.create(cluster, TableName.valueOf(name + "_by_order_id"), Order.HEX_SPLITS);
    byMerchant =
        OrderTable.create(cluster, TableName.valueOf(name + "_by_merchant"), Order.MERCHANT_SPLITS);
  }

  @Override
  public void insert(List<Order> orders) throws IOException {
    byOrderId.put(orders.stream().map(DualWrite::orderIdEntry).toList());
    byMerchant.put(orders.stream().map(DualWrite::merchantEntry).toList());
    data.put(orders.stream().map(Order::put).toList());
  }

  @Override
  public void updateMerchant(List<Order> orders) throws IOException {
    Result[] rows;
    try (Table table = data.open()) {
      rows = table.get(orders.stream().map(order -> new Get(toBytes(order.key()))).toList());
    }
    List<Put> additions = new ArrayList<>();
    List<Delete> removals = new ArrayList<>();
    for (int i = 0; i < rows.length; i++) {
      Order old = Order.of(rows[i]);
      additions.add(merchantEntry(old.withMerchant(orders.get(i).merchant())));
      removals.add(new Delete(merchantKey(old)));
    }
    byMerchant.put(additions);
    data.put(orders.stream().map(Order::merchantPut).toList());
    try (Table table = byMerchant.open()) {
      table.delete(removals);
    }
  }

  @Override
  public List<Order> lookup(String orderId) throws IOException {
    try (Table index = byOrderId.open();
        Table table = data.open()) {
      byte[] key = index.get(new Get(toBytes(orderId))).getValue(FAMILY, KEY);
      return key == null ? List.of() : List.of(Order.of(table.get(new Get(key))));
    }
  }

  @Override
  public List<Order.Summary> range(String merchant, long since, int limit) throws IOException {
    Scan scan =
        new Scan()
            .withStartRow(Bytes.add(toBytes(merchant), toBytes(since)))
            .withStopRow(Bytes.add(toBytes(merchant), toBytes(Long.MAX_VALUE)))
            .setReadType(Scan.ReadType.PREAD)
            .setLimit(limit);
    return byMerchant.scan(scan).stream().map(Order.Summary::of).toList();
  }

  @Override
  public List<TableName> tables() {
    return List.of(data.name(), byOrderId.name(), byMerchant.name());
  }

  private static Put orderIdEntry(Order order) {
    return new Put(toBytes(order.orderId())).addColumn(FAMILY, KEY, toBytes(order.key()));
  }

  private static Put merchantEntry(Order order) {
    return new Put(merchantKey(order))
        .addColumn(FAMILY, AMOUNT, toBytes(order.amount()))
        .addColumn(FAMILY, STATUS, toBytes(order.status()));
  }

  private static byte[] merchantKey(Order order) {
    return Bytes.add(toBytes(order.merchant()), toBytes(order.created()), toBytes(order.key()));
  }
}
