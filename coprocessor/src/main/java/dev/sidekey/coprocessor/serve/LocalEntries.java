package dev.sidekey.coprocessor.serve;

import dev.sidekey.coprocessor.ledger.Spans;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.ParsedKey;
import dev.sidekey.format.ValueFormat;
import dev.sidekey.format.proto.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.jspecify.annotations.Nullable;

/** A region's entries in one local index, for the rows of a range that it covers at this moment. */
public final class LocalEntries {
  /** Is handed keys in order. */
  public interface Visitor {
    /**
     * Returns false to stop.
     *
     * @param entry null for a key that is passed over, so that the caller can bound its work
     */
    boolean visit(byte[] key, @Nullable ParsedKey entry, byte[] value) throws IOException;
  }

  private final LiveIndexes live;
  private final LiveIndex index;
  private final List<Span> uncovered = new ArrayList<>();
  private final List<ByteRange> covered = new ArrayList<>();
  private final List<Long> floors = new ArrayList<>();

  public LocalEntries(LiveIndexes live, LiveIndex index, ByteRange rows) {
    this.live = live;
    this.index = index;
    List<Span> spans = Spans.within(live.readableSpans(index.id), rows);
    if (spans.isEmpty()) {
      spans = new ArrayList<>();
      if (!rows.intersect(live.rows).isEmpty()) {
        spans.add(Spans.of(rows.intersect(live.rows), false, 0));
      }
    }
    for (Span span : spans) {
      if (span.getCovered()) {
        covered.add(Spans.rows(span));
        floors.add(span.getFloor());
      } else {
        uncovered.add(span);
      }
    }
  }

  /** The rows that have no entries here, and have to be scanned. */
  public List<Span> uncovered() {
    return uncovered;
  }

  public boolean coversAny() {
    return !covered.isEmpty();
  }

  /** Visits the entries in some ascending and disjoint key ranges. */
  public void read(List<ByteRange> keys, Visitor visitor) throws IOException {
    readAt(0, keys, visitor);
  }

  /** The same at a read point, which an open scanner must be keeping; 0 stands for now. */
  public void readAt(long readPoint, List<ByteRange> keys, Visitor visitor) throws IOException {
    if (covered.isEmpty() || !live.anchor.isInRegion()) {
      return;
    }
    byte[] head = AnchorLayout.qualifier(AnchorLayout.ENTRY, index.id);
    List<ByteRange> qualifiers = new ArrayList<>(keys.size());
    keys.forEach(range -> qualifiers.add(range.under(head)));
    live.anchor.readAt(
        readPoint,
        qualifiers,
        cell -> {
          byte[] key = AnchorLayout.key(CellUtil.cloneQualifier(cell));
          byte[] value = CellUtil.cloneValue(cell);
          return visitor.visit(key, ValueFormat.isDead(value) ? null : ifOurs(key, cell), value);
        });
  }

  private @Nullable ParsedKey ifOurs(byte[] key, Cell cell) {
    ParsedKey parsed = index.entries.keys().parse(key);
    for (int i = 0; i < covered.size(); i++) {
      if (covered.get(i).contains(parsed.row())) {
        return AnchorLayout.epochOfEntry(cell.getTimestamp()) >= floors.get(i) ? parsed : null;
      }
    }
    return null;
  }
}
