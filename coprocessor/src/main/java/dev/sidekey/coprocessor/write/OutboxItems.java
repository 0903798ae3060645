package dev.sidekey.coprocessor.write;

import dev.sidekey.coprocessor.outbox.Outbox;
import dev.sidekey.entry.Entry;
import dev.sidekey.format.Format;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.OutboxItem;
import dev.sidekey.spec.Index;
import java.util.List;
import org.apache.hadoop.hbase.Cell;

/** Packs what a batch leaves to do in one index table into outbox cells of a modest size. */
final class OutboxItems {
  private static final int MAX_ITEM_BYTES = 128 * 1024;

  private final Outbox outbox;
  private final long stamp;
  private final List<Cell> cells;
  private final OutboxItem.Builder item = OutboxItem.newBuilder();
  private int number;
  private int bytes;

  private OutboxItems(Outbox outbox, long stamp, List<Cell> cells) {
    this.outbox = outbox;
    this.stamp = stamp;
    this.cells = cells;
  }

  /** Adds the cells to a list, and returns whether there were any. */
  static boolean pack(IndexChanges changes, long stamp, List<Cell> cells) {
    OutboxItems items = new OutboxItems(changes.index.outbox(), stamp, cells);
    boolean deferred = changes.index.index.writes() == Index.Writes.DEFERRED;
    for (Entry entry : changes.added) {
      if (deferred) {
        items.item.addAdditions(change(entry).setValue(Wire.of(entry.value())));
        items.grewBy(entry.key().length + entry.value().length);
      }
      if (entry.covers()) {
        items.item.addConfirmations(change(entry));
        items.grewBy(entry.key().length);
      }
    }
    for (Entry entry : changes.removed) {
      items.item.addRemovals(Wire.of(entry.key()));
      items.grewBy(entry.key().length);
    }
    items.close();
    return items.number > 0;
  }

  private static OutboxItem.Change.Builder change(Entry entry) {
    return OutboxItem.Change.newBuilder()
        .setKey(Wire.of(entry.key()))
        .setExpiry(entry.expiry() == Format.NEVER ? 0 : entry.expiry());
  }

  private void grewBy(int more) {
    bytes += more;
    if (bytes >= MAX_ITEM_BYTES) {
      close();
    }
  }

  private void close() {
    if (bytes > 0) {
      OutboxItem full = item.setCreatedMillis(System.currentTimeMillis()).build();
      cells.add(outbox.cell(stamp, number++, full));
      outbox.expect(stamp, Outbox.changesIn(full));
      item.clear();
      bytes = 0;
    }
  }
}
