package dev.sidekey.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Explanation;
import dev.sidekey.client.Query;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.Coprocessor;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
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
  void indexTablesAreClosedAndTheirBoundsTellNothing(Tables tables) throws Exception {
    for (var index : tables.indexTables(staff.name)) {
      new Reader(users, "both", staff).assertShutOutOf(index);
      assertThat(tables.regions(index)).hasSize(1);
      assertThat(tables.admin().getDescriptor(index).isSplitEnabled()).isFalse();
    }
  }
}
