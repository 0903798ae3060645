package dev.sidekey.bench;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.sidekey.harness.Await;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.regionserver.ConstantSizeRegionSplitPolicy;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.CommonFSUtils;
import org.apache.hadoop.hbase.util.FSUtils;

/** One region of orders. Half are by guests, and each other customer has placed 100. */
record CustomerTable(Servers servers, TableName name, int rows, boolean isIndexed) {
  private static final byte[] CUSTOMER = toBytes("customer");
  private static final String GUEST = "guest";
  private static final int ORDERS_EACH = 100;
  private static final byte[] MIDDLE = toBytes("8");
  private static final String SPEC =
      """
      table: %s
      fields:
        customer: d:customer
      indexes:
        by_customer: {key: [customer], scope: local}
      """;

  static CustomerTable load(Servers servers, int rows) throws Exception {
    TableName name = Tables.uniqueName("orders");
    OrderTable.create(servers.cluster(), name, List.of());
    Admin admin = servers.tables().admin();
    admin.modifyTable(
        TableDescriptorBuilder.newBuilder(admin.getDescriptor(name))
            .setRegionSplitPolicyClassName(ConstantSizeRegionSplitPolicy.class.getName())
            .build());
    CustomerTable table = new CustomerTable(servers, name, rows, false);
    servers.tables().move(name, MIDDLE, table.server());
    try (BufferedMutator writer = servers.cluster().connection().getBufferedMutator(name)) {
      for (int i = 0; i < rows; i++) {
        String customer = i % 2 == 0 ? GUEST : customer(i / 2 % (rows / 2 / ORDERS_EACH));
        writer.mutate(
            Order.number(i)
                .put()
                .addColumn(Order.FAMILY, CUSTOMER, toBytes(customer))
                .setDurability(Durability.SKIP_WAL));
      }
    }
    servers.compact(List.of(name));
    return table;
  }

  /** The same rows in files of their own, on the same server. */
  CustomerTable indexedCopy() throws Exception {
    TableName copy = Tables.uniqueName("indexed");
    Tables tables = servers.tables();
    tables.admin().snapshot("orders", name);
    tables.admin().cloneSnapshot("orders", copy);
    tables.move(copy, MIDDLE, server());
    tables.install(copy, SPEC.formatted(copy));
    tables.awaitReady(copy);
    servers.compact(List.of(copy));
    return new CustomerTable(servers, copy, rows, true);
  }

  /** Runs one scan on both tables in the real shell. */
  void checkShellAgrees(CustomerTable twin) throws IOException {
    String scan =
        "scan '%s', {FILTER => \"SingleColumnValueFilter('d','customer',=,'binary:%s',true,true)\"}\n";
    String output =
        servers
            .cluster()
            .shell(scan.formatted(twin.name, customer(7)) + scan.formatted(name, customer(7)));
    List<String> cells =
        Pattern.compile(".* column=.*").matcher(output).results().map(MatchResult::group).toList();
    int half = cells.size() / 2;
    if (cells.stream().filter(cell -> cell.contains("d:customer")).count() != 2 * ORDERS_EACH
        || !cells.subList(0, half).equals(cells.subList(half, cells.size()))) {
      throw new IllegalStateException("The shell's two scans differ:\n" + output);
    }
    output.lines().filter(line -> line.matches("\\d+ row.*|Took .*")).forEach(System.err::println);
  }

  /** Returns how many rows the server came to. */
  long scanForCustomer(int number) throws IOException {
    return scan(new Scan(), customer(number), ORDERS_EACH);
  }

  void scanForGuests() throws IOException {
    scan(new Scan(), GUEST, rows / 2);
  }

  Void split() throws IOException {
    servers.tables().split(name, MIDDLE);
    return null;
  }

  /** Undoes a split, if there was one. */
  void rejoin() throws IOException {
    if (servers.tables().regions(name).size() > 1) {
      servers.tables().merge(name, MIDDLE);
      settle();
    }
  }

  /** Returns when nothing is left to do that could slow the next measure. */
  void settle() throws IOException {
    Await.until(name + " to settle", () -> isCompacted() && (!isIndexed || isAtIndexSpeed()));
    servers.tables().flush(name);
    Await.until(
        "compactions to end",
        () -> servers.tables().admin().getCompactionState(name) == CompactionState.NONE);
  }

  boolean hasOpenDaughters() throws IOException {
    Admin admin = servers.tables().admin();
    int open = 0;
    for (ServerName server : admin.getRegionServers()) {
      open += admin.getRegionMetrics(server, name).size();
    }
    return open == 2;
  }

  /** Whether each region has rewritten its share of its parents' rows. */
  boolean isCompacted() throws IOException {
    Path root = CommonFSUtils.getRootDir(servers.cluster().configuration());
    for (RegionInfo region : servers.tables().regions(name)) {
      Path family =
          new Path(FSUtils.getRegionDirFromRootDir(root, region), Bytes.toString(Order.FAMILY));
      // The name of a reference holds that of its region.
      if (servers.cluster().fileSystem().listStatus(family, f -> f.getName().matches("\\w+")).length
          == 0) {
        return false;
      }
    }
    return true;
  }

  /** Tries the rows that are built last first, so that asking takes little from the build. */
  boolean isAtIndexSpeed() throws IOException {
    return scan(new Scan().withStartRow(toBytes("ffe")), "nobody", 0) <= 1
        && scanForCustomer(0) < 3 * ORDERS_EACH;
  }

  private long scan(Scan scan, String customer, int expected) throws IOException {
    byte[] value = toBytes(customer);
    var filter = new SingleColumnValueFilter(Order.FAMILY, CUSTOMER, CompareOperator.EQUAL, value);
    filter.setFilterIfMissing(true);
    try (Table table = servers.cluster().connection().getTable(name);
        ResultScanner results =
            table.getScanner(scan.setFilter(filter).setScanMetricsEnabled(true))) {
      int right = 0;
      int all = 0;
      for (Result result : results) {
        right += Bytes.equals(result.getValue(Order.FAMILY, CUSTOMER), value) ? 1 : 0;
        all++;
      }
      if (right != expected || all != expected) {
        throw new IllegalStateException(
            "%s gave %d rows for %s, %d of them right, not %d"
                .formatted(name, all, customer, right, expected));
      }
      return results.getScanMetrics().countOfRowsScanned.get();
    }
  }

  private ServerName server() throws IOException {
    return servers.cluster().serverName(0);
  }

  private static String customer(int number) {
    return "c" + (100_000 + number);
  }
}
