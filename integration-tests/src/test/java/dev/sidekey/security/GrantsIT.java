package dev.sidekey.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.hadoop.hbase.security.access.Permission.Action.READ;
import static org.apache.hadoop.hbase.security.access.Permission.Action.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Explanation;
import dev.sidekey.client.Query;
import dev.sidekey.format.LedgerLayout;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Coprocessor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.PermissionStorage;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.CommonFSUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag(Settings.TAG)
@OnEmbeddedCluster(
    settings = {
      Settings.ENFORCED,
      Settings.SUPERUSERS,
      "hbase.coprocessor.master.classes=" + Settings.GRANTS,
      "hbase.coprocessor.regionserver.classes=" + Settings.GRANTS,
      "hbase.coprocessor.region.classes=" + Settings.GRANTS,
      "hbase.crypto.keyprovider=org.apache.hadoop.hbase.io.crypto.KeyProviderForTesting",
      "hbase.crypto.master.key.name=hbase"
    })
class GrantsIT {
  private static final Random RANDOM = new Random(7);
  private static final String[] ALL = Staff.FAMILIES;

  private static Users users;
  private static Staff staff;

  @BeforeAll
  static void grant(EmbeddedCluster cluster) throws Exception {
    cluster.utility().waitTableAvailable(PermissionStorage.ACL_TABLE_NAME);
    users = new Users(cluster);
    staff = new Staff(cluster, "AES", GrantsIT::grantSomeCells);
    users.grant("table", READ, staff.name);
    users.grant("families", READ, staff.name, ALL);
    users.grant("public", READ, staff.name, "pub", "tag");
    users.grant("column", READ, staff.name, "pub:city");
    users.grant("writer", WRITE, staff.name, ALL);
    users.grantNamespace("tenant", "default", Permission.Action.values());
  }

  @AfterAll
  static void disconnect() throws IOException {
    users.close();
  }

  private static void grantSomeCells(Put put) {
    if (RANDOM.nextBoolean()) {
      put.setACL("cells", new Permission(READ));
    }
  }

  @ParameterizedTest
  @CsvSource({Coprocessor.PRIORITY_USER + ", false", "1001, true"})
  void everyUserLearnsWhatTheirOwnScanShows(int priority, boolean cellGrants, Tables tables)
      throws Exception {
    staff.configure(priority, cellGrants);
    staff.write(users.as("writer"), GrantsIT::grantSomeCells);
    byte[] row = Staff.row(1 + RANDOM.nextInt(Staff.ROWS - 1));
    try (Table writer = users.as("writer").getTable(staff.name);
        Table reader = users.as("families").getTable(staff.name);
        Table stranger = users.as("stranger").getTable(staff.name)) {
      Reader.assertDenied(() -> stranger.delete(new Delete(row)));
      assertThat(reader.get(new Get(row)).isEmpty()).isFalse();
      writer.delete(new Delete(row));
      assertThat(reader.get(new Get(row)).isEmpty()).isTrue();
    }
    tables.awaitDrained(staff.name);

    int all = reader("table", ALL).assertLearnsWhatItsScanShows();
    assertThat(reader("families", ALL).assertLearnsWhatItsScanShows()).isEqualTo(all);
    assertThat(reader("public", "pub", "tag").assertLearnsWhatItsScanShows()).isBetween(1, all - 1);
    assertThat(reader("column", "pub:city").assertLearnsWhatItsScanShows()).isBetween(1, all - 1);
    if (cellGrants) {
      assertThat(reader("cells").assertLearnsWhatItsScanShows()).isBetween(1, all - 1);
      assertThat(reader("stranger").assertLearnsWhatItsScanShows()).isZero();
      // Not only by scanning.
      assertThat(reader("cells").explain(query("pay LIKE 'c%'", "pay_global")).entriesRead())
          .isPositive();
    } else {
      Reader.assertDenied(() -> reader("stranger").explain(query("pay > ''", "pay_global")));
    }
    assertThat(reader("public").rowsScannedFor(Staff.SECRET + 1))
        .isEqualTo(reader("public").rowsScannedFor("a pay that nobody has"));
    assertThat(reader("families").rowsScannedFor("a pay that nobody has"))
        .isLessThan(Staff.ROWS / 2);
    assertThat(reader("table").samples()).isNotEmpty();
    Reader.assertDenied(() -> reader("public").samples());
    Reader.assertDenied(() -> reader("stranger").samples());
  }

  @Test
  void aReaderOfEveryCoveredColumnIsAnsweredFromTheIndexInOneCall(EmbeddedCluster cluster)
      throws Exception {
    try (Table table = cluster.connection().getTable(staff.name)) {
      table.put(
          new Put(Bytes.toBytes("new"))
              .addColumn(Bytes.toBytes("pub"), Bytes.toBytes("city"), Bytes.toBytes("Oslo"))
              .addColumn(Bytes.toBytes("priv"), Bytes.toBytes("pay"), Bytes.toBytes(Staff.SECRET)));
    }
    new Tables(cluster).awaitDrained(staff.name);
    Query query = query("city = 'Oslo'", "city_global").select("pay");
    Explanation cost = reader("families").explain(query);
    assertThat(List.of(cost.entriesRead(), cost.rowsFetched(), cost.calls()))
        .containsExactly(1L, 0L, 1L);
    assertThat(reader("public").explain(query).rowsFetched()).isOne();
  }

  @Test
  void aRevocationHoldsAtOnce() throws Exception {
    users.grant("leaver", READ, staff.name);
    users.grant("leaver", READ, staff.name, "tag");
    Query query = query("pay > ''", "pay_global");
    assertThat(reader("leaver").explain(query).entriesRead()).isPositive();
    users.revokeRead("leaver", staff.name);
    assertThat(reader("leaver").explain(query).entriesRead()).isZero();
  }

  @Test
  void noGrantOpensAnIndexTable(Tables tables) throws Exception {
    TableName index = tables.indexTable(staff.name, "pay_global");
    users.grant("guest", READ, index);
    for (String user : List.of("table", "tenant", "guest")) {
      reader(user).assertShutOutOf(index);
    }
    try (Table ledger = users.as("tenant").getTable(LedgerLayout.TABLE)) {
      Reader.assertDenied(() -> ledger.get(new Get(LedgerLayout.row(staff.name))));
    }
  }

  @Test
  void noFileHoldsAnEncryptedValueInTheClear(EmbeddedCluster cluster, Tables tables)
      throws Exception {
    List<TableName> all = new ArrayList<>(tables.indexTables(staff.name));
    all.addAll(List.of(staff.name, LedgerLayout.TABLE));
    for (TableName table : all) {
      tables.flush(table);
    }
    assertThat(directoriesHolding(Staff.SECRET, all, cluster)).isEmpty();
    // The search does find a value that is not encrypted. The ledger keeps no sample of it.
    assertThat(directoriesHolding(Staff.NO_AGE, all, cluster))
        .extracting(Path::getName)
        .containsOnly("pub");
  }

  private static List<Path> directoriesHolding(
      String text, List<TableName> tables, EmbeddedCluster cluster) {
    Callable<List<Path>> search =
        () -> {
          List<Path> found = new ArrayList<>();
          Path root = CommonFSUtils.getRootDir(cluster.configuration());
          for (TableName table : tables) {
            var files =
                cluster.fileSystem().listFiles(CommonFSUtils.getTableDir(root, table), true);
            while (files.hasNext()) {
              Path file = files.next().getPath();
              try (InputStream in = cluster.fileSystem().open(file)) {
                if (new String(in.readAllBytes(), ISO_8859_1).contains(text)) {
                  found.add(file.getParent());
                }
              }
            }
          }
          return found;
        };
    return Await.await("a search that no compaction disturbs")
        .ignoreExceptionsInstanceOf(FileNotFoundException.class)
        .until(search, found -> true);
  }

  private static Reader reader(String user, String... trusted) throws Exception {
    return new Reader(users, user, staff, trusted);
  }

  private static Query query(String condition, String index) {
    return Query.where(condition).useIndex(index);
  }
}
