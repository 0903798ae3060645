package dev.sidekey.coprocessor.region;

import dev.sidekey.coprocessor.adapter.ServerClock;
import dev.sidekey.coprocessor.ledger.Spans;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Format;
import dev.sidekey.format.Stamps;
import dev.sidekey.format.ValueFormat;
import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.jspecify.annotations.Nullable;

/** Decides which hidden cells one flush or compaction leaves out. */
final class Shedding {
  /** What is known of a local instance as the flush or compaction starts. */
  private static final class Local {
    final List<ByteRange> rows = new ArrayList<>();
    final List<Long> floors = new ArrayList<>();

    /** Whether a dead cell of this epoch can still have a build's entry to outrank. */
    boolean building;
  }

  private final LiveIndexes live;
  private final @Nullable Map<Integer, Instance> instances;
  private final Map<Integer, Local> locals = new HashMap<>();
  private final boolean allFiles;
  private final long epoch;
  private final long oldestReadPoint;
  private final long now = ServerClock.now();

  /** The entry that was last dropped as dead or expired. Its older versions follow it. */
  private byte @Nullable [] lastEnded;

  /**
   * Takes stock.
   *
   * @param catalog null if the region does not know its instances yet
   * @param allFilesThrough the highest sequence id of the files, if they are all the store has, so
   *     that dropping a cell cannot uncover an older one; otherwise -1
   */
  Shedding(LiveIndexes live, @Nullable Catalog catalog, long allFilesThrough) {
    this.live = live;
    oldestReadPoint = live.region.getStore(AnchorLayout.FAMILY).getSmallestReadPoint();
    allFiles = allFilesThrough >= 0;
    epoch = Stamps.epochOf(live.clock.watermark());
    Map<Integer, Instance> byId = new HashMap<>();
    if (catalog != null) {
      catalog.getInstancesList().forEach(instance -> byId.put(instance.getId(), instance));
    }
    instances = catalog == null ? null : byId;
    for (LiveIndex index : live.all()) {
      Local local = new Local();
      List<Span> spans = live.spans(index.id);
      for (Span span : spans) {
        local.rows.add(Spans.rows(span));
        local.floors.add(span.getFloor());
      }
      local.building = Spans.firstUncovered(spans) != null || index.builtThrough > allFilesThrough;
      if (index.isLocal() && !spans.isEmpty()) {
        locals.put(index.id, local);
      }
    }
  }

  boolean drops(Cell cell) throws IOException {
    if (CellUtil.isDelete(cell)) {
      return true;
    }
    byte[] qualifier = CellUtil.cloneQualifier(cell);
    byte kind = AnchorLayout.kind(qualifier);
    if (instances == null) {
      return false;
    }
    boolean inOwnAnchor = CellUtil.matchingRows(cell, live.anchor.row());
    if (kind != AnchorLayout.ENTRY && kind != AnchorLayout.OUTBOX && kind != AnchorLayout.CURSOR) {
      return !inOwnAnchor;
    }
    int id = AnchorLayout.instance(qualifier);
    Instance instance = instances.get(id);
    LiveIndex index = live.find(id);
    if (index == null) {
      // A retired local index keeps its entries until it is deleted.
      return instance == null
          || (kind != AnchorLayout.ENTRY && instance.getPhase() == Instance.Phase.RETIRED);
    }
    switch (kind) {
      case AnchorLayout.OUTBOX:
        return index.outbox().isDelivered(CellUtil.cloneRow(cell), AnchorLayout.stamp(qualifier));
      case AnchorLayout.CURSOR:
        return allFiles && index.outbox().isSpent(CellUtil.cloneRow(cell));
      default:
        Local local = locals.get(id);
        return local != null && (!inOwnAnchor || dropsEntry(cell, qualifier, index, local));
    }
  }

  @SuppressWarnings("deprecation") // Sequence ids have no other public accessor in HBase 2.
  private boolean dropsEntry(Cell cell, byte[] qualifier, LiveIndex index, Local local)
      throws IOException {
    long written = AnchorLayout.epochOfEntry(cell.getTimestamp());
    // HBase keeps the versions that an open scanner may need. Left alone, one would be live again.
    if (Arrays.equals(qualifier, lastEnded)) {
      return true;
    }
    if (allFiles
        && cell.getValueLength() > 0
        && cell.getSequenceId() <= oldestReadPoint
        && !(local.building && written >= epoch)) {
      byte[] value = CellUtil.cloneValue(cell);
      if (ValueFormat.isDead(value) || ValueFormat.expiry(value) < now - Format.CLOCK_SKEW_MILLIS) {
        lastEnded = qualifier;
        return true;
      }
    }
    if (written >= epoch) {
      return false;
    }
    byte[] row = index.entries.keys().parse(AnchorLayout.key(qualifier)).row();
    for (int i = 0; i < local.rows.size(); i++) {
      if (local.rows.get(i).contains(row)) {
        return written < local.floors.get(i);
      }
    }
    return true;
  }
}
