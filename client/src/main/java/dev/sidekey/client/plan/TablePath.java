package dev.sidekey.client.plan;

import dev.sidekey.client.stream.Candidates;
import dev.sidekey.client.stream.PageSize;
import dev.sidekey.client.stream.Reading;
import dev.sidekey.condition.Condition;
import dev.sidekey.field.Canonical;
import dev.sidekey.field.Field;
import dev.sidekey.field.RowValues;
import dev.sidekey.field.Transform;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ranges of the table itself. */
final class TablePath extends Path {
  /** A scanned row costs this much of one that is fetched through an index. */
  private static final double SCAN_COST = 0.2;

  /** But a full scan is a last resort, since the guesses may all be far too high. */
  private static final double FULL_SCAN_COST = 4;

  private final RowKeyMatch match;
  private final Facts facts;

  TablePath(RowKeyMatch match, Facts facts) {
    this.match = match;
    this.facts = facts;
  }

  @Override
  public Candidates open(Reading reading, PageSize sizes) {
    return reading.rows(match.rows, sizes);
  }

  @Override
  public byte @Nullable [] positionOf(RowValues row) {
    return match.rows.contains(row.key()) ? row.key() : null;
  }

  @Override
  public boolean isByRow() {
    return true;
  }

  /** Behind a fixed prefix, the next field of the key may give the order. */
  @Override
  public int served(Order order) {
    if (order.isByRow()) {
      return 1;
    }
    Order.Term term = order.terms.get(0);
    Field field = term.item.field;
    if (match.fixedPrefix == null || field.rowKeyOffset() != match.fixedPrefix.length) {
      return 0;
    }
    Bound bound = boundOf(field);
    boolean inOrder =
        term.descending
            ? RowKeyMatch.isCounting(field) && field.transform() == Transform.INVERT
            : bound != null && (RowKeyMatch.isPlain(field) || isNatural(bound));
    return !inOrder ? 0 : order.terms.size() == 1 ? 2 : 1;
  }

  /** A key that is too short for the field ranks last, wherever it lies among the others. */
  @Override
  public boolean isPassed(Order order, byte[][] held, byte[][] latest, int served) {
    return latest[0] != null && order.isPassed(held, latest, served);
  }

  @Override
  public byte[] seek(Order order, byte[][] rank) {
    if (order.isByRow() || served(order) == 0) {
      return super.seek(order, rank);
    }
    Field field = order.terms.get(0).item.field;
    int end = field.rowKeyOffset() + field.rowKeyLength();
    return rank[0] == null ? START : Arrays.copyOf(rank[rank.length - 1], end);
  }

  @Override
  public boolean seeksPastMissing(Order order) {
    return !order.isByRow() && boundOf(order.terms.get(0).item.field) == null;
  }

  private @Nullable Bound boundOf(Field field) {
    return facts.bounds.stream()
        .filter(bound -> bound.isOn(field) && !bound.missing && !bound.isImpossible())
        .findFirst()
        .orElse(null);
  }

  /** Negative numbers are stored after the others. */
  private static boolean isNatural(Bound bound) {
    Field field = bound.item.field;
    byte[] low = bound.ranges.get(0).low();
    return RowKeyMatch.isCounting(field)
        && field.transform() == Transform.NONE
        && low != null
        && Canonical.toLong(low) >= 0;
  }

  @Override
  public boolean repeatsRows() {
    return false;
  }

  @Override
  Path byRow() {
    return this;
  }

  @Override
  double share() {
    return match.rows.isEmpty() ? 0 : match.share;
  }

  @Override
  double cost() {
    return share() * SCAN_COST * (match.rows.isAll() ? FULL_SCAN_COST : 1);
  }

  @Override
  int lanes() {
    return 1;
  }

  @Override
  List<Condition> uses() {
    return match.uses;
  }

  @Override
  void addLeaves(List<IndexPath> leaves) {}

  @Override
  String definition() {
    return "table " + match.rows.list();
  }

  @Override
  String describe() {
    if (match.rows.isEmpty()) {
      return "nothing, since no row can match";
    }
    return match.uses.isEmpty()
        ? "the whole table, by a scan"
        : "the table by row key for " + words(match.uses);
  }
}
