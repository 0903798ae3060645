package dev.sidekey.coprocessor.ledger;

import dev.sidekey.coprocessor.work.ClusterAccess;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.format.Format;
import dev.sidekey.format.LedgerLayout;
import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Tenure;
import java.io.IOException;
import java.util.Arrays;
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
import org.apache.hadoop.hbase.client.RowMutations;
import org.jspecify.annotations.Nullable;

/** One table's row of the ledger. Every change is a compare-and-set. */
public final class Ledger {
  private static final long DEADLINE_MILLIS = 3_000;
  private static final int CATALOG_ATTEMPTS = 10;

  private final ClusterAccess cluster;
  private final byte[] row;

  public Ledger(ClusterAccess cluster, TableName table) {
    this.cluster = cluster;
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

  /** False if the region's record is not the expected one. Null stands for none. */
  public boolean replaceTenure(String region, @Nullable Tenure expected, @Nullable Tenure next)
      throws IOException {
    return replace(
        LedgerLayout.qualifier(LedgerLayout.TENURE, region),
        expected == null ? null : expected.toByteArray(),
        next == null ? null : next.toByteArray());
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
    return Futures.await(table().checkAndMutate(check.build(both)), DEADLINE_MILLIS).isSuccess();
  }

  private Result get(Get get) throws IOException {
    return Futures.await(table().get(get.setPriority(ClusterAccess.URGENT)), DEADLINE_MILLIS);
  }

  private AsyncTable<?> table() throws IOException {
    return cluster.table(LedgerLayout.TABLE, DEADLINE_MILLIS);
  }
}
