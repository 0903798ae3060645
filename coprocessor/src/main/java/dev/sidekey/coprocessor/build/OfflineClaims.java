package dev.sidekey.coprocessor.build;

import dev.sidekey.coprocessor.ledger.Spans;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.format.proto.Claim;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Instance.Offline;
import dev.sidekey.format.proto.OfflineLoad;
import dev.sidekey.format.proto.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A region's part in an offline build. The steps are in docs/offline-builds.md. */
final class OfflineClaims {
  private OfflineClaims() {}

  /** Takes the steps that are due, and returns the instances that may be built online. */
  static List<LiveIndex> advance(LiveIndexes live) throws IOException {
    List<LiveIndex> online = new ArrayList<>();
    for (LiveIndex index : live.all()) {
      Instance instance = index.shared.instance();
      if (instance.getOffline() == Offline.CLAIMING) {
        // Writes that began before the instance was live here do not maintain it.
        live.clock.awaitBefore(live.clock.stamp());
        change(live, index, claim -> claim.toBuilder().setAwaitsLoad(true).build());
      } else if (instance.getOffline() == Offline.LOADED) {
        change(live, index, claim -> adopt(claim, instance.getLoad(), index.followsWrites()));
      }
      if (instance.getOffline() == Offline.NO || instance.getOffline() == Offline.LOADED) {
        online.add(index);
      }
    }
    return online;
  }

  /**
   * Covers what the load holds, except where the rows may have changed unseen since its snapshot.
   * Such changes do not count for a manual index.
   */
  private static Claim adopt(Claim claim, OfflineLoad load, boolean followsWrites) {
    if (followsWrites && !claim.getAwaitsLoad()) {
      return claim;
    }
    List<Span> spans = new ArrayList<>();
    for (Span span : claim.getSpansList()) {
      if (span.getCovered() || (followsWrites && span.getFloor() > 0)) {
        Spans.append(spans, span);
      } else {
        Spans.within(load.getSpansList(), Spans.rows(span))
            .forEach(part -> Spans.append(spans, part));
      }
    }
    return claim.toBuilder().clearAwaitsLoad().clearSpans().addAllSpans(spans).build();
  }

  private static void change(LiveIndexes live, LiveIndex index, UnaryOperator<Claim> change)
      throws IOException {
    live.tenure.update(
        tenure -> {
          for (int i = 0; i < tenure.getClaimsCount(); i++) {
            if (tenure.getClaims(i).getInstance() == index.id) {
              tenure.setClaims(i, change.apply(tenure.getClaims(i)));
            }
          }
        });
  }
}
