package dev.sidekey.client.admin;

import dev.sidekey.format.Redaction;
import dev.sidekey.format.proto.Wish;
import java.io.IOException;
import java.io.InterruptedIOException;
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
 */
public final class IndexAdmin {
  /** Enough for servers to read the ledger, even if their regions have to reopen first. */
  private static final Duration NOTICE = Duration.ofMinutes(2);

  /** A spec error that is still there after this long is not from before its cause was mended. */
  private static final Duration RETRIED = Duration.ofMillis(2_500);

  private final Connection connection;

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

  /** Also describes a table that is disabled or does not run Sidekey, as far as is recorded. */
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
    return poll(
        new StatusReader(connection, table),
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
    poll(
        new StatusReader(connection, table),
        NOTICE,
        status ->
            status.isStopped()
                || status.index(index).state() != IndexState.DISABLED
                || !status.index(index).isLive());
  }

  /** Lets a disabled index catch up. Follow it with {@link #awaitReady}. */
  public void enable(TableName table, String index) throws IOException {
    defined(table, index);
    wish(table, index, wish -> wish.setDisabled(false));
  }

  /**
   * Starts to build an index afresh, beside the one that answers. A build that is under way already
   * is left to finish instead, unless it waits for an offline job. Follow it with {@link
   * #awaitReady}.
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
    poll(
        new StatusReader(connection, table),
        NOTICE,
        status ->
            Redaction.of(status.lease().getWishesOrDefault(index, none))
                .equals(Redaction.of(ledger.read().getWishesOrDefault(index, none))));
  }

  interface Condition {
    boolean holds(TableStatus status) throws IOException;
  }

  static TableStatus poll(StatusReader reader, Duration timeout, Condition condition)
      throws IOException {
    long start = System.nanoTime();
    while (true) {
      TableStatus status = reader.read();
      if (condition.holds(status)) {
        return status;
      }
      Duration waited = Duration.ofNanos(System.nanoTime() - start);
      if (waited.compareTo(timeout) >= 0) {
        throw new IOException("Gave up after " + waited.getSeconds() + " s: " + status);
      }
      // Each reading calls every region, so a long wait asks less often.
      pause(Math.min(2_000, 50 + waited.toMillis() / 20));
    }
  }

  static void pause(long millis) throws InterruptedIOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for the servers");
    }
  }
}
