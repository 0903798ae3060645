package dev.sidekey.client.plan;

import dev.sidekey.client.QueryException;
import dev.sidekey.client.region.Columns;
import dev.sidekey.condition.CellMatch;
import dev.sidekey.condition.Condition;
import dev.sidekey.condition.ConditionException;
import dev.sidekey.condition.Conditions;
import dev.sidekey.condition.Match;
import dev.sidekey.field.Column;
import dev.sidekey.field.Field;
import dev.sidekey.field.JavaValues;
import dev.sidekey.field.RowValues;
import dev.sidekey.field.ValueType;
import dev.sidekey.field.Words;
import dev.sidekey.spec.Spec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** What a query can select or order by: a field, or one cell of a family field. */
public final class Item {
  public final String label;
  public final Field field;

  /** The canonical qualifier of {@code tag['city']}. */
  final byte @Nullable [] key;

  Item(String label, Field field, byte @Nullable [] key) {
    this.label = label;
    this.field = field;
    this.key = key;
  }

  /**
   * What a name stands for.
   *
   * @param use what the name is for, as in "select"
   * @throws QueryException if it names nothing
   */
  public static Item parse(String name, Spec spec, String use) {
    Field field = spec.fields().get(name);
    if (field != null) {
      return new Item(name, field, null);
    }
    Condition parsed;
    try {
      parsed = Conditions.parseSelection(name, spec.fields());
    } catch (ConditionException e) {
      throw new QueryException("Cannot " + use + " " + Words.quote(name) + ": " + e.reason());
    }
    return parsed instanceof CellMatch
        ? new Item(name, ((CellMatch) parsed).field(), ((CellMatch) parsed).key())
        : new Item(name, ((Match) parsed).field(), null);
  }

  /** Stable text of what it means, whatever it is called. */
  String definition() {
    return key == null ? field.definition() : field.definition() + " cell " + Bytes.toHex(key);
  }

  boolean manyValued() {
    return key == null ? field.manyValued() : !field.isWholeQualifier();
  }

  /** Whether a row that has the cells of {@code other} has this one's too. */
  boolean isWithin(Item other) {
    return field.equals(other.field) && (other.key == null || Arrays.equals(key, other.key));
  }

  void addTo(Columns columns) {
    byte[] qualifier = key == null ? null : field.rawOf(key);
    if (qualifier != null) {
      columns.add(new Column(field.family(), qualifier));
    } else if (field.source() == Field.Source.FAMILY) {
      columns.addFamily(field.family());
    } else if (field.source() == Field.Source.COLUMN) {
      columns.add(field.column());
    }
  }

  /** The cells that it is read from. */
  List<Cell> cells(RowValues row) {
    if (key != null) {
      return field.cells(row, key);
    }
    List<Cell> cells = new ArrayList<>(1);
    if (field.source() == Field.Source.FAMILY) {
      cells.addAll(row.family(field.family()));
      cells.removeIf(cell -> !field.takes(CellUtil.cloneQualifier(cell)));
    } else if (field.source() == Field.Source.COLUMN) {
      cells.add(row.cell(field.column()));
      cells.removeIf(Objects::isNull);
    }
    return cells;
  }

  /** The canonical value of an item that has at most one. */
  byte @Nullable [] canonical(RowValues row) {
    if (key == null) {
      List<byte[]> values = field.values(row);
      return values.isEmpty() ? null : values.get(0);
    }
    List<Cell> cells = cells(row);
    return cells.isEmpty() ? null : field.decodeValue(CellUtil.cloneValue(cells.get(0)));
  }

  /** As {@link dev.sidekey.client.Row#get} gives it. */
  public @Nullable Object value(RowValues row) {
    if (field.source() != Field.Source.FAMILY) {
      List<Object> values = JavaValues.ofRow(field, row);
      return values.isEmpty() ? null : field.isList() ? values : values.get(0);
    }
    List<Cell> cells = cells(row);
    if (cells.isEmpty()) {
      return null;
    }
    return key == null ? map(cells) : JavaValues.ofCell(field, CellUtil.cloneValue(cells.get(0)));
  }

  /** Every value, in the row's order. */
  public List<Object> values(RowValues row) {
    if (key == null) {
      return JavaValues.ofRow(field, row);
    }
    List<Object> values = new ArrayList<>(1);
    cells(row).forEach(cell -> values.add(JavaValues.ofCell(field, CellUtil.cloneValue(cell))));
    return values;
  }

  private @Nullable Map<Object, Object> map(List<Cell> cells) {
    Map<Object, Object> map =
        field.isWholeQualifier() && field.type() == ValueType.BYTES
            ? new TreeMap<>((a, b) -> Bytes.compareTo((byte[]) a, (byte[]) b))
            : new LinkedHashMap<>();
    for (Cell cell : cells) {
      byte[] qualifier = CellUtil.cloneQualifier(cell);
      // Many cells can share a part of their qualifiers, and none may be lost.
      Object name =
          field.isWholeQualifier()
              ? JavaValues.of(field, qualifier)
              : Bytes.toStringBinary(qualifier);
      if (name != null) {
        map.put(name, JavaValues.ofCell(field, CellUtil.cloneValue(cell)));
      }
    }
    return map.isEmpty() ? null : map;
  }
}
