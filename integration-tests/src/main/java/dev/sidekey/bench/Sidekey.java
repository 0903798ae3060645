package dev.sidekey.bench;

import static java.util.Objects.requireNonNull;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Rows;
import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.client.admin.TableStatus;
import dev.sidekey.client.admin.Uninstaller;
import dev.sidekey.format.KeyFormat;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/** Sidekey with default settings but for unthrottled builds, written to as plain HBase is. */
final class Sidekey implements Contestant {
  private static final String SPEC =
      """
      table: %s
      fields:
        order_id: d:order_id
        merchant: d:merchant
        status: d:status
        amount: {column: d:amount, type: long, stored: binary}
        created: {column: d:created, type: long, stored: binary}
      indexes:
        by_order_id: {key: [order_id], %s}
        by_merchant: {key: [merchant, created], %s}
      """;

  private final TableName name;
  private final Contestant writer;
  private final Tables tables;
  private final IndexedTable indexed;

  /** Indexes a table. The last two arguments are what each definition has besides its key. */
  Sidekey(Cluster cluster, PlainHBase plain, String byOrderId, String byMerchant)
      throws IOException {
    name = plain.tables().get(0);
    writer = plain;
    tables = new Tables(cluster);
    tables.install(name, SPEC.formatted(name, byOrderId, byMerchant), Map.of("build_rate", "0"));
    tables.awaitReady(name);
    indexed = IndexedTable.open(cluster.connection(), name);
  }

  /** An empty table has no rows to divide its indexes by, so they get the others' regions. */
  Sidekey divided() throws IOException {
    TableStatus status = tables.status(name);
    divide(status.index("by_order_id"), Order.HEX_SPLITS);
    divide(status.index("by_merchant"), Order.MERCHANT_SPLITS);
    return this;
  }

  private void divide(IndexStatus index, List<String> values) throws IOException {
    TableName table = index.indexTable();
    if (table == null) {
      return;
    }
    KeyFormat format = new KeyFormat(requireNonNull(index.definition()));
    TreeSet<byte[]> starts = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    for (String value : values) {
      starts.add(format.extend(new byte[0], 0, Bytes.toBytes(value)));
    }
    for (byte[] start : starts) {
      tables.split(table, start);
    }
    for (RegionInfo region : tables.regions(table)) {
      if (!region.isFirst() && !starts.contains(region.getStartKey())) {
        tables.merge(table, region.getStartKey());
      }
    }
  }

  @Override
  public void insert(List<Order> orders) throws Exception {
    writer.insert(orders);
  }

  @Override
  public void updateMerchant(List<Order> orders) throws Exception {
    writer.updateMerchant(orders);
  }

  @Override
  public void drain() throws IOException {
    tables.awaitDrained(name);
  }

  @Override
  public List<Order> lookup(String orderId) throws IOException {
    return read(Query.where("order_id = ?", orderId), Order::of);
  }

  @Override
  public List<Order.Summary> range(String merchant, long since, int limit) throws IOException {
    return read(
        Query.where("merchant = ? AND created >= ?", merchant, since)
            .select("amount", "status")
            .orderBy("created")
            .limit(limit),
        Order.Summary::of);
  }

  private <T> List<T> read(Query query, Function<Result, T> decoder) throws IOException {
    List<T> found = new ArrayList<>();
    try (Rows rows = indexed.query(query)) {
      rows.forEach(row -> found.add(decoder.apply(row.result())));
    }
    return found;
  }

  @Override
  public OrderTable orders() {
    return writer.orders();
  }

  @Override
  public void dropIndexes() throws IOException {
    new Uninstaller(orders().connection(), name, step -> {}).run(null);
  }

  @Override
  public List<TableName> tables() throws IOException {
    List<TableName> all = new ArrayList<>(writer.tables());
    all.addAll(tables.indexTables(name));
    return all;
  }

  @Override
  public void close() throws IOException {
    indexed.close();
  }
}
