package dev.sidekey.field;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidekey.spec.SpecException;
import dev.sidekey.spec.SpecReader;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;

/** Fields from spec text, and rows from pairs of column and value. */
public final class FieldFixtures {
  /** Replays a run, or with another value explores further. */
  public static final long SEED = Long.getLong("sidekey.seed", 1);

  /** How many random cases each property is given. */
  public static final int ROUNDS = Integer.getInteger("sidekey.rounds", 3000);

  private FieldFixtures() {}

  public static Map<String, Field> fields(String yaml) {
    String spec = "table: t\nindexes: {}\nfields:\n" + yaml.indent(2);
    try {
      return SpecReader.read("t.yaml", spec.getBytes(UTF_8)).fields();
    } catch (SpecException e) {
      throw new AssertionError(e);
    }
  }

  public static Field field(String yaml) {
    return fields("f: " + yaml).get("f");
  }

  /** Keys and values are strings or bytes. */
  public static RowValues row(Object key, Object... columnsAndValues) {
    Map<Column, Cell> cells = new TreeMap<>();
    for (int i = 0; i < columnsAndValues.length; i += 2) {
      String[] name = ((String) columnsAndValues[i]).split(":", 2);
      Column column = new Column(bytes(name[0]), bytes(name[1]));
      byte[] value = bytes(columnsAndValues[i + 1]);
      cells.put(column, new KeyValue(bytes(key), column.family(), column.qualifier(), value));
    }
    return RowValues.of(bytes(key), cells.values().toArray(new Cell[0]));
  }

  public static byte[] bytes(Object value) {
    return value instanceof byte[] raw ? raw : value.toString().getBytes(UTF_8);
  }
}
