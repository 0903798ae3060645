package dev.sidekey.chaos;

import dev.sidekey.chaos.Journal.Tally;
import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.harness.Await;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.awaitility.core.ConditionTimeoutException;

/** What an operator or HBase itself does to data, index and ledger regions, at the worst times. */
final class RegionFaults {
  private static final TableName LEDGER = TableName.valueOf("sidekey:ledger");
  private static final int PATIENCE_SECONDS = 20;

  /** Above these, a split gives way to a merge, so that recovery stays as quick as at first. */
  private static final int MAX_DATA_REGIONS = 6;

  private static final int MAX_INDEX_REGIONS = 2;

  private enum Fault {
    MOVE,
    SPLIT_OR_MERGE,
    FLUSH,
    COMPACT,
    MOVE_LEDGER,
    INDEX_OFFLINE,
    REBUILD,
    REOPEN
  }

  private static final Set<Fault> CLOSING =
      Set.of(
          Fault.MOVE, Fault.SPLIT_OR_MERGE, Fault.MOVE_LEDGER, Fault.INDEX_OFFLINE, Fault.REOPEN);

  private final Connection connection;
  private final Admin admin;
  private final IndexAdmin indexes;
  private final Journal journal;
  private final Random random;
  private final Deck<Fault> deck;
  private List<IndexStatus> known;

  RegionFaults(Connection connection, Journal journal, Random random) throws IOException {
    this.connection = connection;
    this.admin = connection.getAdmin();
    this.indexes = new IndexAdmin(connection);
    this.journal = journal;
    this.random = random;
    List<Fault> more =
        List.of(Fault.MOVE, Fault.SPLIT_OR_MERGE, Fault.SPLIT_OR_MERGE, Fault.FLUSH, Fault.COMPACT);
    deck = new Deck<>(Stream.concat(Stream.of(Fault.values()), more.stream()).toList(), random);
    known = indexes.status(ChaosRun.TABLE).indexes();
  }

  void step() throws InterruptedException {
    Fault fault = deck.next();
    try {
      String done = cause(fault);
      journal.count(Tally.FAULTS, done, 1);
    } catch (IOException | ExecutionException | TimeoutException e) {
      journal.count(Tally.REFUSED, fault.toString(), 1);
      journal.note(fault + " was refused: " + e.toString().lines().findFirst().orElse(""));
    }
  }

  private String cause(Fault fault)
      throws IOException, InterruptedException, ExecutionException, TimeoutException {
    boolean onData = random.nextBoolean();
    TableName table =
        switch (fault) {
          case MOVE_LEDGER -> LEDGER;
          case INDEX_OFFLINE -> indexTable();
          case REBUILD, REOPEN -> ChaosRun.TABLE;
          default -> onData ? ChaosRun.TABLE : indexTable();
        };
    if (CLOSING.contains(fault)) {
      awaitLiveServers(table);
    }
    List<RegionInfo> regions =
        admin.getRegions(table).stream().filter(it -> !it.isSplitParent()).sorted().toList();
    if (regions.isEmpty()) {
      throw new TableNotFoundException(table);
    }
    int at = random.nextInt(regions.size());
    RegionInfo region = regions.get(at);
    journal.say(fault + " " + table + " " + region.getEncodedName());
    switch (fault) {
      case MOVE, MOVE_LEDGER -> admin.move(region.getEncodedNameAsBytes());
      case FLUSH -> admin.flushRegion(region.getRegionName());
      case COMPACT -> admin.majorCompactRegion(region.getRegionName());
      case INDEX_OFFLINE -> takeOffline(table);
      case REBUILD -> rebuild(pick(known).name());
      case REOPEN ->
          admin
              .modifyTableAsync(admin.getDescriptor(table))
              .get(PATIENCE_SECONDS, TimeUnit.SECONDS);
      case SPLIT_OR_MERGE -> {
        int most = onData ? MAX_DATA_REGIONS : MAX_INDEX_REGIONS;
        return reshape(regions, at, 1 + random.nextInt(most) <= regions.size());
      }
    }
    return fault.toString();
  }

  /**
   * If HBase starts to close a region just as it recovers that region's dead server, it can store a
   * half-made procedure, on which the next master aborts. A server may still die once it has begun.
   */
  private void awaitLiveServers(TableName table) throws IOException, TimeoutException {
    try (RegionLocator locator = connection.getRegionLocator(table)) {
      Await.await("the servers of " + table)
          .atMost(Duration.ofSeconds(PATIENCE_SECONDS))
          .pollInterval(Duration.ofMillis(250))
          .ignoreExceptionsInstanceOf(IOException.class)
          .until(
              () -> {
                List<ServerName> hosts =
                    locator.getAllRegionLocations().stream().map(it -> it.getServerName()).toList();
                return admin.getRegionServers().containsAll(hosts);
              });
    } catch (ConditionTimeoutException e) {
      throw new TimeoutException("some of its regions are still on dead servers");
    }
  }

  private void rebuild(String index) throws IOException {
    journal.note("rebuilding " + index);
    indexes.rebuild(ChaosRun.TABLE, index);
  }

  private String reshape(List<RegionInfo> regions, int at, boolean merge)
      throws IOException, InterruptedException, ExecutionException, TimeoutException {
    // HBase refuses both while the parents of a region are still listed.
    admin.runCatalogJanitor();
    if (merge && regions.size() > 1) {
      int lower = Math.min(at, regions.size() - 2);
      byte[][] pair = {regions.get(lower).getRegionName(), regions.get(lower + 1).getRegionName()};
      admin.mergeRegionsAsync(pair, false).get(PATIENCE_SECONDS, TimeUnit.SECONDS);
      return "MERGE";
    }
    RegionInfo region = regions.get(at);
    admin
        .splitRegionAsync(region.getRegionName(), someRowOf(region))
        .get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    return "SPLIT";
  }

  private byte[] someRowOf(RegionInfo region) throws IOException {
    Scan scan =
        new Scan()
            .withStartRow(region.getStartKey(), false)
            .withStopRow(region.getEndKey())
            .setFilter(new KeyOnlyFilter())
            .setLimit(1 + random.nextInt(600));
    byte[] last = null;
    try (Table table = connection.getTable(region.getTable());
        ResultScanner rows = table.getScanner(scan)) {
      for (Result row = rows.next(); row != null; row = rows.next()) {
        last = row.getRow();
      }
    }
    if (last == null) {
      throw new IOException("it has no row to split at");
    }
    return last;
  }

  private void takeOffline(TableName table) throws IOException, InterruptedException {
    try {
      admin.disableTable(table);
      Thread.sleep(1_000 + random.nextInt(5_000));
    } finally {
      Await.await(table + " to be enabled again")
          .atMost(Watchdog.PATIENCE)
          .ignoreExceptionsInstanceOf(IOException.class)
          .until(() -> bringOnline(table));
    }
  }

  /** The table of an index that has been rebuilt meanwhile is gone. */
  private boolean bringOnline(TableName table) throws IOException {
    if (admin.tableExists(table) && !admin.isTableEnabled(table)) {
      admin.enableTable(table);
    }
    return true;
  }

  private TableName indexTable() throws IOException {
    List<IndexStatus> now = indexes.status(ChaosRun.TABLE).indexes();
    known = now.isEmpty() ? known : now;
    return pick(known.stream().flatMap(it -> Stream.ofNullable(it.indexTable())).toList());
  }

  private <T> T pick(List<T> things) throws IOException {
    if (things.isEmpty()) {
      throw new IOException("there is none just now");
    }
    return things.get(random.nextInt(things.size()));
  }
}
