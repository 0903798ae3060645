package dev.sidekey.client;

/** A query that cannot be run as it is. The message says what would make it run. */
public final class QueryException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public QueryException(String message) {
    super(message);
  }
}
