package dev.sidekey.security;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.Explanation;
import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Row;
import dev.sidekey.client.Rows;
import dev.sidekey.client.region.RegionCalls;
import dev.sidekey.entry.Entries;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Calls;
import dev.sidekey.format.Definitions;
import dev.sidekey.format.IndexTableLayout;
import dev.sidekey.format.ParsedKey;
import dev.sidekey.format.ValueFormat;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.EntriesReply;
import dev.sidekey.format.proto.EntriesRequest;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.LeaseRequest;
import dev.sidekey.format.proto.Request;
import dev.sidekey.format.proto.StatusReply;
import dev.sidekey.format.proto.StatusRequest;
import dev.sidekey.spec.KeyPart;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.util.Bytes;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Compares all that Sidekey tells one user about {@link Staff} with that user's own scan. */
final class Reader {
  private static final String PAY = Staff.SECRET + 1;

  /** A condition, and its meaning on a row's values by qualifier. */
  private record Case(String index, String condition, Predicate<Map<String, String>> holds) {}

  private static final List<Case> CASES =
      List.of(
          new Case("city", "city = 'city1'", row -> is(row, "city", "city1")),
          new Case("pay", "pay = '" + PAY + "'", row -> is(row, "pay", PAY)),
          new Case("pay", "pay LIKE 'c%'", row -> row.containsKey("pay")),
          new Case("pair", "city = 'city1'", row -> is(row, "city", "city1")),
          new Case(
              "pair",
              "city IN ('city0', 'city2') AND pay = '" + PAY + "'",
              row -> row.containsKey("city") && !is(row, "city", "city1") && is(row, "pay", PAY)),
          new Case(
              "pair",
              "city = 'city2' AND pay IS NULL",
              row -> is(row, "city", "city2") && !row.containsKey("pay")),
          new Case(
              "current",
              "age >= 25 AND \"left\" IS NULL",
              row -> row.getOrDefault("age", "").matches("2[5-9]") && !row.containsKey("left")),
          new Case("grade", "grade = 'g1'", row -> is(row, "grade", "g1")),
          new Case("tag", "tag = 't1'", row -> row.containsKey("t1")),
          new Case("digit", "digit = '7'", row -> row.get("").endsWith("7")));

  private final String user;
  private final Connection connection;
  private final TableName name;
  private final List<String> trusted;

  /**
   * @param trusted the columns, or whole families, of which the user can read every cell
   */
  Reader(Users users, String user, Staff staff, String... trusted) throws Exception {
    this.trusted = List.of(trusted);
    this.user = user;
    connection = users.as(user);
    name = staff.name;
  }

  /** Returns how many cells the user can read. */
  int assertLearnsWhatItsScanShows() throws IOException {
    List<Result> own = scan(new Scan());
    assertRepliesFollowFrom(own);
    try (IndexedTable table = IndexedTable.open(connection, name)) {
      for (String scope : Staff.SCOPES) {
        assertQueries(table, scope, own.stream().map(Reader::values).toList());
      }
    }
    for (Scan filtered : List.of(filtered("priv", "pay", PAY), filtered("hist", "grade", "g1"))) {
      Scan plain = new Scan(filtered).setAttribute(Calls.PLAIN_SCAN_ATTRIBUTE, new byte[1]);
      assertThat(scan(filtered).stream().map(Reader::values))
          .as("%s scans with %s", user, filtered.getFilter())
          .containsExactlyElementsOf(scan(plain).stream().map(Reader::values).toList());
    }
    return own.stream().mapToInt(Result::size).sum();
  }

  /** What a query cost. */
  Explanation explain(Query query) throws IOException {
    try (IndexedTable table = IndexedTable.open(connection, name);
        Rows rows = table.query(query)) {
      rows.forEach(Row::key);
      return rows.explanation();
    }
  }

  /** How many rows the servers say they went through to find those with one pay. */
  long rowsScannedFor(String pay) throws IOException {
    try (Table table = connection.getTable(name);
        ResultScanner scanner =
            table.getScanner(filtered("priv", "pay", pay).setScanMetricsEnabled(true))) {
      scanner.forEach(Result::getRow);
      return scanner.getScanMetrics().countOfRowsScanned.get();
    }
  }

  /** The undecodable values that status shows. */
  List<String> samples() throws IOException {
    Request status = Request.newBuilder().setStatus(StatusRequest.getDefaultInstance()).build();
    return new RegionCalls(connection, name)
        .callAll(status).stream()
            .flatMap(reply -> reply.getStatus().getInstancesList().stream())
            .map(StatusReply.InstanceStatus::getUndecodable)
            .flatMap(undecodable -> undecodable.getSamplesList().stream())
            .toList();
  }

  void assertShutOutOf(TableName index) throws IOException {
    byte[] row = {1};
    try (Table table = connection.getTable(index)) {
      assertDenied(() -> table.getScanner(new Scan()).next());
      assertDenied(() -> table.get(new Get(row)));
      assertDenied(() -> table.exists(new Get(row)));
      assertDenied(() -> table.put(new Put(row).addColumn(IndexTableLayout.FAMILY, row, row)));
      assertDenied(() -> table.delete(new Delete(row)));
      // A check that fails writes nothing, and would tell that the entry is not there.
      assertDenied(
          () ->
              table.checkAndMutate(
                  CheckAndMutate.newBuilder(row)
                      .ifEquals(IndexTableLayout.FAMILY, row, row)
                      .build(new Delete(row))));
    }
  }

  static void assertDenied(ThrowingCallable call) {
    assertThatThrownBy(call).hasStackTraceContaining(AccessDeniedException.class.getSimpleName());
  }

  private void assertQueries(IndexedTable table, String scope, List<Map<String, String>> own)
      throws IOException {
    for (Case each : CASES) {
      Query query = Query.where(each.condition).useIndex(each.index + "_" + scope);
      List<Map<String, String>> expected = own.stream().filter(each.holds).toList();
      String what = user + " asks " + each.index + "_" + scope + " for " + each.condition;
      assertThat(all(table, query)).as(what).containsExactlyInAnyOrderElementsOf(expected);
      assertThat(countOrZero(table, query)).as(what).isEqualTo(expected.size());
    }

    List<String> expected =
        own.stream()
            .filter(row -> row.containsKey("city"))
            .sorted(Comparator.comparing(row -> row.get("city")))
            .map(row -> row.get("") + row.get("city") + row.get("pay"))
            .toList();
    List<String> paged = new ArrayList<>();
    Query covered =
        Query.where("city >= ''").useIndex("city_" + scope).select("city", "pay").orderBy("city");
    String token = null;
    do {
      try (Rows page = table.query(covered.limit(40).after(token))) {
        for (Row row : page) {
          paged.add(Bytes.toString(row.key()) + row.getString("city") + row.getString("pay"));
        }
        token = page.pageToken();
      }
    } while (token != null);
    assertThat(paged).as("%s pages through city_%s", user, scope).isEqualTo(expected);
  }

  /** A count reads only the condition's columns, and HBase may refuse a read of just those. */
  private static long countOrZero(IndexedTable table, Query query) throws IOException {
    try {
      return table.count(query);
    } catch (AccessDeniedException e) {
      return 0;
    }
  }

  /** The library hides stray entries, so this looks at what the regions send it. */
  private void assertRepliesFollowFrom(List<Result> own) throws IOException {
    Map<byte[], Cell[]> rows = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    own.forEach(row -> rows.put(row.getRow(), row.rawCells()));
    RegionCalls calls = new RegionCalls(connection, name);
    Request lease = Request.newBuilder().setLease(LeaseRequest.getDefaultInstance()).build();
    Catalog catalog = calls.call(new byte[0], lease).getLease().getCatalog();
    Definitions definitions = Definitions.NONE.update(catalog);
    for (Instance instance : catalog.getInstancesList()) {
      Entries entries = new Entries(definitions.index(instance));
      for (ByteRange region : calls.regions(ByteRange.ALL)) {
        EntriesReply page = calls.call(region.start(), firstPage(instance, region)).getEntries();
        for (EntriesReply.Entry entry : page.getEntriesList()) {
          byte[] key = entry.getKey().toByteArray();
          ParsedKey parsed = entries.keys().parse(key);
          String what = user + " is sent " + Bytes.toStringBinary(key) + " of " + entries.index();
          Cell[] cells = rows.get(parsed.row());
          if (!isTrusted(entries)) {
            assertThat(entries.ofVisible(parsed.row(), cells).get(key)).as(what).isNotNull();
          }
          if (!trusted.contains("priv")) {
            assertThat(ValueFormat.covers(entry.getValue().toByteArray())).as(what).isFalse();
          }
        }
        if (page.hasResume() && !isTrusted(entries)) {
          byte[] last = page.getEntries(page.getEntriesCount() - 1).getKey().toByteArray();
          assertThat(page.getResume().toByteArray()).isEqualTo(ByteRange.after(last));
        }
      }
    }
  }

  /** Whoever can read every cell of a column may also be shown its older values. */
  private boolean isTrusted(Entries entries) {
    return entries.followsExistence()
        ? trusted.size() == Staff.FAMILIES.length
        : entries.index().key().stream()
            .map(KeyPart::field)
            .map(
                field ->
                    List.of(
                        Bytes.toString(field.family()),
                        Bytes.toString(field.family()) + ":" + field.name()))
            .allMatch(names -> names.stream().anyMatch(trusted::contains));
  }

  private static Request firstPage(Instance instance, ByteRange rows) {
    return Request.newBuilder()
        .setEntries(
            EntriesRequest.newBuilder()
                .setInstance(instance.getId())
                .addRanges(EntriesRequest.KeyRange.getDefaultInstance())
                .setRowStart(Wire.of(rows.start()))
                .setRowEnd(Wire.of(rows.end()))
                .setLimit(20)
                .build())
        .build();
  }

  private List<Result> scan(Scan scan) throws IOException {
    List<Result> rows = new ArrayList<>();
    try (Table table = connection.getTable(name);
        ResultScanner scanner = table.getScanner(scan)) {
      scanner.forEach(rows::add);
    }
    return rows;
  }

  private static Scan filtered(String family, String qualifier, String value) {
    var filter =
        new SingleColumnValueFilter(
            toBytes(family), toBytes(qualifier), CompareOperator.EQUAL, toBytes(value));
    filter.setFilterIfMissing(true);
    return new Scan().setFilter(filter);
  }

  private static List<Map<String, String>> all(IndexedTable table, Query query) throws IOException {
    List<Map<String, String>> found = new ArrayList<>();
    try (Rows rows = table.query(query)) {
      rows.forEach(row -> found.add(values(row.result())));
    }
    return found;
  }

  /** By qualifier, with the row key under the empty one. */
  private static Map<String, String> values(Result row) {
    Map<String, String> values = new TreeMap<>(Map.of("", Bytes.toString(row.getRow())));
    for (Cell cell : row.rawCells()) {
      values.put(
          Bytes.toString(CellUtil.cloneQualifier(cell)), Bytes.toString(CellUtil.cloneValue(cell)));
    }
    return values;
  }

  private static boolean is(Map<String, String> row, String qualifier, String value) {
    return value.equals(row.get(qualifier));
  }
}
