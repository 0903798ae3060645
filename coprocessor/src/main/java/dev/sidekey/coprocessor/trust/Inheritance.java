package dev.sidekey.coprocessor.trust;

import dev.sidekey.coprocessor.ledger.Catalogs;
import dev.sidekey.coprocessor.ledger.Holding;
import dev.sidekey.coprocessor.ledger.Spans;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.proto.Claim;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Span;
import dev.sidekey.format.proto.Undecodable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The claim that a region takes over from the trusted earlier holders of its rows. */
final class Inheritance {
  private Inheritance() {}

  static boolean isClaimed(Instance instance, List<Holding> holdings) {
    return holdings.stream()
        .anyMatch(holding -> Holding.claimOf(holding.tenure, instance.getId()) != null);
  }

  static Claim of(Instance instance, List<Holding> holdings, long epoch) {
    byte[] anchor = AnchorLayout.anchor(holdings.get(0).rows.start());
    List<Span> spans = new ArrayList<>();
    Undecodable.Builder undecodable = Undecodable.newBuilder();
    boolean awaitsLoad = true;
    for (Holding holding : holdings) {
      Claim claim = Holding.claimOf(holding.tenure, instance.getId());
      awaitsLoad &= claim != null && claim.getAwaitsLoad();
      if (claim == null) {
        Spans.append(spans, Spans.of(holding.rows, false, 0));
        continue;
      }
      byte[] earlierStart = holding.tenure.getStart().toByteArray();
      boolean entriesElsewhere =
          Catalogs.isLocal(instance) && !Arrays.equals(anchor, AnchorLayout.anchor(earlierStart));
      if (entriesElsewhere || holding.tenure.getLoading()) {
        Spans.append(spans, Spans.of(holding.rows, false, epoch));
      } else {
        Spans.within(claim.getSpansList(), holding.rows).forEach(span -> Spans.append(spans, span));
      }
      // Only one daughter takes the count, so that a split does not double it.
      if (holding.rows.contains(earlierStart)) {
        undecodable.setCount(undecodable.getCount() + claim.getUndecodable().getCount());
        undecodable.addAllSamples(claim.getUndecodable().getSamplesList());
      }
    }
    return Claim.newBuilder()
        .setInstance(instance.getId())
        .addAllSpans(spans)
        .setAwaitsLoad(awaitsLoad)
        .setUndecodable(undecodable)
        .build();
  }
}
