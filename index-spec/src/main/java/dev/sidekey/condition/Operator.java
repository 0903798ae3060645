package dev.sidekey.condition;

import org.jspecify.annotations.Nullable;

/** A comparison, defined by which of less, equal and greater satisfy it. */
enum Operator {
  EQUAL("=", false, true, false),
  NOT_EQUAL("!=", true, false, true),
  LESS("<", true, false, false),
  LESS_OR_EQUAL("<=", true, true, false),
  GREATER(">", false, false, true),
  GREATER_OR_EQUAL(">=", false, true, true);

  private final String symbol;
  private final boolean less;
  private final boolean equal;
  private final boolean greater;

  Operator(String symbol, boolean less, boolean equal, boolean greater) {
    this.symbol = symbol;
    this.less = less;
    this.equal = equal;
    this.greater = greater;
  }

  static @Nullable Operator ofSymbol(String symbol) {
    for (Operator operator : values()) {
      if (operator.symbol.equals(symbol)) {
        return operator;
      }
    }
    return symbol.equals("<>") ? NOT_EQUAL : null;
  }

  String symbol() {
    return symbol;
  }

  /** Whether the result of a {@code compareTo} satisfies it. */
  boolean accepts(int order) {
    if (order == 0) {
      return equal;
    }
    return order < 0 ? less : greater;
  }

  Operator negated() {
    return of(!less, !equal, !greater);
  }

  /** The operator that means the same with its two sides exchanged. */
  Operator mirrored() {
    return of(/* less= */ greater, equal, /* greater= */ less);
  }

  private static Operator of(boolean less, boolean equal, boolean greater) {
    for (Operator operator : values()) {
      if (operator.less == less && operator.equal == equal && operator.greater == greater) {
        return operator;
      }
    }
    throw new AssertionError();
  }
}
