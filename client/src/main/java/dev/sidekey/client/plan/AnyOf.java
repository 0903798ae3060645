package dev.sidekey.client.plan;

import dev.sidekey.client.stream.Candidates;
import dev.sidekey.client.stream.Merge;
import dev.sidekey.client.stream.PageSize;
import dev.sidekey.client.stream.Reading;
import dev.sidekey.client.stream.Sequence;
import dev.sidekey.condition.Condition;
import dev.sidekey.condition.Or;
import dev.sidekey.field.RowValues;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows that any of several paths reaches: merged by row, or else one path after another. */
final class AnyOf extends Joined {
  private static final int MAX_DESCRIBED = 10;

  private final Or choice;
  private final boolean merged;

  /** Merged if that takes no more streams. */
  AnyOf(List<Path> paths, Or choice) {
    super(paths);
    this.choice = choice;
    merged = paths.stream().allMatch(Path::isByRow) && super.lanes() <= MAX_LANES;
  }

  @Override
  public Candidates open(Reading reading, PageSize sizes) {
    if (merged) {
      return Merge.of(openAll(reading, sizes.sharedBy(paths.size())));
    }
    List<Supplier<Candidates>> streams = new ArrayList<>(paths.size());
    paths.forEach(path -> streams.add(() -> path.open(reading, sizes)));
    return new Sequence(streams);
  }

  @Override
  public byte @Nullable [] positionOf(RowValues row) {
    for (int i = 0; i < paths.size(); i++) {
      byte[] position = paths.get(i).positionOf(row);
      if (position != null) {
        return merged || position == UNKNOWN ? position : Sequence.position(i, position);
      }
    }
    return null;
  }

  @Override
  public boolean isByRow() {
    return merged;
  }

  @Override
  public boolean repeatsRows() {
    return !merged;
  }

  @Override
  @Nullable Path byRow() {
    List<Path> byRow = new ArrayList<>(paths.size());
    for (Path path : paths) {
      Path each = path.byRow();
      if (each == null) {
        return null;
      }
      byRow.add(each);
    }
    AnyOf any = new AnyOf(byRow, choice);
    return any.merged ? any : null;
  }

  @Override
  double share() {
    return Math.min(1, paths.stream().mapToDouble(Path::share).sum());
  }

  @Override
  double cost() {
    // Many lookups are still better than a scan, whatever the guesses add up to.
    double worst = paths.stream().mapToDouble(Path::cost).max().orElse(0);
    return Math.min(8 * worst, paths.stream().mapToDouble(Path::cost).sum());
  }

  @Override
  List<Condition> uses() {
    List<Condition> uses = new ArrayList<>();
    uses.add(choice);
    // What narrows every branch narrows the whole.
    for (Condition shared : paths.get(0).uses()) {
      if (paths.stream().allMatch(path -> Facts.isAmong(shared, path.uses()))) {
        uses.add(shared);
      }
    }
    return uses;
  }

  @Override
  String definition() {
    return join(merged ? "merge" : "sequence", Path::definition);
  }

  @Override
  String describe() {
    String start = merged ? "the union, merged by row key, of" : "the union, one after another, of";
    return paths.size() <= MAX_DESCRIBED
        ? join(start, Path::describe)
        : start + " " + paths.size() + " reads, the first being " + paths.get(0).describe();
  }
}
