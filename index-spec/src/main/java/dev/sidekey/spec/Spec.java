package dev.sidekey.spec;

import dev.sidekey.field.Field;
import java.util.Collections;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;

/** One table's fields and indexes. */
public final class Spec {
  private final TableName table;
  private final Map<String, Field> fields;
  private final Map<String, Index> indexes;
  private final String text;

  Spec(TableName table, Map<String, Field> fields, Map<String, Index> indexes, String text) {
    this.table = table;
    this.fields = Collections.unmodifiableMap(fields);
    this.indexes = Collections.unmodifiableMap(indexes);
    this.text = text;
  }

  public TableName table() {
    return table;
  }

  /** By name, in the file's order. {@code ROW_KEY} is not among them. */
  public Map<String, Field> fields() {
    return fields;
  }

  /** By name, in the file's order. There may be none. */
  public Map<String, Index> indexes() {
    return indexes;
  }

  /** The file, without a byte order mark and with LF line ends. It reads as the same spec. */
  public String text() {
    return text;
  }
}
