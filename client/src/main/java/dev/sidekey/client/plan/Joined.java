package dev.sidekey.client.plan;

import dev.sidekey.client.stream.Candidates;
import dev.sidekey.client.stream.PageSize;
import dev.sidekey.client.stream.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What the paths that are made of others share. */
abstract class Joined extends Path {
  final List<Path> paths;

  Joined(List<Path> paths) {
    this.paths = paths;
  }

  final List<Candidates> openAll(Reading reading, PageSize sizes) {
    List<Candidates> streams = new ArrayList<>(paths.size());
    paths.forEach(path -> streams.add(path.open(reading, sizes)));
    return streams;
  }

  @Override
  int lanes() {
    return paths.stream().mapToInt(Path::lanes).sum();
  }

  @Override
  final void addLeaves(List<IndexPath> leaves) {
    paths.forEach(path -> path.addLeaves(leaves));
  }

  final String join(String start, Function<Path, String> text) {
    return paths.stream().map(text).collect(Collectors.joining("; ", start + " (", ")"));
  }
}
