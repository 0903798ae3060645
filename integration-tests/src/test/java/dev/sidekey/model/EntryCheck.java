package dev.sidekey.model;

import static dev.sidekey.model.ModelField.text;

import dev.sidekey.client.admin.IndexState;
import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.client.admin.TableStatus;
import dev.sidekey.format.KeyFormat;
import dev.sidekey.format.ParsedKey;
import dev.sidekey.spec.KeyPart;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;

/**
 * Compares the entries that one index holds with the rows. None may be missing. A surplus one may
 * arise only while its row is in doubt, and may then stay.
 */
final class EntryCheck {
  private record Key(String row, List<String> values) {
    static Key of(byte[] row, List<Object> values) {
      return new Key(text(row), values.stream().map(Key::cut).toList());
    }

    private static String cut(Object value) {
      String text = String.valueOf(value);
      return RandomWrites.shown(
          text.substring(0, Math.min(text.length(), KeyFormat.MAX_VALUE_BYTES)));
    }
  }

  private final ModelTable table;
  private final ModelIndex index;
  private final Set<String> inDoubtSinceLastCheck = new HashSet<>();
  private final Set<String> inDoubtNow = new HashSet<>();
  private Set<Key> excused = Set.of();
  private Set<Key> lastExpected = Set.of();
  private int removalsProved;

  EntryCheck(ModelTable table, ModelIndex index) {
    this.table = table;
    this.index = index;
  }

  /** To be called for each row after each write. */
  void observe(String row, List<Cell> rawCells, boolean unseenDoubt) {
    if (unseenDoubt
        || rawCells.stream()
            .filter(cell -> !CellUtil.isDelete(cell) && index.dependsOn(cell))
            .anyMatch(put -> ModelTable.isInDoubt(put, rawCells))) {
      inDoubtSinceLastCheck.add(row);
      inDoubtNow.add(row);
    } else {
      inDoubtNow.remove(row);
    }
  }

  /** The outboxes must be empty. */
  void check(TableStatus drained) throws IOException {
    IndexStatus status = drained.index(index.name());
    Set<Key> stored = new HashSet<>();
    for (ParsedKey key : StoredEntries.keys(table.cluster(), drained.table(), status)) {
      stored.add(Key.of(key.row(), values(key, status.definition().key())));
    }
    Set<Key> expected = new HashSet<>();
    for (Result row : table.scan()) {
      index.keys(row).forEach(values -> expected.add(Key.of(row.getRow(), values)));
    }
    for (Key key : expected) {
      if (status.state() == IndexState.READY && !stored.contains(key)) {
        throw table.fault(index.name() + " lacks the entry " + key.values, key.row);
      }
    }
    stored.removeAll(expected);
    for (Key key : stored) {
      if (!excused.contains(key) && !inDoubtSinceLastCheck.contains(key.row)) {
        throw table.fault(index.name() + " has the surplus entry " + key.values, key.row);
      }
    }
    for (Key key : lastExpected) {
      removalsProved += expected.contains(key) || inDoubtSinceLastCheck.contains(key.row) ? 0 : 1;
    }
    excused = stored;
    lastExpected = expected;
    inDoubtSinceLastCheck.retainAll(inDoubtNow);
  }

  /** How many entries had to go between two checks, with no excuse to stay. */
  int removalsProved() {
    return removalsProved;
  }

  private static List<Object> values(ParsedKey key, List<KeyPart> parts) {
    List<Object> values = new ArrayList<>();
    for (int part = 0; part < parts.size(); part++) {
      byte[] value = key.value(part);
      if (value == null) {
        values.add(null);
      } else {
        values.add(
            parts.get(part).type().isNumber() ? parts.get(part).type().toJava(value) : text(value));
      }
    }
    return values;
  }
}
