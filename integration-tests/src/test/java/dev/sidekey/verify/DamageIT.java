package dev.sidekey.verify;

import static dev.sidekey.format.IndexTableLayout.FAMILY;
import static dev.sidekey.verify.Shop.findings;
import static dev.sidekey.verify.Shop.put;
import static dev.sidekey.verify.Shop.row;
import static dev.sidekey.verify.Shop.tag;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.admin.Verification;
import dev.sidekey.entry.Entries;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.IndexTableLayout;
import dev.sidekey.format.ValueFormat;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Output;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Planted damage is found and mended. The tests share a table, and each leaves it healthy. */
@OnEmbeddedCluster
class DamageIT {
  private static final List<String> COVERING = List.of("covering", "deferred", "local");

  private static Shop shop;

  @BeforeAll
  static void install(EmbeddedCluster cluster, Tables tables) throws IOException {
    shop = new Shop(cluster, tables, 200, 100);
    shop.install("plain", "covering", "deferred", "local", "tags", "labels", "manual");
  }

  @AfterAll
  static void drop() throws IOException {
    shop.close();
  }

  @Test
  void writesThatNoIndexSaw(Cluster cluster, Tables tables) throws IOException {
    shop.table.put(List.of(tag(1, "red"), tag(1, "blue"), tag(150, "red")));
    tables.awaitDrained(shop.name);
    shop.smuggle(
        put(1, "city", "moved"),
        put(2, "amount", "changed"),
        new Delete(row(150)),
        put(500, "city", "moved", "amount", "new"),
        tag(1, "green"));

    assertThat(findings(shop.verifier.verify("plain")))
        .containsExactly("2 MISSING [r00001, r00500]", "2 LEFTOVER [r00001, r00150]");
    assertThat(findings(shop.verifier.verify("tags")))
        .containsExactly("1 MISSING [r00001]", "1 LEFTOVER [r00150]");
    for (String index : COVERING) {
      assertThat(shop.amounts(index, "moved")).as(index).isEmpty();
      assertThat(shop.amounts(index, "c2")).as(index).containsEntry("r00002", "2");
      assertThat(findings(shop.verifier.verify(index)))
          .as(index)
          .containsExactly(
              "2 MISSING [r00001, r00500]", "1 STALE [r00002]", "2 SURPLUS [r00001, r00150]");
    }
    Output found = cluster.sidekey("verify", shop.name.toString());
    assertThat(found.exitCode()).as(found.toString()).isOne();
    assertThat(found.out())
        .contains("covering: DAMAGED in ", "2 missing; sample rows: r00001, r00500")
        .contains("2 leftover (harmless); sample rows: r00001, r00150", "labels: no damage")
        .contains("manual: not compared", "by design");

    assertThat(cluster.sidekey("verify", shop.name.toString(), "--repair").orFail().out())
        .contains("local: repaired in ", "1 stale, 1 mended");

    assertThat(cluster.sidekey("verify", shop.name.toString()).orFail().out())
        .doesNotContain("sample");
    for (String index : COVERING) {
      assertThat(shop.amounts(index, "moved")).isEqualTo(Map.of("r00001", "1", "r00500", "new"));
      assertThat(shop.amounts(index, "c2")).containsEntry("r00002", "changed");
      assertThat(shop.amounts(index, "c3")).doesNotContainKey("r00150");
    }
  }

  @Test
  void editsOfTheIndexTableThatOutrankEveryStamp() throws IOException {
    byte[] stale = shop.key("covering", "c4", 11);
    byte[] ghost = shop.key("covering", "c4", 999);
    try (Table index = shop.indexTable("covering")) {
      byte[] otherRows = index.get(new Get(shop.key("covering", "c4", 18))).value();
      long farFuture = Long.MAX_VALUE - 1;
      index.put(
          new Put(stale, farFuture)
              .addColumn(FAMILY, IndexTableLayout.entryQualifier(stale), otherRows)
              .addColumn(FAMILY, IndexTableLayout.confirmationQualifier(stale), new byte[0]));
      index.put(new Put(ghost).addColumn(FAMILY, IndexTableLayout.entryQualifier(ghost), null));
      index.put(new Put(Bytes.toBytes("junk")).addColumn(FAMILY, Bytes.toBytes("q"), otherRows));
      index.delete(new Delete(shop.key("covering", "c4", 25), 1L << 60));
      index.delete(new Delete(shop.key("covering", "c4", 32)));
    }
    assertThat(shop.amounts("covering", "c4"))
        .containsEntry("r00011", "18")
        .doesNotContainKey("r00025");

    Verification repair = shop.verifier.repair("covering");

    assertThat(findings(repair))
        .containsExactly(
            "2 MISSING [r00025, r00032]",
            "1 STALE [r00011]",
            "1 SURPLUS [r00999]",
            "1 GARBLED [junk]");
    assertThat(repair.isDamaged()).as(repair.toString()).isFalse();
    assertThat(findings(shop.verifier.verify("covering"))).isEmpty();
    shop.table.put(put(11, "amount", "later"));
    assertThat(shop.amounts("covering", "c4"))
        .containsEntry("r00011", "later")
        .containsKeys("r00025", "r00032");
  }

  @Test
  void whatRepairCannotMendARebuildDoes(Cluster cluster, Tables tables) throws IOException {
    int instance = tables.status(shop.name).index("local").instance();
    byte[] entry = AnchorLayout.qualifier(AnchorLayout.ENTRY, instance, shop.key("local", "c5", 5));
    shop.smuggle(
        new Put(AnchorLayout.anchor(new byte[0]))
            .addColumn(AnchorLayout.FAMILY, entry, 1_000_000, ValueFormat.dead()));

    Output repair = cluster.sidekey("verify", shop.name.toString(), "local", "--repair");

    assertThat(repair.exitCode()).as(repair.toString()).isOne();
    assertThat(repair.out())
        .contains("1 missing, 0 mended", "sidekey rebuild " + shop.name + " local");
    cluster.sidekey("rebuild", shop.name.toString(), "local").orFail();
    assertThat(findings(shop.verifier.verify("local"))).isEmpty();
  }

  @Test
  void anEmptiedIndexIsRebuiltByOneCommand(Cluster cluster, Tables tables) throws IOException {
    tables.awaitDrained(shop.name);
    Verification full = shop.verifier.verify("plain");
    assertThat(full.entries()).isEqualTo(full.rows()).isGreaterThan(190);
    try (Table index = shop.indexTable("plain");
        ResultScanner entries = index.getScanner(FAMILY)) {
      List<Delete> deletes = new ArrayList<>();
      entries.forEach(entry -> deletes.add(new Delete(entry.getRow())));
      index.delete(deletes);
    }
    Verification emptied = shop.verifier.verify("plain");
    assertThat(emptied.findings().get(Verification.Kind.MISSING).entries()).isEqualTo(full.rows());
    assertThat(emptied.findings().get(Verification.Kind.MISSING).samples()).hasSize(5);

    cluster.sidekey("rebuild", shop.name.toString(), "plain").orFail();

    assertThat(shop.verifier.verify("plain")).hasToString(full.toString());
  }

  @Test
  void surplusEntriesThatReadersMeetGoByThemselves(Cluster cluster, Tables tables)
      throws IOException {
    shop.table.put(List.of(tag(60, "gone"), tag(160, "gone"), tag(161, "gone")));
    tables.awaitDrained(shop.name);
    shop.smuggle(
        new Delete(row(60)).addFamily(Shop.TAGS), new Delete(row(160)).addFamily(Shop.TAGS));
    Verification before = shop.verifier.verify("tags");
    assertThat(findings(before)).containsExactly("2 LEFTOVER [r00060, r00160]");
    assertThat(before.foundDamage()).isFalse();
    long met = shop.gauge("tags", "surplusEntriesMet").orElseThrow();

    try (IndexedTable indexed = IndexedTable.open(cluster.connection(), shop.name)) {
      assertThat(indexed.count(Query.where("tag = 'gone'"))).isOne();
      Await.until("the clean-up", () -> shop.verifier.verify("tags").findings().isEmpty());
      assertThat(indexed.count(Query.where("tag = 'gone'"))).isOne();
    }
    assertThat(shop.gauge("tags", "surplusEntriesMet")).hasValue(met + 2);
  }

  @Test
  void anAlwaysRecheckEntryIsNoDamage() throws IOException {
    String tooMany =
        IntStream.rangeClosed(0, Entries.MAX_PER_ROW)
            .mapToObj(Integer::toString)
            .collect(Collectors.joining(","));
    shop.table.put(put(70, "labels", tooMany));
    assertThat(shop.verifier.verify("labels")).hasToString("labels: 1 rows, 1 entries");

    shop.table.put(put(70, "labels", "a,b"));

    assertThat(shop.verifier.verify("labels")).hasToString("labels: 1 rows, 3 entries");
  }

  @Test
  void anIndexThatCannotBeComparedIsAnError(Cluster cluster) {
    assertThat(cluster.sidekey("verify", shop.name.toString(), "manual").exitCode()).isOne();
    Output unknown = cluster.sidekey("verify", shop.name.toString(), "nonesuch");
    assertThat(unknown.exitCode()).isEqualTo(2);
    assertThat(unknown.err()).contains("nonesuch");
  }
}
