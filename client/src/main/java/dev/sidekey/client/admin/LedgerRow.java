package dev.sidekey.client.admin;

import dev.sidekey.format.LedgerLayout;
import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Lease;
import dev.sidekey.format.proto.Wish;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.ColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.FilterList;

/** One table's row in the ledger, read directly. That works whatever state the table is in. */
final class LedgerRow {
  private final Connection connection;
  private final byte[] row;

  LedgerRow(Connection connection, TableName table) {
    this.connection = connection;
    this.row = LedgerLayout.row(table);
  }

  /** The catalog and the wishes, in the form that a region gives them. Empty without a row. */
  Lease read() throws IOException {
    Lease.Builder recorded = Lease.newBuilder();
    Get get =
        new Get(row)
            .setFilter(
                new FilterList(
                    FilterList.Operator.MUST_PASS_ONE,
                    new ColumnPrefixFilter(LedgerLayout.CATALOG),
                    new ColumnPrefixFilter(new byte[] {LedgerLayout.WISH})));
    Result result = get(get);
    while (result.advance()) {
      Cell cell = result.current();
      byte[] qualifier = CellUtil.cloneQualifier(cell);
      if (qualifier[0] == LedgerLayout.WISH) {
        recorded.putWishes(LedgerLayout.name(qualifier), Wish.parseFrom(CellUtil.cloneValue(cell)));
      } else if (CellUtil.matchingQualifier(cell, LedgerLayout.CATALOG)) {
        recorded.setCatalog(Catalog.parseFrom(CellUtil.cloneValue(cell)));
      }
    }
    return recorded.build();
  }

  /** Changes part of an index's wish, and keeps what another operator sets meanwhile. */
  void wish(String index, Consumer<Wish.Builder> change) throws IOException {
    byte[] qualifier = LedgerLayout.qualifier(LedgerLayout.WISH, index);
    try (Table ledger = connection.getTable(LedgerLayout.TABLE)) {
      while (true) {
        byte[] stored =
            ledger
                .get(new Get(row).addColumn(LedgerLayout.FAMILY, qualifier))
                .getValue(LedgerLayout.FAMILY, qualifier);
        Wish old = stored == null ? Wish.getDefaultInstance() : Wish.parseFrom(stored);
        Wish.Builder wish = old.toBuilder();
        change.accept(wish);
        if (wish.build().equals(old)) {
          return;
        }
        RowMutations changes =
            RowMutations.of(
                Arrays.asList(
                    new Put(row)
                        .addColumn(LedgerLayout.FAMILY, qualifier, wish.build().toByteArray()),
                    new Increment(row).addColumn(LedgerLayout.FAMILY, LedgerLayout.REVISION, 1)));
        // To HBase an empty value and an absent one are the same condition.
        CheckAndMutate ifUnchanged =
            CheckAndMutate.newBuilder(row)
                .ifEquals(LedgerLayout.FAMILY, qualifier, old.toByteArray())
                .build(changes);
        if (ledger.checkAndMutate(ifUnchanged).isSuccess()) {
          return;
        }
      }
    }
  }

  boolean exists() throws IOException {
    return Boolean.TRUE.equals(get(new Get(row).setCheckExistenceOnly(true)).getExists());
  }

  void delete() throws IOException {
    if (exists()) {
      try (Table ledger = connection.getTable(LedgerLayout.TABLE)) {
        ledger.delete(new Delete(row));
      }
    }
  }

  private Result get(Get get) throws IOException {
    try (Table ledger = connection.getTable(LedgerLayout.TABLE)) {
      return ledger.get(get);
    } catch (TableNotFoundException e) {
      return new Result();
    }
  }
}
