package dev.sidekey.release;

/** Assertions, for checks that run outside a test framework. */
final class Expect {
  private Expect() {}

  static void that(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }

  static void equal(String what, Object wanted, Object found) {
    that(wanted.equals(found), what + "\n  wanted: " + wanted + "\n  found:  " + found);
  }
}
