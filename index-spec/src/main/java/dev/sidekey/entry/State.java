package dev.sidekey.entry;

import org.jspecify.annotations.Nullable;

/** One thing that a column may show, and the times between which it may. */
final class State {
  /** The start of a state that may hold already. */
  static final long NOW = 0;

  /** Null when the column shows nothing. */
  final @Nullable Version shown;

  final long from;
  final long until;

  State(@Nullable Version shown, long from, long until) {
    this.shown = shown;
    this.from = from;
    this.until = until;
  }
}
