package dev.sidekey.coprocessor.region;

import dev.sidekey.coprocessor.ledger.Spans;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.metrics.IndexMetrics;

/** One region's part in the gauges of an index. */
final class RegionBacklog implements IndexMetrics.Backlog {
  private final LiveIndexes live;
  private final LiveIndex index;

  RegionBacklog(LiveIndexes live, LiveIndex index) {
    this.live = live;
    this.index = index;
  }

  @Override
  public long outboxDepth() {
    return index.isLocal() ? 0 : index.outbox().depth();
  }

  @Override
  public long outboxAgeMillis() {
    return index.isLocal() ? 0 : index.outbox().ageMillis();
  }

  @Override
  public boolean isBuilding() {
    return Spans.firstUncovered(live.spans(index.id)) != null;
  }
}
