package dev.sidekey.coprocessor.ledger;

import dev.sidekey.coprocessor.work.ClusterAccess;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.format.Format;
import dev.sidekey.format.LedgerLayout;
import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Tenure;
import dev.sidekey.format.proto.Wish;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One table's row of the ledger. Every change is a compare-and-set. */
public final class Ledger {
  private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);
  private static final long FAILING_MILLIS = 10_000;
  private static final long DEADLINE_MILLIS = 3_000;
  private static final int CATALOG_ATTEMPTS = 10;

  private final ClusterAccess cluster;
  private final byte[] row;
  private final Pulse pulse;
  private volatile @Nullable Long failedAt;

  public Ledger(ClusterAccess cluster, TableName table) {
    this(cluster, table, new Pulse());
  }

  /** One that learns of an outage from the other tables of its server too. */
  public Ledger(ClusterAccess cluster, TableName table, Pulse pulse) {
    this.cluster = cluster;
    this.pulse = pulse;
    row = LedgerLayout.row(table);
  }

  /** The row as it is now: the earlier view itself, at the cost of one small cell, if unchanged. */
  public LedgerView read(@Nullable LedgerView earlier) throws IOException {
    try {
      if (earlier != null && earlier.ledgerExists()) {
        Result revision = get(new Get(row).addColumn(LedgerLayout.FAMILY, LedgerLayout.REVISION));
        if (Arrays.equals(revision.value(), earlier.revision)) {
          return earlier;
        }
      }
      LedgerView known = earlier == null ? LedgerView.NO_LEDGER : earlier;
      return new LedgerView(get(new Get(row)), known.definitions());
    } catch (TableNotFoundException e) {
      // If this were believed of a ledger that is only on the move, writes would pass unindexed.
      if (cluster.exists(LedgerLayout.TABLE)) {
        throw new IOException(LedgerLayout.TABLE + " is not online", e);
      }
      return LedgerView.NO_LEDGER;
    }
  }

  /** False if the catalog has changed since that view. */
  public boolean replaceCatalog(LedgerView seen, Catalog catalog) throws IOException {
    byte[] bytes = catalog.toBuilder().setFormat(Format.VERSION).build().toByteArray();
    return replace(LedgerLayout.CATALOG, seen.catalogBytes, bytes);
  }

  /** Applies a change to the latest catalog, however many others are changing it. */
  public void changeCatalog(UnaryOperator<Catalog> change) throws IOException {
    LedgerView view = null;
    for (int attempt = 0; attempt < CATALOG_ATTEMPTS; attempt++) {
      view = read(view);
      Catalog changed = change.apply(view.catalog());
      if (changed.equals(view.catalog()) || replaceCatalog(view, changed)) {
        return;
      }
    }
    throw new IOException("the catalog keeps changing");
  }

  /** The same for one instance, if the catalog still has it. */
  public void changeInstance(int id, UnaryOperator<Instance> change) throws IOException {
    changeCatalog(catalog -> Catalogs.change(catalog, id, change));
  }

  /** Retires an instance that may be wrong, for the steward to replace. */
  public void distrust(int instance, String reason) throws IOException {
    LOG.warn("Sidekey will rebuild an index of {}: {}", Bytes.toString(row), reason);
    changeInstance(instance, it -> Catalogs.distrusted(it, reason));
  }

  /** The text that any table has accepted under a path, or null. */
  public @Nullable String findSpec(String path) throws IOException {
    Scan catalogs = new Scan().addColumn(LedgerLayout.FAMILY, LedgerLayout.CATALOG);
    try (ResultScanner rows = table().getScanner(catalogs)) {
      for (Result found = rows.next(); found != null; found = rows.next()) {
        Catalog catalog = Catalog.parseFrom(found.value());
        if (catalog.getSpecPath().equals(path)) {
          return catalog.getSpec();
        }
      }
    }
    return null;
  }

  /** Deletes the whole row, for a table whose name will not be used again. */
  public void delete() throws IOException {
    await(table().delete(new Delete(row)));
  }

  /** Whether the latest call has just failed, or the ledger answers no table of this server. */
  public boolean isFailing() {
    Long since = failedAt;
    return (since != null && Futures.millisSince(since) < FAILING_MILLIS)
        || pulse.wasSilentWithin(FAILING_MILLIS);
  }

  /** False if the region's record is not the expected one. Null stands for none. */
  public boolean replaceTenure(String region, @Nullable Tenure expected, @Nullable Tenure next)
      throws IOException {
    return replace(
        LedgerLayout.qualifier(LedgerLayout.TENURE, region),
        expected == null ? null : expected.toByteArray(),
        next == null ? null : next.toByteArray());
  }

  /**
   * Empties a wish, unless it has been changed. A delete would go by the clock of the ledger's
   * server, and could miss this wish or hide the next one once the ledger has moved.
   */
  public void forgetWish(String index, Wish expected) throws IOException {
    replace(LedgerLayout.qualifier(LedgerLayout.WISH, index), expected.toByteArray(), new byte[0]);
  }

  private boolean replace(byte[] qualifier, byte @Nullable [] expected, byte @Nullable [] next)
      throws IOException {
    Mutation change =
        next == null
            ? new Delete(row).addColumns(LedgerLayout.FAMILY, qualifier)
            : new Put(row).addColumn(LedgerLayout.FAMILY, qualifier, next);
    change.setPriority(ClusterAccess.URGENT);
    RowMutations both =
        RowMutations.of(
            Arrays.asList(
                change,
                new Increment(row).addColumn(LedgerLayout.FAMILY, LedgerLayout.REVISION, 1)));
    CheckAndMutate.Builder check = CheckAndMutate.newBuilder(row);
    if (expected == null) {
      check.ifNotExists(LedgerLayout.FAMILY, qualifier);
    } else {
      check.ifEquals(LedgerLayout.FAMILY, qualifier, expected);
    }
    return await(table().checkAndMutate(check.build(both))).isSuccess();
  }

  private Result get(Get get) throws IOException {
    return await(table().get(get.setPriority(ClusterAccess.URGENT)));
  }

  private <T> T await(Future<T> call) throws IOException {
    try {
      T result = Futures.await(call, DEADLINE_MILLIS);
      failedAt = null;
      pulse.answered();
      return result;
    } catch (IOException e) {
      failedAt = System.nanoTime();
      pulse.failed(DEADLINE_MILLIS);
      throw e;
    }
  }

  private AsyncTable<?> table() throws IOException {
    return cluster.table(LedgerLayout.TABLE, DEADLINE_MILLIS);
  }
}
