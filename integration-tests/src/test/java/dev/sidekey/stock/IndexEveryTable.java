package dev.sidekey.stock;

import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.client.admin.TableStatus;
import dev.sidekey.client.admin.Verification;
import dev.sidekey.format.IndexTableLayout;
import dev.sidekey.format.LedgerLayout;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.coprocessor.MasterCoprocessor;
import org.apache.hadoop.hbase.coprocessor.MasterCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.MasterObserver;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;

/**
 * A master observer that puts Sidekey on each table that a test creates, and holds the test up
 * until the indexes are ready, so that every entry comes from the write path and none from a build.
 */
public final class IndexEveryTable implements MasterCoprocessor, MasterObserver {
  /** HBase makes the observers, so this is the only way to reach them. Null turns them off. */
  static volatile Audit audit;

  /** The tables that one class of tests has made, and what their indexes held in the end. */
  static final class Audit {
    final List<String> faults = new ArrayList<>();
    int tables;
    long globalEntries;
    long localEntries;

    private final Path jar;
    private final Path specs;
    private final Map<TableName, List<Integer>> unverified = new LinkedHashMap<>();
    private Connection connection;

    Audit(Path jar, Path specs) {
      this.jar = jar;
      this.specs = specs;
    }

    private synchronized void watch(Connection through, TableStatus ready) {
      connection = through;
      unverified.put(ready.table(), Indexes.instances(ready));
    }

    /** Verifies the tables made since the last call. */
    synchronized void verify() {
      unverified.forEach(
          (table, instances) -> {
            try {
              verify(table, instances);
            } catch (IOException | RuntimeException e) {
              faults.add(table + " could not be verified: " + e);
            }
          });
      unverified.clear();
    }

    private void verify(TableName table, List<Integer> instances) throws IOException {
      for (Verification result : Indexes.verify(connection, table)) {
        if (result.foundDamage() || result.skippedUncovered()) {
          faults.add(table + " " + result);
        }
        if (result.index().startsWith("global")) {
          globalEntries += result.entries();
        } else {
          localEntries += result.entries();
        }
      }
      if (!instances.equals(Indexes.instances(new IndexAdmin(connection).status(table)))) {
        faults.add(table + " had an index rebuilt");
      }
      tables++;
    }
  }

  @Override
  public Optional<MasterObserver> getMasterObserver() {
    return Optional.of(this);
  }

  @Override
  public TableDescriptor preCreateTableRegionsInfos(
      ObserverContext<MasterCoprocessorEnvironment> c, TableDescriptor table) throws IOException {
    Audit current = audit;
    if (current == null || !isTests(table)) {
      return table;
    }
    Path spec = Files.createTempFile(current.specs, "spec", ".yaml");
    Files.writeString(spec, Indexes.spec(table, "testQualifier"));
    return TableDescriptorBuilder.newBuilder(table)
        .setCoprocessor(
            CoprocessorDescriptorBuilder.newBuilder(Tables.OBSERVER)
                .setJarPath("file:" + current.jar)
                .setProperty("spec", "file:" + spec)
                .build())
        .build();
  }

  /** This runs in the client's call, while the procedure that creates the table goes on. */
  @Override
  public void postCreateTable(
      ObserverContext<MasterCoprocessorEnvironment> c, TableDescriptor table, RegionInfo[] regions)
      throws IOException {
    Audit current = audit;
    if (current == null || !isTests(table)) {
      return;
    }
    TableName name = table.getTableName();
    Connection connection = c.getEnvironment().getConnection();
    try (Admin admin = connection.getAdmin()) {
      Await.await(name + " to open")
          .ignoreExceptions()
          .until(() -> admin.isTableEnabled(name) && admin.isTableAvailable(name));
      current.watch(connection, new IndexAdmin(connection).awaitReady(name, Await.PATIENCE));
    } catch (RuntimeException e) {
      throw new IOException(e); // Anything else would abort the master.
    }
  }

  /** Some tests drop their own tables, and one class drops every table there is. */
  @Override
  public void preDisableTable(ObserverContext<MasterCoprocessorEnvironment> c, TableName table) {
    Audit current = audit;
    if (current != null) {
      current.verify();
    }
  }

  private static boolean isTests(TableDescriptor table) {
    return !table.getTableName().isSystemTable()
        && !table.getTableName().equals(LedgerLayout.TABLE)
        && table.getValue(IndexTableLayout.DATA_TABLE) == null;
  }
}
