package dev.sidekey.client.admin;

import dev.sidekey.format.Redaction;
import dev.sidekey.format.proto.Wish;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.TableDescriptor;

/**
 * Watches and steers the indexes of tables. It borrows the connection, holds nothing that needs
 * closing, and is safe for several threads.
 *
 * <p>The servers do the work, so a build goes on after its caller has gone, and any call can be
 * repeated after a failure. A method that is given an index throws {@link IllegalArgumentException}
 * if the table's spec has none of that name.
 */
public final class IndexAdmin {
  /** Enough for servers to read the ledger, even if their regions have to reopen first. */
  private static final Duration NOTICE = Duration.ofMinutes(2);

  /** A spec error that is still there after this long is not from before its cause was mended. */
  private static final Duration RETRIED = Duration.ofMillis(2_500);

  private final Connection connection;

  /** Makes no call yet. */
  public IndexAdmin(Connection connection) {
    this.connection = connection;
  }

  /**
   * The data tables that have Sidekey's coprocessor attribute, of those that the caller may see.
   */
  public List<TableName> tables() throws IOException {
    try (Admin admin = connection.getAdmin()) {
      return admin.listTableDescriptors().stream()
          .filter(table -> !Installation.keys(table).isEmpty() && !Installation.isOwnTable(table))
          .map(TableDescriptor::getTableName)
          .collect(Collectors.toList());
    }
  }

  /**
   * Asks every region. It also describes a table that is disabled or does not run Sidekey, as far
   * as is recorded; {@link TableStatus#problem} then says so.
   *
   * @throws IOException if there is no such table, or HBase fails
   */
  public TableStatus status(TableName table) throws IOException {
    StatusReader reader = new StatusReader(connection, table);
    return reader.withSizes(reader.read());
  }

  /**
   * Returns once the table {@linkplain TableStatus#isReady is ready}.
   *
   * @throws IOException when the time is up, and sooner if the table is disabled, does not run
   *     Sidekey, or names a spec that the servers refuse
   */
  public TableStatus awaitReady(TableName table, Duration timeout) throws IOException {
    return awaitReady(table, timeout, status -> {});
  }

  /** Likewise, and shows the listener each status that it reads meanwhile. Those lack sizes. */
  public TableStatus awaitReady(TableName table, Duration timeout, Consumer<TableStatus> listener)
      throws IOException {
    TableStatus ready =
        await(
            table,
            timeout,
            status -> {
              listener.accept(status);
              return status.isReady();
            });
    return new StatusReader(connection, table).withSizes(ready);
  }

  /** Like {@link #awaitReady}, for any condition. */
  public TableStatus await(TableName table, Duration timeout, Predicate<TableStatus> condition)
      throws IOException {
    long start = System.nanoTime();
    return new StatusReader(connection, table)
        .until(
            timeout,
            status -> {
              if (status.specError() == null && condition.test(status)) {
                return true;
              }
              if (status.isStopped()) {
                throw new DoNotRetryIOException(status.problem());
              }
              if (status.specError() != null && System.nanoTime() - start > RETRIED.toNanos()) {
                throw new DoNotRetryIOException(
                    "The servers refuse the spec of " + table + ": " + status.specError());
              }
              return false;
            });
  }

  /** Stops reading and maintaining an index. Returns once new readers are no longer offered it. */
  public void disable(TableName table, String index) throws IOException {
    defined(table, index);
    wish(table, index, wish -> wish.setDisabled(true));
    new StatusReader(connection, table)
        .until(
            NOTICE,
            status ->
                status.isStopped()
                    || status.index(index).state() != IndexState.DISABLED
                    || !status.index(index).isLive());
  }

  /**
   * Has a disabled index built afresh, and does nothing to any other. Follow it with {@link
   * #awaitReady}.
   */
  public void enable(TableName table, String index) throws IOException {
    defined(table, index);
    wish(table, index, wish -> wish.setDisabled(false));
  }

  /**
   * Starts to build an index afresh, beside the one that answers. A build that is under way already
   * is left to finish instead, unless it waits for an offline job. Follow it with {@link
   * #awaitReady}.
   *
   * @throws IOException also if the index is disabled
   */
  public void rebuild(TableName table, String index) throws IOException {
    IndexStatus status = enabled(table, index);
    if (status.isReplaceable()) {
      wish(table, index, status::replace);
    }
  }

  IndexStatus enabled(TableName table, String index) throws IOException {
    IndexStatus status = defined(table, index);
    if (status.state() == IndexState.DISABLED) {
      throw new DoNotRetryIOException(index + " is disabled; enabling it builds it afresh");
    }
    return status;
  }

  private IndexStatus defined(TableName table, String index) throws IOException {
    TableStatus status = new StatusReader(connection, table).read();
    if (status.indexes().isEmpty() && status.problem() != null) {
      throw new DoNotRetryIOException(status.problem());
    }
    if (status.index(index).definition() == null) {
      throw new IllegalArgumentException(
          "The spec of " + table + " no longer has \"" + index + "\"; apply one that does");
    }
    return status.index(index);
  }

  /** Returns once status shows the wish, so that no wait ends on a status from before it. */
  void wish(TableName table, String index, Consumer<Wish.Builder> change) throws IOException {
    LedgerRow ledger = new LedgerRow(connection, table);
    ledger.wish(index, change);
    Wish none = Wish.getDefaultInstance();
    new StatusReader(connection, table)
        .until(
            NOTICE,
            status ->
                Redaction.of(status.lease().getWishesOrDefault(index, none))
                    .equals(Redaction.of(ledger.read().getWishesOrDefault(index, none))));
  }
}
