package dev.sidekey.bench;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.TableName;

/** One way to store orders and find them by value. Writes come from several threads at once. */
interface Contestant extends AutoCloseable {

  /** Writes new orders. A list of one is a single put. */
  void insert(List<Order> orders) throws Exception;

  /** Writes the merchant of existing orders, knowing nothing but their keys and new merchants. */
  void updateMerchant(List<Order> orders) throws Exception;

  /** Returns when the work that earlier writes left for the background is done. */
  default void drain() throws Exception {}

  /** The whole rows that have an order id. */
  List<Order> lookup(String orderId) throws Exception;

  /** A merchant's first orders from a time on, oldest first. */
  List<Order.Summary> range(String merchant, long since, int limit) throws Exception;

  /** Its table of orders, if the plain HBase client can use that. */
  default OrderTable orders() {
    throw new UnsupportedOperationException();
  }

  /** Returns when the table is as it was before it had indexes. */
  default void dropIndexes() throws Exception {
    throw new UnsupportedOperationException();
  }

  /** Every table that it stores anything in, the table of orders first. */
  List<TableName> tables() throws IOException;

  @Override
  default void close() throws IOException {}
}
