package dev.sidekey.coprocessor.steward;

import dev.sidekey.coprocessor.access.Guard;
import dev.sidekey.coprocessor.hidden.HiddenFamily;
import dev.sidekey.coprocessor.ledger.Ledger;
import dev.sidekey.coprocessor.live.Families;
import dev.sidekey.coprocessor.work.ClusterAccess;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.entry.Entries;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.IndexTableLayout;
import dev.sidekey.format.LedgerLayout;
import dev.sidekey.spec.Index;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.NamespaceExistException;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.CoprocessorDescriptor;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.jspecify.annotations.Nullable;

/** What the steward asks of the master. Each step can be repeated, also by two stewards at once. */
final class Tables {
  private static final String INDEX_TABLE_OBSERVER = "dev.sidekey.coprocessor.IndexTableObserver";
  private static final long DEADLINE_MILLIS = 120_000;

  /** Opens before the data regions that wait for it, when a whole cluster starts. */
  private static final int OPEN_EARLY = 100;

  private final ClusterAccess cluster;
  private final TableDescriptor data;
  private final Families families;
  private final @Nullable String jarPath;

  Tables(ClusterAccess cluster, TableDescriptor data, Families families, @Nullable String jarPath) {
    this.jarPath = jarPath;
    this.cluster = cluster;
    this.data = data;
    this.families = families;
  }

  void createLedger() throws IOException {
    NamespaceDescriptor namespace =
        NamespaceDescriptor.create(LedgerLayout.TABLE.getNamespaceAsString()).build();
    unless(NamespaceExistException.class, admin -> admin.createNamespace(namespace));
    ColumnFamilyDescriptor family =
        ColumnFamilyDescriptorBuilder.newBuilder(LedgerLayout.FAMILY).setInMemory(true).build();
    unless(
        TableExistsException.class,
        admin -> admin.createTable(table(LedgerLayout.TABLE, family).build()));
  }

  /**
   * Adds the hidden family, or puts its settings right. Either reopens every region, this one too.
   *
   * @return whether it was already as it should be
   */
  boolean ensureHiddenFamily() throws IOException {
    ColumnFamilyDescriptor wanted =
        HiddenFamily.configure(StoreSettings.family(AnchorLayout.FAMILY, data, families.names()))
            .build();
    if (isSound(data.getColumnFamily(AnchorLayout.FAMILY), wanted)) {
      return true;
    }
    TableName name = data.getTableName();
    ColumnFamilyDescriptor latest =
        await(cluster.admin().getDescriptor(name)).getColumnFamily(AnchorLayout.FAMILY);
    // Never modifyTable, which would undo a concurrent change.
    if (latest == null) {
      run(admin -> admin.addColumnFamily(name, wanted));
    } else if (!isSound(latest, wanted)) {
      run(admin -> admin.modifyColumnFamily(name, wanted));
    }
    return false;
  }

  void createIndexTable(TableName name, Index index) throws IOException {
    ColumnFamilyDescriptor family =
        StoreSettings.family(IndexTableLayout.FAMILY, data, families.readBy(index))
            // Stamps are not times: a delay would keep tombstones for ever.
            .setConfiguration("hbase.hstore.time.to.purge.deletes", "0")
            .build();
    // A region's bounds are in hbase:meta for all to read, and any but a bucket's is a value.
    boolean secret = Guard.keepsSecrets(cluster.configuration(), data);
    TableDescriptor table =
        table(name, family)
            .setSplitEnabled(!secret)
            .setCoprocessor(observer())
            // A jar that someone deletes must not abort the servers.
            .setValue("hbase.coprocessor.abortonerror", "false")
            .setValue(IndexTableLayout.DATA_TABLE, data.getTableName().getNameAsString())
            .setValue(
                "hbase.hregion.keyvalue.timestamp.slop.millisecs", Long.toString(Long.MAX_VALUE))
            .build();
    byte[][] splits =
        secret && index.buckets() == 1
            ? new byte[0][]
            : SplitKeys.of(new Entries(index), data.getTableName(), cluster);
    unless(
        TableExistsException.class,
        admin -> splits.length == 0 ? admin.createTable(table) : admin.createTable(table, splits));
  }

  /** Moves an index table to the data table's jar. False if it is gone, or no longer ours. */
  boolean keepUp(TableName name) throws IOException {
    TableDescriptor table;
    try {
      table = await(cluster.admin().getDescriptor(name));
    } catch (TableNotFoundException e) {
      return false;
    }
    for (CoprocessorDescriptor coprocessor : table.getCoprocessorDescriptors()) {
      if (coprocessor.getClassName().equals(INDEX_TABLE_OBSERVER)) {
        if (!coprocessor.getJarPath().equals(observer().getJarPath())) {
          TableDescriptorBuilder upgraded = TableDescriptorBuilder.newBuilder(table);
          upgraded.removeCoprocessor(INDEX_TABLE_OBSERVER);
          TableDescriptor next = upgraded.setCoprocessor(observer()).build();
          run(admin -> admin.modifyTable(next));
        }
        return true;
      }
    }
    return false;
  }

  private CoprocessorDescriptor observer() {
    return CoprocessorDescriptorBuilder.newBuilder(INDEX_TABLE_OBSERVER)
        .setJarPath(jarPath)
        .build();
  }

  void delete(TableName name) throws IOException {
    if (cluster.exists(name)) {
      unless(TableNotEnabledException.class, admin -> admin.disableTable(name));
      unless(TableNotFoundException.class, admin -> admin.deleteTable(name));
    }
    new Ledger(cluster, name).delete();
  }

  private static boolean isSound(
      @Nullable ColumnFamilyDescriptor family, ColumnFamilyDescriptor wanted) {
    return family != null
        && HiddenFamily.configure(ColumnFamilyDescriptorBuilder.newBuilder(family))
            .build()
            .equals(family)
        && (wanted.getEncryptionType() == null
            || Objects.equals(wanted.getEncryptionType(), family.getEncryptionType()));
  }

  private static TableDescriptorBuilder table(TableName name, ColumnFamilyDescriptor family) {
    return TableDescriptorBuilder.newBuilder(name)
        .setColumnFamily(family)
        .setDurability(Durability.SYNC_WAL)
        .setPriority(OPEN_EARLY)
        // The normalizer would merge the regions of a table that is still empty.
        .setNormalizationEnabled(false);
  }

  private void unless(
      Class<? extends IOException> harmless,
      Function<AsyncAdmin, CompletableFuture<Void>> procedure)
      throws IOException {
    try {
      run(procedure);
    } catch (IOException e) {
      if (!harmless.isInstance(e)) {
        throw e;
      }
    }
  }

  private void run(Function<AsyncAdmin, CompletableFuture<Void>> procedure) throws IOException {
    await(cluster.procedure(procedure));
  }

  private static <T> T await(Future<T> step) throws IOException {
    return Futures.await(step, DEADLINE_MILLIS);
  }
}
