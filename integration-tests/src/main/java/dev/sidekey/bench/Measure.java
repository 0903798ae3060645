package dev.sidekey.bench;

import java.util.Locale;

/** What a run can time, in the order in which it does. */
enum Measure {
  INSERT("Batched insert", Unit.RATE),
  UPDATE("Batched update of merchant", Unit.RATE),
  PUTS("Single puts from 8 threads", Unit.RATE),
  PUT("One put", Unit.TIME),
  LOOKUP("Whole row by order id", Unit.TIME),
  RANGE("Range of 100", Unit.TIME);

  enum Unit {
    /** Rows a second, up to the moment when no work is left. */
    RATE,
    /** The median milliseconds of one call. */
    TIME
  }

  final String title;
  final Unit unit;

  Measure(String title, Unit unit) {
    this.title = title;
    this.unit = unit;
  }

  boolean reads() {
    return this == LOOKUP || this == RANGE;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
