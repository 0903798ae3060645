package dev.sidekey.coprocessor.serve;

import dev.sidekey.coprocessor.ledger.Holding;
import dev.sidekey.coprocessor.ledger.LedgerView;
import dev.sidekey.coprocessor.ledger.LedgerWatch;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Format;
import dev.sidekey.format.Redaction;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Lease;
import dev.sidekey.format.proto.Span;
import dev.sidekey.format.proto.Spans;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.jspecify.annotations.Nullable;

/** Grants leases from a server's latest reading of the ledger, so clients never read it. */
public final class Leases {
  /** A shorter lease could run out on its way to the client. */
  private static final long MIN_MILLIS = 1_000;

  private final LedgerWatch watch;
  private @Nullable LedgerView summarized;
  private Lease summary = Lease.getDefaultInstance();

  public Leases(LedgerWatch watch) {
    this.watch = watch;
  }

  Lease grant(boolean guarded) throws IOException {
    LedgerWatch.Reading reading = watch.latest();
    long remaining = reading == null ? 0 : Format.LEASE_MILLIS - reading.ageMillis() - 1;
    if (reading == null || remaining < MIN_MILLIS) {
      throw new RegionTooBusyException(
          "Sidekey cannot vouch for its indexes: this server cannot read the table sidekey:ledger");
    }
    return summaryOf(reading.view, guarded).toBuilder().setRemainingMillis((int) remaining).build();
  }

  boolean isRetired(int instance) {
    LedgerWatch.Reading reading = watch.latest();
    return reading != null
        && reading.view.catalog().getInstancesList().stream()
            .anyMatch(it -> it.getId() == instance && it.getPhase() == Instance.Phase.RETIRED);
  }

  private synchronized Lease summaryOf(LedgerView view, boolean guarded) {
    if (!view.equals(summarized) || guarded != summary.getGuarded()) {
      summary = summarize(view, guarded);
      summarized = view;
    }
    return summary;
  }

  private static Lease summarize(LedgerView view, boolean guarded) {
    Lease.Builder lease =
        Lease.newBuilder().setCatalog(guarded ? Redaction.of(view.catalog()) : view.catalog());
    view.wishes()
        .forEach((name, wish) -> lease.putWishes(name, guarded ? Redaction.of(wish) : wish));
    for (Instance instance : view.catalog().getInstancesList()) {
      Spans.Builder exceptions = Spans.newBuilder();
      List<Span> coverage = view.coverage(instance.getId());
      for (Span span : guarded ? view.byWholeRegions(coverage) : coverage) {
        if (!span.getCovered() || (span.getFloor() > 0 && !instance.getTable().isEmpty())) {
          exceptions.addSpans(span);
        }
      }
      if (exceptions.getSpansCount() > 0) {
        lease.putExceptions(instance.getId(), exceptions.build());
      }
    }
    for (Holding holding : view.holdings(ByteRange.ALL)) {
      byte[] row = AnchorLayout.anchor(holding.rows.start());
      if (holding.tenure.hasSeal() && holding.rows.contains(row)) {
        lease.addClosedRows(Wire.of(row));
      }
    }
    return lease.setGuarded(guarded).build();
  }
}
