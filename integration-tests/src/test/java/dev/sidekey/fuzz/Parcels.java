package dev.sidekey.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Rows;
import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.client.admin.TableStatus;
import dev.sidekey.client.admin.Verification;
import dev.sidekey.client.admin.Verifier;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;

/** A table of two regions with every kind of index, and the check that it came to no harm. */
final class Parcels implements AutoCloseable {
  static final byte[] DATA = Bytes.toBytes("d");
  static final byte[] CITY = Bytes.toBytes("city");
  static final int ROWS = 60;
  static final int CITIES = 5;

  private static final String SPEC =
      """
      table: %s
      fields:
        city: {column: d:city, type: bytes}
        weight: {column: d:weight, type: int, stored: binary}
        tag: {family: tag, values: true}
      indexes:
        covering: {key: [city, weight desc], include: [weight], buckets: 2}
        local: {key: [city], include: [weight], scope: local}
        tags: {key: [tag], writes: deferred}
        local_tags: {key: [tag], scope: local}
      """;

  final TableName name;
  final Table table;
  final IndexedTable indexed;
  final List<IndexStatus> indexes;
  private final EmbeddedCluster cluster;
  private final Tables tables;
  private int shift;

  Parcels(EmbeddedCluster cluster, Tables tables) throws IOException {
    this.cluster = cluster;
    this.tables = tables;
    name = tables.create("Parcels", List.of("d", "tag"), "r40");
    tables.install(name, SPEC.formatted(name));
    indexes = tables.awaitReady(name).indexes();
    table = cluster.connection().getTable(name);
    indexed = IndexedTable.open(cluster.connection(), name);
    rewrite();
  }

  static byte[] row(int number) {
    return Bytes.toBytes("r%02d".formatted(number));
  }

  /** A test that calls it on its own thread can tell exactly what the server's work costs. */
  HRegion firstRegion() {
    return cluster.utility().getMiniHBaseCluster().getRegions(name).stream()
        .filter(region -> region.getRegionInfo().isFirst())
        .findFirst()
        .orElseThrow();
  }

  List<String> keys(Query query) throws IOException {
    List<String> keys = new ArrayList<>();
    try (Rows rows = indexed.query(query)) {
      rows.forEach(row -> keys.add(Bytes.toString(row.key())));
    }
    return keys;
  }

  /** Every index is whole and still follows writes, and no server has had trouble. */
  void assertUnharmed() throws IOException {
    assertAnswers();
    rewrite();
    assertAnswers();
    TableStatus status = tables.awaitDrained(name);
    assertThat(status.lastError()).isNull();
    for (IndexStatus before : indexes) {
      assertThat(status.index(before.name()).instance()).isEqualTo(before.instance());
      assertThat(status.index(before.name()).lastError()).as(before.name()).isNull();
      Verification result = new Verifier(cluster.connection(), name).verify(before.name());
      assertThat(result.foundDamage()).as("%s", result).isFalse();
      assertThat(result.wantedEntries()).as("%s", result).isGreaterThanOrEqualTo(ROWS);
    }
  }

  private void assertAnswers() throws IOException {
    for (int city = 0; city < CITIES; city++) {
      int wanted = city;
      List<String> rows =
          IntStream.range(0, ROWS)
              .filter(i -> (i + shift) % CITIES == wanted)
              .mapToObj(i -> Bytes.toString(row(i)))
              .toList();
      for (IndexStatus index : indexes) {
        String condition = index.name().endsWith("tags") ? "tag['to'] = ?" : "city = ?";
        assertThat(keys(Query.where(condition, "c" + city).useIndex(index.name())))
            .as(index.name())
            .containsExactlyInAnyOrderElementsOf(rows);
      }
    }
  }

  /** Moves every parcel on to the next city. */
  private void rewrite() throws IOException {
    shift++;
    List<Put> puts = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      byte[] city = Bytes.toBytes("c" + (i + shift) % CITIES);
      puts.add(
          new Put(row(i))
              .addColumn(DATA, CITY, city)
              .addColumn(DATA, Bytes.toBytes("weight"), Bytes.toBytes(i))
              .addColumn(Bytes.toBytes("tag"), Bytes.toBytes("to"), city));
    }
    table.put(puts);
  }

  @Override
  public void close() throws IOException {
    indexed.close();
    table.close();
    tables.drop(name);
  }
}
