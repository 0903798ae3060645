package dev.sidekey.bench;

import dev.sidekey.harness.Cluster;
import java.io.IOException;
import java.util.Locale;
import org.apache.hadoop.hbase.TableName;

/** The contestants that a run can choose from. */
enum Entrant {
  PLAIN,
  DUAL_WRITE,
  KEYS_ONLY,
  COVERING,
  LOCAL;

  static final String INCLUDE = "include: [amount, status]";

  /** Creates its tables, empty. */
  Contestant enter(Cluster cluster) throws IOException {
    TableName table = TableName.valueOf(name().toLowerCase(Locale.ROOT));
    return switch (this) {
      case PLAIN -> new PlainHBase(cluster, table);
      case DUAL_WRITE -> new DualWrite(cluster, table);
      case KEYS_ONLY -> new Sidekey(cluster, table, "scope: global", "scope: global");
      case COVERING -> new Sidekey(cluster, table, "scope: global", INCLUDE);
      case LOCAL -> new Sidekey(cluster, table, "scope: local", "scope: local, " + INCLUDE);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
