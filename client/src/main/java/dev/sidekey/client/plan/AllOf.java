package dev.sidekey.client.plan;

import dev.sidekey.client.stream.Candidates;
import dev.sidekey.client.stream.Intersection;
import dev.sidekey.client.stream.PageSize;
import dev.sidekey.client.stream.Reading;
import dev.sidekey.condition.Condition;
import dev.sidekey.field.RowValues;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows that several paths all reach. Each is in row order, so they are joined by skipping. */
final class AllOf extends Joined {
  private static final int MAX_PATHS = 8;

  /** Reading past an entry costs this much of fetching its row. */
  private static final double ENTRY_COST = 0.3;

  private final List<Condition> uses;
  private final double share;

  private AllOf(List<Path> paths, List<Condition> uses, double share) {
    super(paths);
    this.uses = uses;
    this.share = share;
  }

  /** Joins the narrowest options that each add something; null if there are not two. */
  static @Nullable Path of(List<Path> options) {
    List<Path> sorted = new ArrayList<>(options);
    sorted.sort(Comparator.comparingDouble(Path::cost));
    Set<Condition> used = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Path> paths = new ArrayList<>();
    List<Condition> uses = new ArrayList<>();
    double share = 1;
    int lanes = 0;
    for (Path option : sorted) {
      Path path = option instanceof TablePath ? null : option.byRow();
      if (path != null
          && !used.containsAll(path.uses())
          && paths.size() < MAX_PATHS
          && lanes + path.lanes() <= MAX_LANES) {
        share *= path.uses().stream().anyMatch(used::contains) ? 0.5 : path.share();
        path.uses().stream().filter(used::add).forEach(uses::add);
        lanes += path.lanes();
        paths.add(path);
      }
    }
    return paths.size() < 2 ? null : new AllOf(paths, uses, share);
  }

  @Override
  public Candidates open(Reading reading, PageSize sizes) {
    return new Intersection(openAll(reading, sizes.skipping().sharedBy(paths.size())));
  }

  @Override
  public byte @Nullable [] positionOf(RowValues row) {
    for (Path path : paths) {
      byte[] position = path.positionOf(row);
      if (position == null || position == UNKNOWN) {
        return position;
      }
    }
    return row.key();
  }

  @Override
  public boolean isByRow() {
    return true;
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
    return share;
  }

  @Override
  double cost() {
    return share + ENTRY_COST * paths.get(0).cost();
  }

  @Override
  List<Condition> uses() {
    return uses;
  }

  @Override
  String definition() {
    return join("all", Path::definition);
  }

  @Override
  String describe() {
    return join("the intersection, by skipping, of", Path::describe);
  }
}
