package dev.sidekey.field;

import java.util.Arrays;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** A family and a qualifier, ordered as HBase orders the cells of a row. */
public final class Column implements Comparable<Column> {
  private final byte[] family;
  private final byte[] qualifier;

  public Column(byte[] family, byte[] qualifier) {
    this.family = family;
    this.qualifier = qualifier;
  }

  public byte[] family() {
    return family;
  }

  public byte[] qualifier() {
    return qualifier;
  }

  @Override
  public int compareTo(Column other) {
    int order = Bytes.compareTo(family, other.family);
    return order != 0 ? order : Bytes.compareTo(qualifier, other.qualifier);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column && compareTo((Column) other) == 0;
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(family) + Arrays.hashCode(qualifier);
  }

  @Override
  public String toString() {
    return Bytes.toStringBinary(family) + ":" + Bytes.toStringBinary(qualifier);
  }
}
