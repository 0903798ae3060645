package dev.sidekey.coprocessor.ledger;

import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Operations on lists of spans, which are always in row order and do not overlap. */
public final class Spans {
  private Spans() {}

  public static Span of(ByteRange rows, boolean covered, long floor) {
    return Span.newBuilder()
        .setStart(Wire.of(rows.start()))
        .setEnd(Wire.of(rows.end()))
        .setCovered(covered)
        .setFloor(floor)
        .build();
  }

  public static ByteRange rows(Span span) {
    return new ByteRange(span.getStart().toByteArray(), span.getEnd().toByteArray());
  }

  /** Adds the next span, joined to the last if they touch and are alike. */
  public static void append(List<Span> spans, Span next) {
    int last = spans.size() - 1;
    if (last >= 0
        && spans.get(last).getEnd().equals(next.getStart())
        && spans.get(last).getCovered() == next.getCovered()
        && spans.get(last).getFloor() == next.getFloor()) {
      spans.set(last, spans.get(last).toBuilder().setEnd(next.getEnd()).build());
    } else {
      spans.add(next);
    }
  }

  /** The parts of the spans that lie in a range. */
  public static List<Span> within(List<Span> spans, ByteRange range) {
    List<Span> inside = new ArrayList<>();
    for (Span span : spans) {
      ByteRange rows = rows(span).intersect(range);
      if (!rows.isEmpty()) {
        inside.add(of(rows, span.getCovered(), span.getFloor()));
      }
    }
    return inside;
  }

  /** The same spans, with a range of them covered. Floors stay. */
  public static List<Span> cover(List<Span> spans, ByteRange range) {
    List<Span> parts = new ArrayList<>();
    if (range.start().length > 0) {
      parts.addAll(within(spans, new ByteRange(new byte[0], range.start())));
    }
    within(spans, range).forEach(span -> parts.add(span.toBuilder().setCovered(true).build()));
    if (range.end().length > 0) {
      parts.addAll(within(spans, new ByteRange(range.end(), new byte[0])));
    }
    List<Span> joined = new ArrayList<>();
    parts.forEach(span -> append(joined, span));
    return joined;
  }

  public static @Nullable Span firstUncovered(List<Span> spans) {
    return spans.stream().filter(span -> !span.getCovered()).findFirst().orElse(null);
  }
}
