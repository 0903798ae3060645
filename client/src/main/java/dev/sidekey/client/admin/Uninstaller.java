package dev.sidekey.client.admin;

import dev.sidekey.client.region.Pause;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.Format;
import dev.sidekey.format.IndexTableLayout;
import dev.sidekey.format.LedgerLayout;
import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Instance;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.jspecify.annotations.Nullable;

/**
 * Removes all that Sidekey added for one table, which may have been dropped. Each step looks at
 * what is there, and the ledger row that leads to the rest goes last, so it can be run again.
 */
public final class Uninstaller {
  private final Connection connection;
  private final TableName table;
  private final Consumer<String> steps;
  private final LedgerRow ledger;

  /** Tells {@code steps} of each thing that it does, or leaves for a reason. */
  public Uninstaller(Connection connection, TableName table, Consumer<String> steps) {
    this.connection = connection;
    this.table = table;
    this.steps = steps;
    ledger = new LedgerRow(connection, table);
  }

  /**
   * Whether the table has an attribute, a family, an index table or a ledger row of Sidekey's.
   *
   * @throws IllegalArgumentException if it is one of Sidekey's own tables
   */
  public boolean isInstalled() throws IOException {
    try (Admin admin = connection.getAdmin()) {
      TableDescriptor descriptor = descriptor(admin);
      if (descriptor != null && Installation.isOwnTable(descriptor)) {
        throw new IllegalArgumentException(
            table + " is one of Sidekey's own tables; name the data table");
      }
      return (descriptor != null
              && (!Installation.keys(descriptor).isEmpty()
                  || descriptor.hasColumnFamily(AnchorLayout.FAMILY)))
          || ledger.exists()
          || !indexTables(admin).isEmpty();
    }
  }

  /**
   * Deletes every index of the table without asking, and leaves its own data. It reopens the
   * table's regions, and waits a few seconds for queries' leases to end.
   *
   * @param directory where else to seek uploaded files, besides /sidekey and where the table's
   *     records point; may be null
   * @throws IllegalArgumentException if the table is one of Sidekey's own
   */
  public void run(@Nullable String directory) throws IOException {
    boolean installed = isInstalled();
    try (Admin admin = connection.getAdmin()) {
      Catalog catalog = ledger.read().getCatalog();
      List<String> files = new ArrayList<>(catalog.getEarlierSpecsMap().keySet());
      files.add(catalog.getSpecPath());
      UploadSweeper sweeper = new UploadSweeper(admin, table, directory, steps);
      TableDescriptor descriptor = descriptor(admin);
      if (descriptor != null && !Installation.keys(descriptor).isEmpty()) {
        files.addAll(UploadSweeper.namedBy(descriptor));
        steps.accept("Unsetting the coprocessor");
        admin.modifyTable(Installation.without(descriptor).build());
      }
      if (installed) {
        // Queries may rely on the index tables for one lease more.
        Pause.sleep(Format.LEASE_MILLIS, "leases to end");
        removeData(admin);
      }
      sweeper.sweep(files);
      ledger.delete();
      removeLedgerIfUnused(admin);
    }
  }

  private void removeData(Admin admin) throws IOException {
    TableDescriptor descriptor = descriptor(admin);
    if (descriptor != null && descriptor.hasColumnFamily(AnchorLayout.FAMILY)) {
      steps.accept("Deleting the family " + AnchorLayout.FAMILY_NAME);
      admin.deleteColumnFamily(table, AnchorLayout.FAMILY);
    }
    for (TableName index : indexTables(admin)) {
      disable(admin, index);
      // While the table still leads to it, and after its regions have written it for the last time.
      new LedgerRow(connection, index).delete();
      delete(admin, index);
    }
  }

  private Set<TableName> indexTables(Admin admin) throws IOException {
    Set<TableName> tables = new TreeSet<>();
    for (Instance instance : ledger.read().getCatalog().getInstancesList()) {
      if (!instance.getTable().isEmpty()) {
        tables.add(TableName.valueOf(instance.getTable()));
      }
    }
    for (TableDescriptor other : admin.listTableDescriptors()) {
      // An operator's copy of an index table has the same value, but not such a name.
      if (table.getNameAsString().equals(other.getValue(IndexTableLayout.DATA_TABLE))
          && IndexTableLayout.instanceOf(other.getTableName(), table) != 0) {
        tables.add(other.getTableName());
      }
    }
    return tables;
  }

  private void removeLedgerIfUnused(Admin admin) throws IOException {
    if (admin.listTableDescriptors().stream()
        .anyMatch(
            other ->
                !other.getTableName().equals(LedgerLayout.TABLE)
                    && !Installation.keys(other).isEmpty())) {
      return;
    }
    if (admin.tableExists(LedgerLayout.TABLE)) {
      if (admin.isTableEnabled(LedgerLayout.TABLE) && recordsAnotherTable(admin)) {
        return;
      }
      disable(admin, LedgerLayout.TABLE);
      delete(admin, LedgerLayout.TABLE);
    }
    String namespace = LedgerLayout.TABLE.getNamespaceAsString();
    if (Arrays.asList(admin.listNamespaces()).contains(namespace)
        && admin.listTableNamesByNamespace(namespace).length == 0) {
      steps.accept("Deleting the namespace " + namespace);
      admin.deleteNamespace(namespace);
    }
  }

  /** Finds the tables whose coprocessor is unset for now, and those hidden from the caller. */
  private boolean recordsAnotherTable(Admin admin) throws IOException {
    try (Table rows = connection.getTable(LedgerLayout.TABLE);
        ResultScanner scanner = rows.getScanner(new Scan().setFilter(new FirstKeyOnlyFilter()))) {
      for (Result row = scanner.next(); row != null; row = scanner.next()) {
        if (admin.tableExists(TableName.valueOf(row.getRow()))) {
          return true;
        }
      }
    }
    return false;
  }

  private static void disable(Admin admin, TableName name) throws IOException {
    if (admin.tableExists(name) && admin.isTableEnabled(name)) {
      admin.disableTable(name);
    }
  }

  private void delete(Admin admin, TableName name) throws IOException {
    if (admin.tableExists(name)) {
      steps.accept("Deleting the table " + name);
      admin.deleteTable(name);
    }
  }

  private @Nullable TableDescriptor descriptor(Admin admin) throws IOException {
    try {
      return admin.getDescriptor(table);
    } catch (TableNotFoundException e) {
      return null;
    }
  }
}
