package dev.sidekey.client.plan;

import dev.sidekey.client.QueryException;
import dev.sidekey.field.Field;
import dev.sidekey.field.RowValues;
import dev.sidekey.field.Words;
import dev.sidekey.spec.Spec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.jspecify.annotations.Nullable;

/** What a query returns of each row. */
public final class Selection {
  private final Spec spec;

  /** By label; null for the whole row. */
  private final @Nullable Map<String, Item> items;

  private final @Nullable List<String> names;

  /**
   * @param names null for the whole row
   */
  public Selection(@Nullable List<String> names, Spec spec) {
    this.spec = spec;
    this.names = names;
    Map<String, Item> parsed = null;
    if (names != null) {
      parsed = new LinkedHashMap<>();
      for (String name : names) {
        parsed.put(name, Item.parse(name, spec, "select"));
      }
    }
    items = parsed;
  }

  public List<String> labels() {
    if (names != null) {
      return names;
    }
    List<String> all = new ArrayList<>();
    all.add(Field.ROW_KEY.name());
    all.addAll(spec.fields().keySet());
    return Collections.unmodifiableList(all);
  }

  /**
   * Anything whose cells are selected.
   *
   * @throws QueryException for anything else
   */
  public Item item(String name) {
    Item item = items == null ? null : items.get(name);
    if (item != null) {
      return item;
    }
    item = Item.parse(name, spec, "get");
    if (items == null
        || item.field.source() == Field.Source.ROW_KEY
        || items.values().stream().anyMatch(item::isWithin)) {
      return item;
    }
    throw new QueryException(Words.quote(name) + " was not selected; add it to select(...)");
  }

  /** The selected cells among those that were read, in HBase's order. */
  public Cell[] cells(RowValues row) {
    if (items == null) {
      return row.cells().toArray(new Cell[0]);
    }
    Set<Cell> cells = new TreeSet<>(CellComparator.getInstance());
    items.values().forEach(item -> cells.addAll(item.cells(row)));
    return cells.toArray(new Cell[0]);
  }

  /** Null for the whole row. */
  @Nullable Collection<Item> items() {
    return items == null ? null : items.values();
  }
}
