package dev.sidekey.security;

import static java.util.stream.Collectors.joining;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Explanation;
import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Row;
import dev.sidekey.client.Rows;
import dev.sidekey.client.admin.Verification;
import dev.sidekey.client.admin.Verifier;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.Coprocessor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.security.visibility.CellVisibility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** VisibilityController alone, so that no grant stands in anyone's way. */
@Tag(Settings.TAG)
@OnEmbeddedCluster(
    settings = {
      Settings.ENFORCED,
      Settings.SUPERUSERS,
      "hbase.coprocessor.master.classes=" + Settings.LABELS,
      "hbase.coprocessor.region.classes=" + Settings.LABELS
    })
class LabelsIT {
  private static final Random RANDOM = new Random(11);
  private static final List<String> EXPRESSIONS = List.of("red", "blue", "red&blue", "!red");

  private static Users users;
  private static Staff staff;

  @BeforeAll
  static void label(EmbeddedCluster cluster) throws Exception {
    users = new Users(cluster);
    users.clear("both", "red", "blue");
    users.clear("blue", "blue");
    staff = new Staff(cluster, null, LabelsIT::labelSome);
  }

  @AfterAll
  static void disconnect() throws IOException {
    users.close();
  }

  private static void labelSome(Mutation write) {
    if (RANDOM.nextInt(3) > 0) {
      write.setCellVisibility(
          new CellVisibility(EXPRESSIONS.get(RANDOM.nextInt(EXPRESSIONS.size()))));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {Coprocessor.PRIORITY_USER, 1001})
  void everyUserLearnsWhatTheirOwnScanShows(int priority, Tables tables) throws Exception {
    staff.configure(priority, false);
    staff.write(users.as("writer"), LabelsIT::labelSome);
    // A delete takes only the cells that have its own labels.
    List<Delete> deletes = new ArrayList<>();
    for (int row = 0; row < Staff.ROWS; row += 3) {
      deletes.add(new Delete(Staff.row(row + RANDOM.nextInt(3))));
    }
    deletes.forEach(LabelsIT::labelSome);
    try (Table table = users.as("writer").getTable(staff.name)) {
      table.delete(deletes);
    }
    tables.awaitDrained(staff.name);

    List<Integer> cells = new ArrayList<>();
    for (String user : List.of("none", "blue", "both")) {
      Reader reader = new Reader(users, user, staff);
      cells.add(reader.assertLearnsWhatItsScanShows());
      assertThat(reader.samples()).isEmpty();
      assertThat(reader.rowsScannedFor(Staff.SECRET + 1))
          .isEqualTo(reader.rowsScannedFor("a pay that nobody has"));

      // The index provides for labels, so even a composite one needs no scan.
      Explanation cost = reader.explain(Query.where("city = 'city1'").useIndex("pair_global"));
      assertThat(cost.rowsFetched()).isPositive().isEqualTo(cost.entriesRead());
    }
    assertThat(cells).isSorted().doesNotHaveDuplicates();
    assertThat(tables.status(staff.name).index("current_local").undecodable().getSamplesList())
        .isNotEmpty();
  }

  @Test
  void aRowWithTooManyEntriesIsNamedOnlyToThoseWhoCanReadIt(EmbeddedCluster cluster, Tables tables)
      throws Exception {
    TableName name = tables.create("wide", "d");
    byte[] items = toBytes(IntStream.range(0, 400).mapToObj(i -> "i" + i).collect(joining(",")));
    try (Table table = cluster.connection().getTable(name)) {
      table.put(
          new Put(toBytes("hidden"))
              .addColumn(toBytes("d"), toBytes("a"), items)
              .addColumn(toBytes("d"), toBytes("b"), items)
              .setCellVisibility(new CellVisibility("red")));
    }
    tables.install(
        name,
        """
        table: %s
        fields:
          a: {column: "d:a", split: ","}
          b: {column: "d:b", split: ","}
        indexes:
          pairs: {key: [a, b]}
        """
            .formatted(name));
    tables.awaitReady(name);
    for (String user : List.of("both", "blue")) {
      int visible = user.equals("both") ? 1 : 0;
      try (IndexedTable table = IndexedTable.open(users.as(user), name);
          Rows rows = table.query(Query.where("a = 'i7'"))) {
        List<Row> found = new ArrayList<>();
        rows.forEach(found::add);
        assertThat(found).hasSize(visible);
        assertThat(rows.explanation().entriesRead()).isEqualTo(visible);
      }
    }
  }

  @Test
  void verifyIsForThoseWhoSeeEveryCell(EmbeddedCluster cluster) throws Exception {
    Reader.assertDenied(() -> new Verifier(users.as("both"), staff.name).repair("pair_global"));
    Verification result = new Verifier(cluster.connection(), staff.name).verify("pair_global");
    assertThat(result.entries()).isPositive();
    assertThat(result.foundDamage()).as("%s", result).isFalse();
  }

  @Test
  void indexTablesAreClosedAndTheirBoundsTellNothing(Tables tables) throws Exception {
    for (var index : tables.indexTables(staff.name)) {
      new Reader(users, "both", staff).assertShutOutOf(index);
      assertThat(tables.regions(index)).hasSize(1);
      assertThat(tables.admin().getDescriptor(index).isSplitEnabled()).isFalse();
    }
  }
}
