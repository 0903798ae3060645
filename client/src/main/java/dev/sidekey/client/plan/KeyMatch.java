package dev.sidekey.client.plan;

import dev.sidekey.client.lease.ReadyIndex;
import dev.sidekey.condition.Condition;
import dev.sidekey.condition.ValueRange;
import dev.sidekey.field.Field;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.KeyFormat;
import dev.sidekey.spec.KeyPart;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How far some facts narrow an index's key: values for its leading parts, then ranges for one. */
final class KeyMatch {
  private static final byte[] @Nullable [] MISSING = {null};

  final ReadyIndex index;

  /** Every matching row is within these. */
  final ByteRange rows;

  /** The values of each leading part. Null stands for a missing one. */
  final List<byte[] @Nullable []> pinned = new ArrayList<>();

  final List<Condition> uses = new ArrayList<>();

  /** The conjuncts that hold for any row that has such an entry. */
  final List<Condition> proved = new ArrayList<>();

  double share;

  private final List<KeyPart> parts;
  private final int room;
  private List<ValueRange> ranges = Collections.emptyList();

  private KeyMatch(ReadyIndex index, ByteRange rows, int room) {
    this.index = index;
    this.rows = rows;
    this.room = room;
    parts = index.index().key();
    share = index.index().where() == null ? 1 : 0.5;
  }

  /**
   * Null if the first part is not bounded, because a row that lacks it is not in the index.
   *
   * @param preferred the bound to use for its field, if that has several
   * @param room the most key ranges to make; past that a later part is widened, and the first
   *     counts as not bounded
   */
  static @Nullable KeyMatch of(
      ReadyIndex index, Facts facts, @Nullable Bound preferred, ByteRange rows, int room) {
    KeyMatch match = new KeyMatch(index, rows, room);
    match.narrow(facts, preferred);
    return match.uses.isEmpty() ? null : match;
  }

  private void narrow(Facts facts, @Nullable Bound preferred) {
    boolean usesCell = false;
    boolean usesNoCell = false;
    for (boolean more = true; more && !isWhole(); ) {
      KeyPart part = parts.get(pinned.size());
      boolean family = part.field().source() == Field.Source.FAMILY;
      // Two comparisons may hold on two cells, while an entry is made from one.
      if (family && usesCell) {
        return;
      }
      Bound bound = family && usesNoCell ? null : best(facts, part.field(), preferred);
      if (bound != null) {
        // Widened, the first part could take in nearly the whole index.
        if (pinned.isEmpty() && bound.item.key == null && bound.ranges.size() > room) {
          return;
        }
        usesCell |= family;
        more = take(bound, part);
      } else if (family && !pinned.isEmpty()) {
        // Beside its cells' entries, every row has one that leaves a later family out.
        usesNoCell = true;
        pinned.add(MISSING);
      } else {
        return;
      }
    }
  }

  private @Nullable Bound best(Facts facts, Field field, @Nullable Bound preferred) {
    Bound best = null;
    for (Bound bound : facts.bounds) {
      boolean usable =
          bound.isOn(field)
              && !(bound.missing && (pinned.isEmpty() || field.source() == Field.Source.FAMILY));
      if (usable && bound == preferred) {
        return bound;
      }
      if (usable && (best == null || shareOf(bound) < shareOf(best))) {
        best = bound;
      }
    }
    return best;
  }

  private static double shareOf(Bound bound) {
    if (bound.item.key == null) {
      return bound.share();
    }
    return 0.01 * (bound.item.field.hasValues() ? bound.share() : 1);
  }

  /** Returns whether the bound's parts are pinned, so that the next can be narrowed too. */
  private boolean take(Bound bound, KeyPart part) {
    uses.addAll(bound.sources);
    share *= shareOf(bound);
    byte[] qualifier = bound.item.key;
    if (qualifier != null) {
      pinned.add(new byte[][] {qualifier});
      if (!part.field().hasValues()) {
        return true;
      }
    }
    if (!bound.missing
        && !(bound.isPoints()
            && (long) combinations(pinned.size()) * bound.ranges.size() <= room)) {
      takeRanges(bound.ranges);
      return false;
    }
    byte[] @Nullable [] values =
        bound.missing
            ? MISSING
            : bound.ranges.stream().map(ValueRange::point).toArray(byte[][]::new);
    pinned.add(values);
    if (values.length == 1 && isUncut(values[0]) && isUncut(qualifier)) {
      proved.addAll(bound.sources);
    }
    return true;
  }

  private static boolean isUncut(byte @Nullable [] value) {
    return value == null || !KeyFormat.isCut(value);
  }

  private void takeRanges(List<ValueRange> all) {
    ValueRange first = all.get(0);
    ValueRange last = all.get(all.size() - 1);
    boolean fits = all.size() == 1 || (long) combinations(pinned.size()) * all.size() <= room;
    ranges =
        fits
            ? all
            : ValueRange.between(
                first.low(), first.lowInclusive(), last.high(), last.highInclusive());
    share = fits ? share : Math.min(1, share * 10);
  }

  /** Whether every part is pinned. */
  boolean isWhole() {
    return pinned.size() == parts.size();
  }

  /** Whether a part is pinned to a single value. */
  boolean isFixed(int part) {
    return part < pinned.size() && pinned.get(part).length == 1;
  }

  /** The number of ways to choose the values of some leading parts. */
  int combinations(int depth) {
    int product = 1;
    for (int part = 0; part < depth; part++) {
      product *= pinned.get(part).length;
    }
    return product;
  }

  /** The keys to read behind one choice of the pinned values. */
  List<ByteRange> rangesBehind(byte[] prefix) {
    KeyFormat keys = index.keys();
    if (isWhole()) {
      byte[] end = rows.end();
      return Collections.singletonList(
          new ByteRange(
              keys.atRow(prefix, rows.start()),
              end.length == 0 ? ByteRange.afterPrefix(prefix) : keys.atRow(prefix, end)));
    }
    if (ranges.isEmpty()) {
      return Collections.singletonList(ByteRange.withPrefix(prefix));
    }
    List<ByteRange> all = new ArrayList<>(ranges.size());
    ranges.forEach(range -> all.add(keys.range(prefix, pinned.size(), range)));
    return Collections.unmodifiableList(all);
  }
}
