package dev.sidekey.fuzz;

import static dev.sidekey.fuzz.Mangler.ROUNDS;
import static dev.sidekey.fuzz.Parcels.CITY;
import static dev.sidekey.fuzz.Parcels.DATA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.Query;
import dev.sidekey.client.QueryException;
import dev.sidekey.client.Rows;
import dev.sidekey.format.Calls;
import dev.sidekey.format.IndexTableLayout;
import dev.sidekey.format.proto.Reply;
import dev.sidekey.format.proto.VerifyReply;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.OperationWithAttributes;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.BinaryPrefixComparator;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FilterList.Operator;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Whatever a client sends, it is answered or refused at little cost, and the table goes on. */
@OnEmbeddedCluster
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BadInputIT {
  /** All that Sidekey looks at. The last two are HBase's, for cell grants and labels. */
  private static final List<String> ATTRIBUTES =
      List.of(Calls.REQUEST_ATTRIBUTE, Calls.PLAIN_SCAN_ATTRIBUTE, "acl", "VISIBILITY");

  private final EmbeddedCluster cluster;
  private final Tables tables;
  private final Parcels parcels;

  BadInputIT(EmbeddedCluster cluster, Tables tables) throws IOException {
    this.cluster = cluster;
    this.tables = tables;
    parcels = new Parcels(cluster, tables);
  }

  @AfterEach
  void noHarmIsDone() throws IOException {
    parcels.assertUnharmed();
  }

  @AfterAll
  void drop() throws IOException {
    parcels.close();
  }

  @Test
  void requests() throws IOException {
    BadRequests requests = new BadRequests(new Mangler(), parcels.indexes);
    HRegion region = parcels.firstRegion();
    try (Budget budget = new Budget("requests", BadInputIT::namesTheRequest)) {
      for (int round = 0; round < ROUNDS / 2; round++) {
        byte[] request = requests.next();
        Get get = ask(request);
        // Some go over the network, where a refusal must arrive as itself and not be retried.
        boolean remote = round % 10 == 0;
        budget.offer(
            Mangler.describe(round, request),
            () ->
                Await.await("a reply")
                    .pollInterval(Duration.ofMillis(2))
                    .until(
                        () ->
                            isFinal(
                                Calls.reply(
                                    (remote ? parcels.table.get(get) : region.get(get))
                                        .rawCells()))));
      }
      BadRequests.oversized()
          .forEach((what, request) -> budget.expectRefusal(what, () -> region.get(ask(request))));
    }
  }

  private static Get ask(byte[] request) {
    return new Get(Parcels.row(0)).setAttribute(Calls.REQUEST_ATTRIBUTE, request);
  }

  /** A step of verification runs in the background, and is asked for until it has ended. */
  private static boolean isFinal(Reply reply) {
    assertThat(reply.getVerify().getError()).doesNotContain("NullPointer", "OutOfBounds");
    return !reply.hasVerify() || reply.getVerify().getOutcome() != VerifyReply.Outcome.PENDING;
  }

  private static boolean namesTheRequest(Throwable refusal) {
    return refusal instanceof DoNotRetryIOException
        && (refusal.getMessage().contains("Bad Sidekey request: ")
            || refusal.getMessage().contains("request has Sidekey format"));
  }

  @Test
  void attributesThatAreNoRequestsChangeNothing() throws IOException {
    Mangler mangler = new Mangler();
    try (Table index = cluster.connection().getTable(tables.indexTable(parcels.name, "covering"));
        Budget budget = new Budget("other attributes", refusal -> false)) {
      for (int round = 0; round < ROUNDS / 100; round++) {
        byte[] row = Parcels.row(mangler.below(Parcels.ROWS));
        Put put = new Put(row).addColumn(DATA, CITY, parcels.table.get(new Get(row)).value());
        put.addColumn(Bytes.toBytes("tag"), CITY, mangler.noise());
        Scan scan = new Scan().setFilter(city(CompareOperator.GREATER, Bytes.toBytes("c")));
        Get absent = new Get(Bytes.toBytes("absent"));
        for (OperationWithAttributes operation : List.of(put, scan, absent)) {
          operation.setAttribute(mangler.pick(ATTRIBUTES), mangler.noise());
        }
        budget.offer(
            "round " + round,
            () -> {
              parcels.table.put(put);
              assertThat(count(parcels.table, scan)).isEqualTo(Parcels.ROWS);
              assertThat(count(index, new Scan(scan).setFilter(null).setLimit(5))).isEqualTo(5);
              assertThat(index.get(absent).isEmpty()).isTrue();
            });
      }
    }
  }

  @Test
  void aForgedShipmentIsRefusedAndStoresNothing() throws IOException {
    TableName name = tables.indexTable(parcels.name, "covering");
    Random random = new Random(1);
    try (Table index = cluster.connection().getTable(name)) {
      for (int i = 0; i < 200; i++) {
        ByteBuffer forged = ByteBuffer.allocate(64).putInt(1).put((byte) 1);
        // Small numbers pass as lengths, and the others as huge or negative ones.
        while (forged.remaining() >= Integer.BYTES) {
          forged.putInt(random.nextInt(8) == 0 ? random.nextInt() : random.nextInt(6));
        }
        Append call =
            new Append(Parcels.row(0))
                .addColumn(IndexTableLayout.FAMILY, new byte[1], new byte[1])
                .setAttribute("sidekey.shipment", forged.array());
        assertThatThrownBy(() -> index.append(call))
            .isInstanceOf(DoNotRetryIOException.class)
            .hasMessageContaining("malformed");
      }
      assertThat(index.exists(new Get(Parcels.row(0)))).isFalse();
    }
  }

  private static int count(Table table, Scan scan) throws IOException {
    try (ResultScanner scanner = table.getScanner(scan)) {
      return scanner.next(2 * Parcels.ROWS).length;
    }
  }

  @Test
  void filters() throws IOException {
    Mangler mangler = new Mangler();
    HRegion region = parcels.firstRegion();
    try (Budget budget = new Budget("filters", refusal -> false)) {
      for (int round = 0; round < ROUNDS / 10; round++) {
        Scan scan = new Scan().setFilter(filter(mangler, 3)).setReversed(mangler.oneIn(4));
        // The copy has a filter of its own, since a filter keeps state.
        Scan copy = ProtobufUtil.toScan(ProtobufUtil.toScan(scan));
        List<String> plain = rows(region, region.getScanner(copy));
        budget.offer(
            "round " + round, () -> assertThat(rows(region, open(region, scan))).isEqualTo(plain));
      }
      // Only opening these is Sidekey's work. It takes HBase long to put rows through them.
      for (int depth : List.of(1, 15, 300)) {
        for (int width : List.of(1_300, 19_000, 200_000)) {
          Filter filter = nested(depth, width);
          budget.offer(
              depth + " lists around " + width + " values",
              () -> open(region, new Scan().setFilter(filter)).close());
        }
      }
    }
  }

  private static Filter filter(Mangler mangler, int depth) {
    if (depth > 0 && !mangler.oneIn(3)) {
      return new FilterList(
          mangler.pick(List.of(Operator.values())),
          IntStream.range(0, mangler.below(4)).mapToObj(i -> filter(mangler, depth - 1)).toList());
    }
    byte[] city = Bytes.toBytes("c" + mangler.below(Parcels.CITIES));
    byte[] value =
        mangler.oneIn(3) ? mangler.noise() : mangler.oneIn(2) ? city : mangler.mangle(city);
    SingleColumnValueFilter filter =
        new SingleColumnValueFilter(
            mangler.oneIn(10) ? mangler.noise() : DATA,
            mangler.oneIn(10) ? mangler.noise() : CITY,
            mangler.pick(List.copyOf(EnumSet.complementOf(EnumSet.of(CompareOperator.NO_OP)))),
            mangler.oneIn(3) ? new BinaryPrefixComparator(value) : new BinaryComparator(value));
    filter.setFilterIfMissing(true);
    return filter;
  }

  private static Filter nested(int depth, int width) {
    Filter filter =
        new FilterList(
            Operator.MUST_PASS_ONE,
            IntStream.range(0, width)
                .mapToObj(i -> city(CompareOperator.EQUAL, Bytes.toBytes(i)))
                .toList());
    for (int i = 1; i < depth; i++) {
      filter = new FilterList(Operator.MUST_PASS_ONE, filter);
    }
    return filter;
  }

  private static Filter city(CompareOperator operator, byte[] value) {
    SingleColumnValueFilter filter = new SingleColumnValueFilter(DATA, CITY, operator, value);
    filter.setFilterIfMissing(true);
    return filter;
  }

  /** As a handler opens it. */
  private static RegionScanner open(HRegion region, Scan given) throws IOException {
    Scan scan = new Scan(given).addFamily(DATA);
    region.getCoprocessorHost().preScannerOpen(scan);
    return region.getCoprocessorHost().postScannerOpen(scan, region.getScanner(scan));
  }

  private static List<String> rows(HRegion region, RegionScanner scanner) throws IOException {
    List<Cell> cells = new ArrayList<>();
    List<String> rows = new ArrayList<>();
    try (scanner) {
      for (boolean more = true; more; cells.clear()) {
        more = scanner.next(cells);
        cells.stream().limit(1).forEach(cell -> rows.add(Bytes.toString(CellUtil.cloneRow(cell))));
      }
    }
    region.getCoprocessorHost().postScannerClose(scanner);
    return rows;
  }

  @Test
  void pageTokens() throws IOException {
    Mangler mangler = new Mangler();
    Query cities = Query.where("city >= 'c1'");
    List<Query> queries =
        List.of(
            cities.useIndex("covering"),
            cities.useIndex("covering").orderBy("city, weight desc"),
            cities.useIndex("local").orderBy("city"),
            cities.orderBy("weight"),
            Query.where("city = 'c1'").useIndex("local"),
            Query.where("city = 'c1' AND tag['to'] = 'c1'"),
            Query.where("city = 'c1' OR tag['to'] = 'c2'").orderBy("ROW_KEY"),
            Query.where("tag IN ('to', 'from')").useIndex("tags").allowLag(),
            Query.where("weight > 3").allowScan());
    try (Budget budget =
        new Budget(
            "page tokens",
            e -> e instanceof QueryException && e.getMessage().contains("page token"))) {
      for (int at = 0; at < queries.size(); at++) {
        Query query = queries.get(at).limit(3).timeout(Await.PATIENCE);
        List<String> matching = parcels.keys(queries.get(at));
        BadTokens tokens = new BadTokens(mangler, firstToken(query));
        List<String> forged = new ArrayList<>();
        IntStream.range(0, ROUNDS / 60).forEach(round -> forged.add(tokens.next()));
        if (at == 0) {
          List.of(10_000, 100_000, 440_000, 500_000).forEach(n -> forged.add(tokens.withGroups(n)));
        }
        for (String token : forged) {
          // A forged position may be a fair one. It still must not bring rows that do not match.
          budget.offer(
              "query %d after %d characters, %.200s".formatted(at, token.length(), token),
              () -> assertThat(parcels.keys(query.after(token))).isSubsetOf(matching));
        }
      }
    }
  }

  private String firstToken(Query query) throws IOException {
    try (Rows rows = parcels.indexed.query(query)) {
      rows.forEach(row -> {});
      return rows.pageToken();
    }
  }
}
