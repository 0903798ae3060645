package dev.sidekey.client.admin;

import dev.sidekey.format.Definitions;
import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Lease;
import dev.sidekey.format.proto.StatusReply;
import dev.sidekey.spec.Spec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** A table's indexes at one moment. Immutable. */
public final class TableStatus {
  private final TableName table;
  private final @Nullable Installation installation;
  private final @Nullable String problem;
  private final boolean stopped;
  private final Lease lease;
  private final Definitions definitions;
  private final List<StatusReply> regions;
  private final List<IndexStatus> indexes = new ArrayList<>();

  TableStatus(
      TableName table,
      @Nullable Installation installation,
      @Nullable String problem,
      boolean stopped,
      Lease lease,
      List<StatusReply> regions,
      Map<String, Long> tableSizes)
      throws IOException {
    this.table = table;
    this.installation = installation;
    this.problem = problem;
    this.stopped = stopped;
    this.lease = lease;
    this.regions = regions;
    definitions = Definitions.NONE.update(lease.getCatalog());
    Spec spec = definitions.spec();
    Set<String> names = new LinkedHashSet<>();
    if (spec != null) {
      names.addAll(spec.indexes().keySet());
    }
    lease.getCatalog().getInstancesList().forEach(instance -> names.add(instance.getName()));
    for (String name : names) {
      indexes.add(new IndexStatus(name, definitions, lease, regions, tableSizes));
    }
  }

  public TableName table() {
    return table;
  }

  /**
   * Whether the spec that the table names is in force, and each of its indexes is either disabled
   * or complete with no successor to come.
   */
  public boolean isReady() {
    return problem == null
        && isSpecInForce()
        && indexes.stream().noneMatch(index -> index.state().isInProgress());
  }

  /** Those of the spec in force, in its order, and then those that only have data left. */
  public List<IndexStatus> indexes() {
    return Collections.unmodifiableList(indexes);
  }

  /**
   * One of {@link #indexes}.
   *
   * @throws IllegalArgumentException if there is none of that name
   */
  public IndexStatus index(String name) {
    for (IndexStatus index : indexes) {
      if (index.name().equals(name)) {
        return index;
      }
    }
    throw new IllegalArgumentException(
        String.format(
            "%s has no index \"%s\"; it has %s",
            table,
            name,
            indexes.isEmpty()
                ? "none"
                : indexes.stream().map(IndexStatus::name).collect(Collectors.joining(", "))));
  }

  /** The spec in force; null if none was ever accepted. */
  public @Nullable Spec spec() {
    return definitions.spec();
  }

  /** The spec file that the table's descriptor names. */
  public @Nullable String specPath() {
    return installation == null ? null : installation.spec();
  }

  /** The jar that the table's descriptor names. */
  public @Nullable String jarPath() {
    return installation == null ? null : installation.jar;
  }

  /** Whether the servers have accepted {@link #specPath}. */
  public boolean isSpecInForce() {
    return catalog().getSpecPath().equals(specPath());
  }

  /** Why the servers refuse {@link #specPath}. */
  public @Nullable String specError() {
    Catalog catalog = catalog();
    return catalog.getSpecError().isEmpty() || !catalog.getSpecErrorPath().equals(specPath())
        ? null
        : catalog.getSpecError();
  }

  /** Why the regions gave no status. The rest then comes from what was last recorded. */
  public @Nullable String problem() {
    return problem;
  }

  /** The last failure, on any server, that belongs to no one index. */
  public @Nullable String lastError() {
    return latest(regions.stream().map(StatusReply::getLastError));
  }

  /** Each server keeps its own last error, which starts with its time. */
  static @Nullable String latest(Stream<String> errors) {
    return errors.filter(error -> !error.isEmpty()).max(Comparator.naturalOrder()).orElse(null);
  }

  /** The files and memstores of the table's own families. */
  public long dataBytes() {
    return regions.stream().mapToLong(StatusReply::getDataBytes).sum();
  }

  /** Whether the {@link #problem} lasts until an operator enables or alters the table. */
  public boolean isStopped() {
    return stopped;
  }

  TableStatus withSizes(Map<String, Long> tableSizes) throws IOException {
    return new TableStatus(table, installation, problem, stopped, lease, regions, tableSizes);
  }

  Lease lease() {
    return lease;
  }

  Catalog catalog() {
    return lease.getCatalog();
  }

  @Override
  public String toString() {
    List<Object> parts = new ArrayList<>();
    parts.add(table + (isReady() ? " is ready" : " is not ready"));
    parts.add(problem);
    parts.add(specError());
    parts.add(problem != null || isSpecInForce() ? null : specPath() + " is not in force");
    parts.add(lastError());
    parts.addAll(indexes);
    parts.removeAll(Collections.singleton(null));
    return parts.stream().map(Object::toString).collect(Collectors.joining("; "));
  }
}
