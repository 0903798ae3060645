package dev.sidekey.client;

import dev.sidekey.client.plan.Selection;
import dev.sidekey.field.RowValues;
import dev.sidekey.field.Words;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One matching row. It holds its own cells, so it stays good after its {@link Rows} have moved on
 * or are closed.
 *
 * <p>A getter takes anything that was selected, and any row-key field. It returns null for a value
 * that is missing or does not decode as its type. It throws {@link QueryException} if the name is
 * unknown or was not selected, or if the value is of a type that the getter does not take.
 */
public final class Row {
  private final RowValues values;
  private final Selection selection;

  Row(RowValues values, Selection selection) {
    this.values = values;
    this.selection = selection;
  }

  /** A copy of the row key. */
  public byte[] key() {
    return values.key().clone();
  }

  /** The selected cells. With none it is empty, and then only {@link #key} names the row. */
  public Result result() {
    return Result.create(selection.cells(values));
  }

  /**
   * A String, byte[], Boolean, Short, Integer, Long, Float, Double, BigDecimal or Instant; a List
   * of those for a list; for a family field a Map from qualifier to value.
   *
   * @throws QueryException if the name is unknown or was not selected
   */
  public @Nullable Object get(String name) {
    return selection.item(name).value(values);
  }

  /** Of a string field, in the letter case that it was written in. */
  public @Nullable String getString(String name) {
    return get(name, String.class);
  }

  /** Of a bytes field, or of {@code ROW_KEY}. The caller must not change the array. */
  public byte @Nullable [] getBytes(String name) {
    return get(name, byte[].class);
  }

  /** Of a boolean field. */
  public @Nullable Boolean getBoolean(String name) {
    return get(name, Boolean.class);
  }

  /** Of a short or int field. */
  public @Nullable Integer getInt(String name) {
    Object value = get(name);
    return value instanceof Short ? Integer.valueOf((Short) value) : as(name, value, Integer.class);
  }

  /** Of a short, int or long field. */
  public @Nullable Long getLong(String name) {
    Object value = get(name);
    return value instanceof Short || value instanceof Integer
        ? Long.valueOf(((Number) value).longValue())
        : as(name, value, Long.class);
  }

  /** Of any numeric field, rounded if need be. */
  public @Nullable Double getDouble(String name) {
    Number value = get(name, Number.class);
    return value == null ? null : value.doubleValue();
  }

  /** Of a decimal field, with the decimal places that it was written with. */
  public @Nullable BigDecimal getDecimal(String name) {
    return get(name, BigDecimal.class);
  }

  /** Of a timestamp field, to the millisecond. */
  public @Nullable Instant getInstant(String name) {
    return get(name, Instant.class);
  }

  /** All values of a field, such as a list's items or what a family field yields; may be empty. */
  public <T> List<T> getList(String name, Class<T> type) {
    List<T> list = new ArrayList<>();
    selection.item(name).values(values).forEach(value -> list.add(as(name, value, type)));
    return list;
  }

  /**
   * Of a family field: from qualifier to value, or null if it has no cell. A value that does not
   * decode is given as its bytes. If the field is only a part of the qualifier, the keys are the
   * whole qualifiers, as text.
   */
  public @Nullable Map<?, ?> getMap(String name) {
    return get(name, Map.class);
  }

  /** The row key, as the HBase shell writes it. */
  @Override
  public String toString() {
    return Bytes.toStringBinary(values.key());
  }

  private <T> @Nullable T get(String name, Class<T> type) {
    return as(name, get(name), type);
  }

  private static <T> @Nullable T as(String name, @Nullable Object value, Class<T> type) {
    if (value != null && !type.isInstance(value)) {
      throw new QueryException(
          Words.quote(name)
              + " holds "
              + value.getClass().getSimpleName()
              + ", not "
              + type.getSimpleName());
    }
    return type.cast(value);
  }
}
