package dev.sidekey.bench;

import dev.sidekey.harness.Cluster;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;

/** The contestants that a run can choose from. */
enum Entrant {
  PLAIN,
  DUAL_WRITE,
  COVERING,
  PHOENIX_COVERING,
  KEYS_ONLY,
  PHOENIX_KEYS_ONLY,
  LOCAL,
  PHOENIX_LOCAL,
  DEFERRED;

  static final String INCLUDE = "include: [amount, status]";

  boolean isPhoenix() {
    return name().startsWith("PHOENIX");
  }

  boolean isSidekey() {
    return this == DEFERRED || peer().isPresent();
  }

  /** The same kind of index in Phoenix. */
  Optional<Entrant> peer() {
    return switch (this) {
      case COVERING, KEYS_ONLY, LOCAL -> Optional.of(valueOf("PHOENIX_" + name()));
      default -> Optional.empty();
    };
  }

  /** Creates its tables, empty. */
  Contestant enter(Cluster cluster) throws Exception {
    TableName table = TableName.valueOf(name());
    if (isPhoenix()) {
      return index(new Phoenix(cluster, table));
    } else if (isSidekey()) {
      return index(cluster, new PlainHBase(cluster, table)).divided();
    }
    return this == PLAIN ? new PlainHBase(cluster, table) : new DualWrite(cluster, table);
  }

  /** Returns when Sidekey has built its indexes on a table. */
  Sidekey index(Cluster cluster, PlainHBase table) throws Exception {
    String both =
        switch (this) {
          case LOCAL -> "scope: local";
          case DEFERRED -> "writes: deferred";
          default -> "scope: global";
        };
    return new Sidekey(cluster, table, both, this == KEYS_ONLY ? both : both + ", " + INCLUDE);
  }

  /** Returns when Phoenix has built its indexes on a table. */
  Phoenix index(Phoenix table) throws Exception {
    table.createIndexes(
        switch (this) {
          case PHOENIX_KEYS_ONLY -> Phoenix.Kind.UNCOVERED;
          case PHOENIX_LOCAL -> Phoenix.Kind.LOCAL;
          default -> Phoenix.Kind.COVERING;
        });
    return table;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
