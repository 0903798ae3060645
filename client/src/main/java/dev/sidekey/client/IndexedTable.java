package dev.sidekey.client;

import dev.sidekey.client.lease.Leases;
import dev.sidekey.client.lease.View;
import dev.sidekey.client.plan.Plan;
import dev.sidekey.client.plan.Planner;
import dev.sidekey.client.plan.Question;
import dev.sidekey.client.region.Deadline;
import dev.sidekey.client.region.HBaseStore;
import dev.sidekey.client.region.Store;
import dev.sidekey.client.run.Execution;
import dev.sidekey.client.run.PageToken;
import dev.sidekey.condition.ConditionException;
import dev.sidekey.spec.Spec;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.jspecify.annotations.Nullable;

/**
 * Queries one table by value. It is thread-safe, and meant to be kept: it holds the table's spec
 * and keeps it fresh in the background, so that a query makes only the calls that read its rows.
 *
 * <p>A query gives what a filtered scan would. Unless it allows lag, it sees every write that was
 * acknowledged before it began. Each row that it returns matched at some moment while it ran, and a
 * matching row whose indexed values do not change meanwhile comes exactly once.
 */
public final class IndexedTable implements Closeable {
  private final TableName name;
  private final Function<Deadline, Store> stores;
  private final Leases leases;

  IndexedTable(TableName name, Function<Deadline, Store> stores) {
    this.name = name;
    this.stores = stores;
    leases = new Leases(name, stores);
  }

  /**
   * Makes no call yet, so a table that is missing or has no indexes shows only at the first use.
   * The connection stays the caller's to close, after this.
   *
   * @param name the data table
   * @throws IOException if the connection is closed
   */
  public static IndexedTable open(Connection connection, TableName name) throws IOException {
    if (connection.isClosed()) {
      throw new IOException("Cannot open " + name + ": the connection is closed");
    }
    return new IndexedTable(name, deadline -> new HBaseStore(connection, name, deadline));
  }

  /** The data table. */
  public TableName name() {
    return name;
  }

  /**
   * The table's fields and indexes, as they were at most a few seconds ago. Not every one of those
   * indexes need be ready.
   *
   * @throws IndexNotReadyException if the table does not run Sidekey, or has no spec in force yet
   * @throws IllegalStateException if this is closed
   */
  public Spec spec() throws IOException {
    return leases.current(Deadline.NONE).spec();
  }

  /**
   * Starts a query, and returns when its first row has been read or there is none.
   *
   * @throws ConditionException if the condition or a parameter is faulty
   * @throws QueryException if nothing serves it, or its selection, order or page token is faulty
   * @throws IndexNotReadyException if the index that it needs is not ready, or the table does not
   *     run Sidekey
   * @throws IOException if HBase fails, or the query's timeout passes
   * @throws IllegalStateException if this is closed
   */
  public Rows query(Query query) throws IOException {
    Deadline deadline = query.deadline();
    PageToken token = query.after == null ? null : PageToken.read(query.after);
    Plan plan = plan(query, token, deadline);
    Store store = stores.apply(deadline);
    Execution run = new Execution(plan, store, leases.reports(), query.limit, token);
    run.start(query.lagAllowed, deadline);
    if (query.limit > 0) {
      run.peek();
    }
    return new Rows(plan, run, store, deadline, query.limit);
  }

  /**
   * How many rows {@link #query} would return, and so at most the limit. It reads no more of each
   * than the condition needs, and fails as {@code query} does. A timeout bounds the whole count.
   */
  public long count(Query query) throws IOException {
    try (Rows rows = query(query.forCount())) {
      return rows.count();
    }
  }

  /**
   * Ends the background thread, and leaves the connection open. Queries that have started can still
   * be read. Closing again does nothing.
   */
  @Override
  public void close() {
    leases.close();
  }

  private Plan plan(Query query, @Nullable PageToken token, Deadline deadline) throws IOException {
    try {
      return plan(query, token, leases.current(deadline));
    } catch (ConditionException e) {
      if (e.unknownField() == null) {
        throw e;
      }
    } catch (QueryException | IndexNotReadyException e) {
      // The spec may have changed, or an index become ready, since the lease was taken.
    }
    return plan(query, token, leases.fresh(deadline));
  }

  private Plan plan(Query query, @Nullable PageToken token, View view) throws IOException {
    Question question =
        new Question(view.spec(), query.condition, query.parameters, query.select, query.orderBy);
    List<Plan> plans =
        new Planner(view, question, query.index).plans(query.scanAllowed, query.lagAllowed);
    return token == null ? plans.get(0) : token.choose(name, plans);
  }
}
