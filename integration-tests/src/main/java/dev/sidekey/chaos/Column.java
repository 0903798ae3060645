package dev.sidekey.chaos;

import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/** The table's columns. The history knows each value as a number. */
enum Column {
  KIND("d", "kind"),
  SIZE("d", "size"),

  /** Different in every write, so that a stale copy of it cannot be right by chance. */
  NOTE("d", "note"),

  /** Holds the items n and n + 1. */
  LIST("d", "list"),
  RED("t", "red"),
  BLUE("t", "blue"),

  /** Only ever incremented. */
  COUNT("n", "count"),

  /** Only ever appended to. Its number is its length. */
  TRAIL("n", "trail");

  /** The columns of the family d. */
  static final List<Column> DATA = List.of(KIND, SIZE, NOTE, LIST);

  static final long ABSENT = -1;

  /** How many values a kind, a list or a tag can have. */
  static final int KINDS = 150;

  static final int SIZES = 1_000;

  private final String family;
  private final String qualifier;

  Column(String family, String qualifier) {
    this.family = family;
    this.qualifier = qualifier;
  }

  byte[] family() {
    return Bytes.toBytes(family);
  }

  byte[] qualifier() {
    return Bytes.toBytes(qualifier);
  }

  /** How a query names it. */
  String field() {
    return family.equals("t") ? "tag['" + qualifier + "']" : qualifier;
  }

  byte[] encode(long value) {
    return switch (this) {
      case SIZE, NOTE, COUNT -> Bytes.toBytes(value);
      case KIND, RED, BLUE -> Bytes.toBytes(Long.toString(value));
      case LIST -> Bytes.toBytes(value + "," + (value + 1));
      case TRAIL -> Bytes.toBytes("x".repeat((int) value));
    };
  }

  long in(Result row) {
    byte[] value = row.getValue(family(), qualifier());
    if (value == null) {
      return ABSENT;
    }
    return switch (this) {
      case SIZE, NOTE, COUNT -> Bytes.toLong(value);
      case KIND, RED, BLUE, LIST -> Long.parseLong(Bytes.toString(value).split(",", -1)[0]);
      case TRAIL -> value.length;
    };
  }

  static Map<Column, Long> read(Collection<Column> columns, Result row) {
    Map<Column, Long> values = new EnumMap<>(Column.class);
    columns.forEach(column -> values.put(column, column.in(row)));
    return values;
  }
}
