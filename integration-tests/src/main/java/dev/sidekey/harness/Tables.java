package dev.sidekey.harness;

import static java.util.Objects.requireNonNull;

import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.client.admin.TableStatus;
import dev.sidekey.format.IndexTableLayout;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotDisabledException;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.HFileLink;
import org.apache.hadoop.hbase.regionserver.StoreFileInfo;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.CommonFSUtils;
import org.apache.hadoop.hbase.util.FSUtils;

/** Table administration in which each call returns only when its work is done. */
public final class Tables {
  public static final String OBSERVER = "dev.sidekey.coprocessor.IndexObserver";

  private static final AtomicInteger NAMES = new AtomicInteger();
  private static final int POLLS_BEFORE_ASKING_AGAIN = 200;

  private final Cluster cluster;
  private final Admin admin;
  private final IndexAdmin indexAdmin;

  public Tables(Cluster cluster) throws IOException {
    this.cluster = cluster;
    this.admin = cluster.connection().getAdmin();
    this.indexAdmin = new IndexAdmin(cluster.connection());
  }

  /** A shared {@code Admin}, for all that this class lacks. It needs no closing. */
  public Admin admin() {
    return admin;
  }

  /** A name that no other table made by this JVM has. */
  public static TableName uniqueName(String stem) {
    return TableName.valueOf(stem + "_" + NAMES.incrementAndGet());
  }

  /** Creates a table of one region, with a unique name and default families. */
  public TableName create(String stem, String... families) throws IOException {
    return create(stem, List.of(families));
  }

  /** Creates a table with a unique name and default families, split at the given keys. */
  public TableName create(String stem, List<String> families, String... splits) throws IOException {
    return create(
        uniqueName(stem),
        families.stream().map(ColumnFamilyDescriptorBuilder::of).toList(),
        Bytes.toByteArrays(splits));
  }

  /** Creates a table of exactly this name. */
  public TableName create(TableName name, List<ColumnFamilyDescriptor> families, byte[]... splits)
      throws IOException {
    TableDescriptor table =
        TableDescriptorBuilder.newBuilder(name).setColumnFamilies(families).build();
    if (splits.length == 0) {
      admin.createTable(table);
    } else {
      admin.createTable(table, splits);
    }
    return name;
  }

  /**
   * Uploads a spec under a new name and does the bare {@code alter}, without waiting for any index.
   * Returns the spec's URI.
   */
  public String install(TableName table, String specYaml) throws IOException {
    return install(table, specYaml, Map.of());
  }

  /** The same with more arguments for the coprocessor. */
  public String install(TableName table, String specYaml, Map<String, String> arguments)
      throws IOException {
    String spec = cluster.upload("spec.yaml", specYaml);
    installUri(table, spec, arguments);
    return spec;
  }

  /** Does the bare {@code alter} with a spec's URI, whether or not there is such a file. */
  public void installUri(TableName table, String specUri) throws IOException {
    installUri(table, specUri, Map.of());
  }

  private void installUri(TableName table, String specUri, Map<String, String> arguments)
      throws IOException {
    admin.modifyTable(
        withoutObserver(table)
            .setCoprocessor(
                CoprocessorDescriptorBuilder.newBuilder(OBSERVER)
                    .setJarPath(cluster.coprocessorJar())
                    .setProperty("spec", specUri)
                    .setProperties(arguments)
                    .build())
            .build());
  }

  /** Unsets the coprocessor and changes nothing else. */
  public void unset(TableName table) throws IOException {
    admin.modifyTable(withoutObserver(table).build());
  }

  private TableDescriptorBuilder withoutObserver(TableName table) throws IOException {
    TableDescriptor current = admin.getDescriptor(table);
    TableDescriptorBuilder builder = TableDescriptorBuilder.newBuilder(current);
    return current.hasCoprocessor(OBSERVER) ? builder.removeCoprocessor(OBSERVER) : builder;
  }

  public TableStatus status(TableName table) throws IOException {
    return indexAdmin.status(table);
  }

  /** Returns when the spec is in force and its indexes are built. */
  public TableStatus awaitReady(TableName table) throws IOException {
    return indexAdmin.awaitReady(table, Await.PATIENCE);
  }

  /** Returns when every region reports an empty outbox. */
  public TableStatus awaitDrained(TableName table) throws IOException {
    return indexAdmin.await(
        table,
        Await.PATIENCE,
        status ->
            status.problem() == null
                && status.indexes().stream().allMatch(index -> index.outboxDepth() == 0));
  }

  /** The table of a global index. */
  public TableName indexTable(TableName table, String index) throws IOException {
    return requireNonNull(status(table).index(index).indexTable(), index + " has no table");
  }

  /** Every index table that exists for a table, whether or not it is in use. */
  public List<TableName> indexTables(TableName table) throws IOException {
    return admin.listTableDescriptors().stream()
        .filter(
            other -> table.getNameAsString().equals(other.getValue(IndexTableLayout.DATA_TABLE)))
        .map(TableDescriptor::getTableName)
        .toList();
  }

  /** The table's regions, in key order. */
  public List<RegionInfo> regions(TableName table) throws IOException {
    return admin.getRegions(table).stream()
        .filter(region -> !region.isSplitParent() && region.getReplicaId() == 0)
        .sorted(Comparator.comparing(RegionInfo::getStartKey, Bytes.BYTES_COMPARATOR))
        .toList();
  }

  /** The region that holds a row now, and its server. */
  public HRegionLocation locate(TableName table, byte[] row) throws IOException {
    try (RegionLocator locator = cluster.connection().getRegionLocator(table)) {
      return locator.getRegionLocation(row, true);
    }
  }

  public void split(TableName table, String key) throws IOException {
    split(table, Bytes.toBytes(key));
  }

  /** Makes {@code key} the start of a region, unless it already is. */
  public void split(TableName table, byte[] key) throws IOException {
    reshape(
        "a split of " + table + " at " + Bytes.toStringBinary(key),
        () -> {
          RegionInfo region = locate(table, key).getRegion();
          return Arrays.equals(region.getStartKey(), key) ? List.of() : List.of(region);
        },
        regions -> admin.splitRegionAsync(regions.get(0).getRegionName(), key));
    awaitOnline(table);
  }

  public void merge(TableName table, String boundary) throws IOException {
    merge(table, Bytes.toBytes(boundary));
  }

  /** Merges the region that holds {@code row} with the one before it. */
  public void merge(TableName table, byte[] row) throws IOException {
    RegionInfo upper = locate(table, row).getRegion();
    if (upper.isFirst()) {
      throw new IllegalArgumentException("No region is before " + Bytes.toStringBinary(row));
    }
    reshape(
        "a merge of " + table + " at " + Bytes.toStringBinary(upper.getStartKey()),
        () -> {
          List<RegionInfo> regions = regions(table);
          int at = regions.indexOf(upper);
          return at < 0 ? List.of() : regions.subList(at - 1, at + 1);
        },
        regions ->
            admin.mergeRegionsAsync(
                regions.stream().map(RegionInfo::getRegionName).toArray(byte[][]::new), false));
    awaitOnline(table);
  }

  private interface Reshaping {
    Future<Void> start(List<RegionInfo> regions) throws IOException;
  }

  /** HBase refuses while a region has references to a parent, or its parents are still listed. */
  private void reshape(String what, Callable<List<RegionInfo>> remaining, Reshaping reshaping) {
    Await.await(what)
        .pollInterval(Duration.ofMillis(200))
        .ignoreExceptions()
        .until(
            () -> {
              List<RegionInfo> regions = remaining.call();
              if (regions.isEmpty()) {
                return true;
              }
              try {
                reshaping.start(regions).get();
              } catch (IOException | ExecutionException refused) {
                for (RegionInfo region : regions) {
                  if (hasReferences(region)) {
                    admin.majorCompactRegion(region.getRegionName());
                  }
                }
                admin.runCatalogJanitor();
                throw refused;
              }
              return remaining.call().isEmpty();
            });
  }

  private boolean hasReferences(RegionInfo region) throws IOException {
    return storeFiles(region).stream()
        .anyMatch(file -> StoreFileInfo.isReference(file) || HFileLink.isHFileLink(file));
  }

  private List<Path> storeFiles(RegionInfo region) throws IOException {
    var fs = cluster.fileSystem();
    var directory =
        FSUtils.getRegionDirFromRootDir(CommonFSUtils.getRootDir(cluster.configuration()), region);
    List<Path> files = new ArrayList<>();
    for (var family : FSUtils.getFamilyDirs(fs, directory)) {
      for (var file : fs.listStatus(family)) {
        if (file.isFile()) {
          files.add(file.getPath());
        }
      }
    }
    return files;
  }

  /** Moves the region that holds a row to some other server. */
  public void move(TableName table, byte[] row) throws IOException {
    ServerName from = locate(table, row).getServerName();
    move(
        table,
        row,
        admin.getRegionServers().stream()
            .filter(server -> !server.equals(from))
            .findFirst()
            .orElseThrow(() -> new IOException("There is no other server")));
  }

  /** Moves the region that holds a row to the given server. */
  public void move(TableName table, byte[] row, ServerName to) {
    Await.await("a region of " + table + " to move to " + to)
        .ignoreExceptionsInstanceOf(IOException.class) // It may be in transition already.
        .until(
            () -> {
              HRegionLocation location = locate(table, row);
              if (!to.equals(location.getServerName())) {
                admin.move(location.getRegion().getEncodedNameAsBytes(), to);
              }
              return admin.getRegions(to).contains(location.getRegion())
                  && to.equals(locate(table, row).getServerName());
            });
  }

  /** Deals the table's regions out to the servers in turn. */
  public void spread(TableName table) throws IOException {
    List<ServerName> servers = admin.getRegionServers().stream().sorted().toList();
    List<RegionInfo> regions = regions(table);
    for (int i = 0; i < regions.size(); i++) {
      move(table, regions.get(i).getStartKey(), servers.get(i % servers.size()));
    }
  }

  /** Returns when every region of the table is open. */
  public void awaitOnline(TableName table) {
    Await.await(table + " to be online")
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(
            () -> {
              List<RegionInfo> open = new ArrayList<>();
              for (ServerName server : admin.getRegionServers()) {
                open.addAll(admin.getRegions(server));
              }
              return open.containsAll(regions(table)) && admin.isTableAvailable(table);
            });
  }

  /** Returns when no region of any table is in transition. */
  public void awaitNoTransitions() {
    Await.await("no region to be in transition")
        .pollInterval(Duration.ofMillis(250))
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(() -> admin.getClusterMetrics().getRegionStatesInTransition().isEmpty());
  }

  public void flush(TableName table) throws IOException {
    // Region by region: flushing a table is a distributed procedure that takes far longer.
    for (RegionInfo region : regions(table)) {
      admin.flushRegion(region.getRegionName());
    }
  }

  /** Rewrites every file that the table has now. It does not flush. */
  public void majorCompact(TableName table) throws IOException {
    // HBase only queues the request, and reports no compaction both before and after it runs.
    Map<RegionInfo, List<Path>> old = new HashMap<>();
    for (RegionInfo region : regions(table)) {
      old.put(region, storeFiles(region));
      admin.majorCompactRegion(region.getRegionName());
    }
    old.forEach(this::awaitRewritten);
  }

  /** HBase drops a request that comes just as another compaction ends, so it may need repeating. */
  private void awaitRewritten(RegionInfo region, List<Path> files) {
    AtomicInteger polls = new AtomicInteger();
    Await.await("a major compaction of " + region.getRegionNameAsString())
        .pollInterval(Duration.ofMillis(100))
        .until(
            () -> {
              boolean done = Collections.disjoint(files, storeFiles(region));
              byte[] name = region.getRegionName();
              if (!done
                  && polls.incrementAndGet() % POLLS_BEFORE_ASKING_AGAIN == 0
                  && admin.getCompactionStateForRegion(name) == CompactionState.NONE) {
                admin.majorCompactRegion(name);
              }
              return done;
            });
  }

  /** The size of the table's store files. */
  public long bytesOnDisk(TableName table) throws IOException {
    long bytes = 0;
    for (RegionInfo region : regions(table)) {
      for (Path file : storeFiles(region)) {
        bytes += cluster.fileSystem().getFileStatus(file).getLen();
      }
    }
    return bytes;
  }

  /** Deletes the table, if it exists, and its index tables. */
  public void drop(TableName table) throws IOException {
    delete(table);
    for (TableName index : indexTables(table)) {
      delete(index);
    }
  }

  /** A steward may be deleting it too, and the master goes on with that after the steward ends. */
  private void delete(TableName table) {
    Await.await(table + " to be deleted")
        .ignoreExceptionsMatching(
            e ->
                e instanceof TableNotFoundException
                    || e instanceof TableNotEnabledException
                    || e instanceof TableNotDisabledException)
        .until(
            () -> {
              if (admin.tableExists(table)) {
                if (admin.isTableEnabled(table)) {
                  admin.disableTable(table);
                }
                admin.deleteTable(table);
              }
              return true;
            });
  }
}
