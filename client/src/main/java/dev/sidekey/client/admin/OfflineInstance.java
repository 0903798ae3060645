package dev.sidekey.client.admin;

import dev.sidekey.format.Definitions;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Instance.Offline;
import dev.sidekey.format.proto.Instance.Phase;
import dev.sidekey.format.proto.Lease;
import dev.sidekey.format.proto.OfflineLoad;
import dev.sidekey.format.proto.Wish;
import dev.sidekey.spec.Index;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.jspecify.annotations.Nullable;

/**
 * Internal: a new build of a global index that the servers maintain, and that the caller fills from
 * a snapshot. Call {@link #start}, and in the end {@link #finish} or {@link #withdraw}.
 */
public final class OfflineInstance {
  /** Enough for an index table to be created, and for regions that are moving to open. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final int id = ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
  private final IndexAdmin admin;
  private final StatusReader reader;
  private final LedgerRow ledger;
  private final TableName table;
  private final String index;
  private boolean finished;

  /** What is to be filled, and with what. */
  public static final class Target {
    public final TableName table;
    public final Index index;

    /** The text of a spec that defines the index. */
    public final String spec;

    private Target(Instance instance, Definitions definitions) {
      table = TableName.valueOf(instance.getTable());
      index = definitions.index(instance);
      spec =
          definitions
              .catalog()
              .getEarlierSpecsOrDefault(instance.getSpecPath(), definitions.catalog().getSpec());
    }
  }

  public OfflineInstance(Connection connection, TableName table, String index) {
    this.admin = new IndexAdmin(connection);
    this.reader = new StatusReader(connection, table);
    this.ledger = new LedgerRow(connection, table);
    this.table = table;
    this.index = index;
  }

  /** The ids of a table's instances that wait for their entries and are still wanted. */
  public static Set<Integer> waiting(Connection connection, TableName table) throws IOException {
    Set<Integer> ids = new HashSet<>();
    Lease recorded = new LedgerRow(connection, table).read();
    for (Instance instance : recorded.getCatalog().getInstancesList()) {
      Wish wish = recorded.getWishesOrDefault(instance.getName(), Wish.getDefaultInstance());
      if (waits(instance) && wish.getOffline() == instance.getId()) {
        ids.add(instance.getId());
      }
    }
    return ids;
  }

  static boolean waits(Instance instance) {
    return (instance.getPhase() == Phase.CREATING || instance.getPhase() == Phase.BUILDING)
        && (instance.getOffline() == Offline.CLAIMING || instance.getOffline() == Offline.LOADING);
  }

  public int id() {
    return id;
  }

  /**
   * Supersedes any build that is under way. Returns once each write is either maintained in the new
   * instance or sure to be in a snapshot.
   */
  public Target start() throws IOException {
    ask();
    Lease lease =
        reader
            .until(
                PATIENCE,
                status -> {
                  if (status.isStopped()) {
                    throw new DoNotRetryIOException(status.problem());
                  }
                  Instance instance = find(status.lease());
                  if (instance == null
                      && wish(status.lease()).getSupersede() != newest(status.lease())) {
                    // The steward started another instance before it saw the wish.
                    ask();
                  }
                  return instance != null && instance.getOffline() == Offline.LOADING;
                })
            .lease();
    return new Target(
        Objects.requireNonNull(find(lease)), Definitions.NONE.update(lease.getCatalog()));
  }

  /** Fails with the reason if the servers have given the instance up. */
  public void check() throws IOException {
    if (find(ledger.read()) == null) {
      throw givenUp("it was replaced");
    }
  }

  /** Tells the servers that the entries are in the index table. They do the rest by themselves. */
  public void finish(OfflineLoad load) throws IOException {
    check();
    // Whether or not the call below returns, the load may have been recorded.
    finished = true;
    ifStillWished(wish -> wish.setLoad(load.toBuilder().setInstance(id)));
    check();
  }

  /** Unless finished, leaves the index to the build that answers, or else to an online one. */
  public void withdraw() throws IOException {
    if (!finished) {
      ifStillWished(wish -> wish.clearOffline().clearRebuild().setSupersede(id));
    }
  }

  private void ask() throws IOException {
    IndexStatus status = admin.enabled(table, index);
    int newest = newest(ledger.read());
    admin.wish(table, index, wish -> status.replace(wish).setSupersede(newest).setOffline(id));
  }

  private void ifStillWished(Consumer<Wish.Builder> change) throws IOException {
    if (wish(ledger.read()).getOffline() == id) {
      admin.wish(
          table,
          index,
          wish -> {
            if (wish.getOffline() == id) {
              change.accept(wish);
            }
          });
    }
  }

  /** Null if it has not been made yet. */
  private @Nullable Instance find(Lease lease) throws IOException {
    if (wish(lease).getOffline() != id) {
      throw givenUp("another rebuild has superseded it");
    }
    for (Instance instance : lease.getCatalog().getInstancesList()) {
      if (instance.getId() == id) {
        if (!instance.getReason().isEmpty()) {
          throw givenUp(instance.getReason());
        }
        return instance;
      }
    }
    return null;
  }

  private int newest(Lease lease) {
    int newest = 0;
    for (Instance instance : lease.getCatalog().getInstancesList()) {
      newest = instance.getName().equals(index) ? instance.getId() : newest;
    }
    return newest;
  }

  private Wish wish(Lease lease) {
    return lease.getWishesOrDefault(index, Wish.getDefaultInstance());
  }

  private IOException givenUp(String reason) {
    return new DoNotRetryIOException("The offline build of " + index + " was given up: " + reason);
  }
}
