package dev.sidekey.bench;

import static java.util.stream.Collectors.joining;

import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.ProcessCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;

/**
 * Apache Phoenix at its best: prepared statements, batched commits, a cached schema, and indexes
 * that are divided as the other contestants' are.
 */
final class Phoenix implements Contestant {
  /** The {@code bench} script fetches the jars, and lists them here. */
  private static final String JARS = "SIDEKEY_PEER_CLASSPATH";

  enum Kind {
    COVERING,
    UNCOVERED,
    LOCAL
  }

  private interface Decoder<T> {
    T decode(ResultSet row) throws SQLException;
  }

  /** A connection serves one thread at a time. */
  private record Session(Connection connection, Map<String, PreparedStatement> prepared) {
    PreparedStatement bind(String sql, Object... values) throws SQLException {
      PreparedStatement statement = prepared.get(sql);
      if (statement == null) {
        statement = connection.prepareStatement(sql);
        prepared.put(sql, statement);
      }
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      return statement;
    }
  }

  private final Queue<Session> idle = new ConcurrentLinkedQueue<>();
  private final List<TableName> tables = new ArrayList<>();
  private final String url;
  private final String table;
  private final String byOrderId;
  private final String byMerchant;
  private final String lookup;
  private final String range;

  /** Gives a cluster the site settings that Phoenix needs. */
  static void equip(ProcessCluster.Builder plan) {
    plan.set(
            "hbase.regionserver.wal.codec",
            "org.apache.hadoop.hbase.regionserver.wal.IndexedWALEditCodec")
        .set(
            "hbase.region.server.rpc.scheduler.factory.class",
            "org.apache.hadoop.hbase.ipc.PhoenixRpcSchedulerFactory");
  }

  static List<Path> jars() {
    String listed = System.getenv(JARS);
    if (listed == null) {
      throw new IllegalStateException("Run integration-tests/bin/bench, which fetches Phoenix");
    }
    return Arrays.stream(listed.split(File.pathSeparator, -1)).map(Path::of).toList();
  }

  /** Creates a table with no index. */
  Phoenix(Cluster cluster, TableName name) throws SQLException {
    url = "jdbc:phoenix:127.0.0.1:" + cluster.configuration().get(HConstants.ZOOKEEPER_CLIENT_PORT);
    table = name.getNameAsString();
    byOrderId = table + "_BY_ORDER_ID";
    byMerchant = table + "_BY_MERCHANT";
    lookup =
        "SELECT /*+ INDEX(%s %s) */ * FROM %1$s WHERE order_id = ?".formatted(table, byOrderId);
    range =
        ("SELECT /*+ INDEX(%s %s) */ amount, status FROM %1$s"
                + " WHERE merchant = ? AND created >= ? ORDER BY created LIMIT ?")
            .formatted(table, byMerchant);
    execute(
        """
        CREATE TABLE %s (k VARCHAR PRIMARY KEY, order_id VARCHAR, merchant VARCHAR, status VARCHAR,
          amount BIGINT, created BIGINT, city VARCHAR, note VARCHAR)
        UPDATE_CACHE_FREQUENCY = 'NEVER' %s"""
            .formatted(table, splitOn(Order.HEX_SPLITS)));
    tables.add(name);
  }

  void createIndexes(Kind kind) throws SQLException {
    boolean local = kind == Kind.LOCAL;
    String create = "CREATE " + (kind == Kind.COVERING ? "" : kind) + " INDEX %s ON %s %s %s";
    String include = kind == Kind.UNCOVERED ? "" : " INCLUDE (amount, status)";
    execute(
        create.formatted(byOrderId, table, "(order_id)", local ? "" : splitOn(Order.HEX_SPLITS)));
    execute(
        create.formatted(
            byMerchant,
            table,
            "(merchant, created)" + include,
            local ? "" : splitOn(Order.MERCHANT_SPLITS)));
    if (!local) {
      tables.addAll(List.of(TableName.valueOf(byOrderId), TableName.valueOf(byMerchant)));
    }
    requireUse(byOrderId, lookup, "0");
    requireUse(byMerchant, range, "m000", 0L, 1);
  }

  private static String splitOn(List<String> keys) {
    return keys.stream().collect(joining("', '", "SPLIT ON ('", "')"));
  }

  private void requireUse(String index, String query, Object... values) throws SQLException {
    String plan = String.join(" ", select("EXPLAIN " + query, row -> row.getString(1), values));
    if (!plan.contains("RANGE SCAN OVER " + index)) {
      throw new IllegalStateException("Phoenix does not use " + index + ": " + plan);
    }
  }

  @Override
  public void dropIndexes() throws SQLException {
    execute("DROP INDEX " + byOrderId + " ON " + table);
    execute("DROP INDEX " + byMerchant + " ON " + table);
    tables.subList(1, tables.size()).clear();
  }

  @Override
  public void insert(List<Order> orders) throws SQLException {
    upsert(
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        orders,
        it ->
            new Object[] {
              it.key(),
              it.orderId(),
              it.merchant(),
              it.status(),
              it.amount(),
              it.created(),
              it.city(),
              it.note()
            });
  }

  @Override
  public void updateMerchant(List<Order> orders) throws SQLException {
    upsert(" (k, merchant) VALUES (?, ?)", orders, it -> new Object[] {it.key(), it.merchant()});
  }

  @Override
  public List<Order> lookup(String orderId) throws SQLException {
    return select(
        lookup,
        row ->
            new Order(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getLong(5),
                row.getLong(6),
                row.getString(7),
                row.getString(8)),
        orderId);
  }

  @Override
  public List<Order.Summary> range(String merchant, long since, int limit) throws SQLException {
    return select(
        range, row -> new Order.Summary(row.getLong(1), row.getString(2)), merchant, since, limit);
  }

  @Override
  public List<TableName> tables() {
    return List.copyOf(tables);
  }

  @Override
  public void close() throws IOException {
    try {
      for (Session session = idle.poll(); session != null; session = idle.poll()) {
        session.connection().close();
      }
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  private void upsert(String columns, List<Order> orders, Function<Order, Object[]> values)
      throws SQLException {
    String sql = "UPSERT INTO " + table + columns;
    Session session = session();
    for (Order order : orders) {
      session.bind(sql, values.apply(order)).executeUpdate();
    }
    session.connection().commit();
    idle.add(session);
  }

  private <T> List<T> select(String sql, Decoder<T> decoder, Object... values) throws SQLException {
    Session session = session();
    List<T> found = new ArrayList<>();
    try (ResultSet rows = session.bind(sql, values).executeQuery()) {
      while (rows.next()) {
        found.add(decoder.decode(rows));
      }
    }
    idle.add(session);
    return found;
  }

  private void execute(String sql) throws SQLException {
    Session session = session();
    try (Statement statement = session.connection().createStatement()) {
      statement.execute(sql);
    }
    idle.add(session);
  }

  private Session session() throws SQLException {
    Session session = idle.poll();
    if (session != null) {
      return session;
    }
    Properties settings = new Properties();
    settings.setProperty("phoenix.mutate.batchSize", "1000");
    settings.setProperty("phoenix.index.population.wait.time", "0");
    Connection connection = DriverManager.getConnection(url, settings);
    connection.setAutoCommit(false);
    return new Session(connection, new HashMap<>());
  }
}
