package dev.sidekey.bench;

import static dev.sidekey.bench.Order.AMOUNT;
import static dev.sidekey.bench.Order.CREATED;
import static dev.sidekey.bench.Order.FAMILY;
import static dev.sidekey.bench.Order.MERCHANT;
import static dev.sidekey.bench.Order.ORDER_ID;
import static dev.sidekey.bench.Order.STATUS;
import static java.util.Comparator.comparingLong;
import static org.apache.hadoop.hbase.CompareOperator.EQUAL;
import static org.apache.hadoop.hbase.CompareOperator.GREATER_OR_EQUAL;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.sidekey.harness.Cluster;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.util.Bytes;

/** No index: the fastest that writes can be, and a filtered full scan for every query. */
final class PlainHBase implements Contestant {
  private final OrderTable data;

  PlainHBase(Cluster cluster, TableName name) throws IOException {
    data = OrderTable.create(cluster, name, Order.HEX_SPLITS);
  }

  @Override
  public void insert(List<Order> orders) throws IOException {
    data.put(orders.stream().map(Order::put).toList());
  }

  @Override
  public void updateMerchant(List<Order> orders) throws IOException {
    data.put(orders.stream().map(Order::merchantPut).toList());
  }

  @Override
  public List<Order> lookup(String orderId) throws IOException {
    Scan scan =
        new Scan()
            .setFilter(new SingleColumnValueFilter(FAMILY, ORDER_ID, EQUAL, toBytes(orderId)));
    return data.scan(scan).stream().map(Order::of).toList();
  }

  @Override
  public List<Order.Summary> range(String merchant, long since, int limit) throws IOException {
    Scan scan =
        new Scan()
            .setFilter(
                new FilterList(
                    new SingleColumnValueFilter(FAMILY, MERCHANT, EQUAL, toBytes(merchant)),
                    new SingleColumnValueFilter(
                        FAMILY, CREATED, GREATER_OR_EQUAL, toBytes(since))));
    List.of(MERCHANT, CREATED, AMOUNT, STATUS).forEach(column -> scan.addColumn(FAMILY, column));
    return data.scan(scan).stream()
        .sorted(comparingLong(row -> Bytes.toLong(row.getValue(FAMILY, CREATED))))
        .limit(limit)
        .map(Order.Summary::of)
        .toList();
  }

  @Override
  public OrderTable orders() {
    return data;
  }

  @Override
  public List<TableName> tables() {
    return List.of(data.name());
  }
}
