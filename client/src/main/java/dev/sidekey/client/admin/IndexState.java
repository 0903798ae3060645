package dev.sidekey.client.admin;

import java.util.Locale;

/** What an index is doing, as an operator sees it. */
public enum IndexState {
  /** Its first build has not begun. Queries do not use it. */
  CREATING,
  /** It is maintained while existing rows are indexed. Queries do not use it. */
  BUILDING,
  /** It covers the whole table and answers queries. */
  READY,
  /** It answers queries, which scan the ranges that it does not cover yet. */
  HEALING,
  /** It answers queries while a successor is built beside it. */
  REBUILDING,
  /** An operator disabled it. It is neither read nor maintained. */
  DISABLED,
  /** The spec no longer has it. It is neither read nor maintained, and its data is still there. */
  REMOVED,
  /** The table is disabled, or its regions do not run Sidekey. */
  OFFLINE;

  /** Whether a build is under way or due. */
  public boolean isInProgress() {
    return this == CREATING || this == BUILDING || this == HEALING || this == REBUILDING;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
