package dev.sidekey.client.run;

import dev.sidekey.client.plan.Order;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Two sorted streams as one. Neither is read further than the next row needs. */
final class Interleaved implements Matches {
  private final Matches first;
  private final Matches second;
  private final Order order;
  private @Nullable Found ofFirst;
  private @Nullable Found ofSecond;

  Interleaved(Matches first, Matches second, Order order) {
    this.first = first;
    this.second = second;
    this.order = order;
  }

  @Override
  public @Nullable Found next() throws IOException {
    Found a = ofFirst == null ? first.next() : ofFirst;
    Found b = ofSecond == null ? second.next() : ofSecond;
    boolean takeFirst = b == null || (a != null && order.compare(a.rank, b.rank) < 0);
    ofFirst = takeFirst ? null : a;
    ofSecond = takeFirst ? b : null;
    return takeFirst ? a : b;
  }
}
