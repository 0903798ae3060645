package dev.sidekey.harness;

import org.junit.jupiter.api.Order;

/** Values for a test class's {@link Order}. Most classes need none. */
public final class Turn {
  /** For a class that takes a minute or more, which would otherwise be left running alone. */
  public static final int FIRST = 0;

  /** For a class with settings of its own, so that the usual cluster need not start twice. */
  public static final int LAST = Integer.MAX_VALUE;

  private Turn() {}
}
