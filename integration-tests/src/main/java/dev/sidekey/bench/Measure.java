package dev.sidekey.bench;

import java.util.Locale;

/** What a run can measure, in the order in which it does. */
enum Measure {
  INSERT("Batched insert", Unit.RATE),
  UPDATE("Batched update of merchant", Unit.RATE),
  PUTS("Single puts from 8 threads", Unit.RATE),
  PUT("One put", Unit.TIME),
  UNINDEXED("Batched update of no indexed column", Unit.RATE),
  SIZE("Both indexes on disk", Unit.BYTES),
  LOOKUP("Whole row by order id", Unit.TIME),
  RANGE("Range of 100", Unit.TIME),
  GET("Ordinary get", Unit.TIME),
  SCAN("Ordinary scan of 100", Unit.TIME),
  BUILD("Build of both indexes", Unit.SECONDS);

  enum Unit {
    /** Up to the moment when no work is left. */
    RATE("rows/s"),
    /** The median of one call. */
    TIME("ms"),
    SECONDS("s"),
    BYTES("bytes/row");

    final String label;

    Unit(String label) {
      this.label = label;
    }
  }

  final String title;
  final Unit unit;

  Measure(String title, Unit unit) {
    this.title = title;
    this.unit = unit;
  }

  /** Whether it is timed in rounds of calls. */
  boolean hasRounds() {
    return unit == Unit.RATE || unit == Unit.TIME;
  }

  /** Whether it wants compacted tables, and writes nothing to them. */
  boolean reads() {
    return compareTo(SIZE) >= 0 && this != BUILD;
  }

  /** Whether it uses no index, and so shows what merely having one costs. */
  boolean isOrdinary() {
    return this == UNINDEXED || this == GET || this == SCAN;
  }

  boolean suits(Entrant entrant) {
    if (isOrdinary()) {
      return entrant == Entrant.PLAIN || entrant.isSidekey();
    }
    return switch (this) {
      case SIZE -> entrant != Entrant.PLAIN;
      case BUILD -> entrant.isPhoenix() || entrant.peer().isPresent();
      default -> true;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
