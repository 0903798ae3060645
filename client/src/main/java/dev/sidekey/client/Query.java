package dev.sidekey.client;

import dev.sidekey.client.region.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What to find, and what to return of it. Immutable: each method returns a changed copy.
 *
 * <pre>{@code
 * Query.where("merchant = ? AND created >= ?", "m42", since).select("amount").limit(100)
 * }</pre>
 *
 * <p>Names and types are checked when the query is run, against the table's spec. So one query can
 * be kept, shared between threads and run on any table. Calling a method again replaces what it set
 * before. Only {@link #after} takes null.
 */
public final class Query {
  final String condition;
  final List<?> parameters;
  @Nullable List<String> select;
  @Nullable String orderBy;
  long limit = Long.MAX_VALUE;
  @Nullable String after;
  @Nullable String index;
  boolean scanAllowed;
  boolean lagAllowed;
  @Nullable Duration timeout;

  private Query(String condition, List<?> parameters) {
    this.condition = Objects.requireNonNull(condition, "condition");
    this.parameters = parameters;
  }

  /**
   * The rows for which a condition holds, in no particular order.
   *
   * @param condition such as {@code "city IN ('hz', 'sh') AND age >= ?"}
   * @param parameters one for each {@code ?}: a String, byte[], Boolean, Number, Instant or Date,
   *     or in an IN list a Collection of those. They are copied, and never read as part of the
   *     condition's text
   */
  public static Query where(String condition, Object... parameters) {
    List<@Nullable Object> copies = new ArrayList<>(parameters.length);
    for (Object parameter : parameters) {
      copies.add(copyOf(parameter));
    }
    return new Query(condition, copies);
  }

  /**
   * Returns only these: fields, cells such as {@code tag['city']}, or {@code ROW_KEY}. The default
   * is the whole row, and with no names it is the key alone. Only a query that selects can be
   * answered from a covering index.
   */
  public Query select(String... names) {
    Query query = copy();
    query.select = Collections.unmodifiableList(Arrays.asList(names.clone()));
    return query;
  }

  /**
   * Orders rows by single-valued fields, cells or {@code ROW_KEY}, as in {@code "population desc,
   * name"}. Ties go by row key. A missing value sorts before all others, and so last with {@code
   * desc}.
   *
   * <p>If no index gives the order, every match is read and sorted in bounded memory. That is
   * refused when more than 100,000 rows match, unless the limit is at most that.
   */
  public Query orderBy(String order) {
    Query query = copy();
    query.orderBy = Objects.requireNonNull(order, "order");
    return query;
  }

  /**
   * Returns at most this many matching rows. The default is all of them.
   *
   * @throws QueryException if it is negative
   */
  public Query limit(long rows) {
    if (rows < 0) {
      throw new QueryException("The limit is " + rows + "; it must be 0 or more");
    }
    Query query = copy();
    query.limit = rows;
    return query;
  }

  /**
   * Goes on from where {@link Rows#pageToken} was taken; null starts from the beginning. The table,
   * condition, parameters, selection and order must be the same as then.
   */
  public Query after(@Nullable String token) {
    Query query = copy();
    query.after = token;
    return query;
  }

  /**
   * Uses this index and no other. The query is refused if the spec has none of that name, or if it
   * cannot serve the condition.
   */
  public Query useIndex(String name) {
    Query query = copy();
    query.index = Objects.requireNonNull(name, "name");
    return query;
  }

  /** Lets the whole table be scanned if nothing narrower serves the condition. */
  public Query allowScan() {
    Query query = copy();
    query.scanAllowed = true;
    return query;
  }

  /** Reads deferred and manual indexes as they are, so that recent writes may be missed. */
  public Query allowLag() {
    Query query = copy();
    query.lagAllowed = true;
    return query;
  }

  /**
   * Bounds the wait for the first row, for each later one, or for a count. A scan call that is
   * under way is still bounded only by the connection's own timeouts. Without this, a deferred
   * index is given a minute to catch up.
   *
   * @throws QueryException unless it is positive
   */
  public Query timeout(Duration wait) {
    if (wait.isNegative() || wait.isZero()) {
      throw new QueryException("The timeout is " + wait + "; it must be more than 0");
    }
    Query query = copy();
    query.timeout = wait;
    return query;
  }

  /** With no selection or order, unless it has a page token, which holds only with them. */
  Query forCount() {
    if (after != null) {
      return this;
    }
    Query query = select();
    query.orderBy = null;
    return query;
  }

  Deadline deadline() {
    if (timeout == null) {
      return Deadline.NONE;
    }
    return Deadline.after(
        timeout.compareTo(Duration.ofDays(365)) > 0 ? Long.MAX_VALUE : timeout.toMillis());
  }

  /** The condition as it was written, without its parameters. */
  @Override
  public String toString() {
    return condition;
  }

  private Query copy() {
    Query query = new Query(condition, parameters);
    query.select = select;
    query.orderBy = orderBy;
    query.limit = limit;
    query.after = after;
    query.index = index;
    query.scanAllowed = scanAllowed;
    query.lagAllowed = lagAllowed;
    query.timeout = timeout;
    return query;
  }

  @SuppressWarnings("JavaUtilDate") // Callers may bind one.
  private static @Nullable Object copyOf(@Nullable Object parameter) {
    if (parameter instanceof Collection) {
      List<@Nullable Object> items = new ArrayList<>();
      ((Collection<?>) parameter).forEach(item -> items.add(copyOf(item)));
      return items;
    }
    if (parameter instanceof Date) {
      return ((Date) parameter).clone();
    }
    return parameter instanceof byte[] ? ((byte[]) parameter).clone() : parameter;
  }
}
