package dev.sidekey.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.condition.ConditionException;
import dev.sidekey.entry.Entries;
import dev.sidekey.format.proto.Instance;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.util.Bytes;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What queries cost, what they return, and how they are refused. */
class IndexedTableTest {
  private static final String SPEC =
      """
      table: t
      fields:
        id: d:id
        city: d:city
        age: {column: d:age, type: int, stored: text}
        note: d:note
        state: d:state
        late: d:late
        old: d:old
        labels: {column: d:labels, split: ","}
        tag: {family: tag, values: true}
        shard: {row_key: {offset: 0, length: 1}}
      indexes:
        by_id: {key: [id]}
        by_city: {key: [city], include: [age]}
        by_age: {key: [age]}
        by_state: {key: [state], scope: local}
        by_late: {key: [late], writes: deferred}
        by_old: {key: [old], writes: manual}
        by_label: {key: [labels]}
        by_tag: {key: [tag]}
      """;

  private final FakeTable table;
  private final IndexedTable indexed;

  IndexedTableTest() throws Exception {
    table = new FakeTable(SPEC, 1);
    indexed = table.open();
  }

  @AfterEach
  void close() {
    indexed.close();
  }

  private void fill(int rows) throws IOException {
    Random random = new Random(1);
    for (int i = 0; i < rows; i++) {
      put(
          String.format("r%06d", i),
          Map.of(
              "d:id",
              "i" + i,
              "d:city",
              "c" + random.nextInt(10),
              "d:age",
              "" + random.nextInt(20),
              "d:state",
              "s" + i % 20));
    }
    for (int i = 1; i < 20; i++) {
      table.split(Bytes.toBytes(String.format("r%06d", i * rows / 20)));
    }
    table.learnRegions();
    indexed.spec();
    table.log.clear();
  }

  private void put(String row, Map<String, String> cells) {
    table.put(Bytes.toBytes(row), cells);
  }

  private static List<Row> all(Rows rows) {
    List<Row> all = new ArrayList<>();
    rows.forEach(all::add);
    return all;
  }

  private List<String> keys(Query query) throws IOException {
    return all(indexed.query(query)).stream().map(Row::toString).toList();
  }

  private List<String> callsOf(Query query) throws IOException {
    table.log.clear();
    assertThat(keys(query)).isNotEmpty();
    return List.copyOf(table.log);
  }

  @Test
  void makesTheFewestCalls() throws IOException {
    fill(2_000);
    assertThat(callsOf(Query.where("id = ?", "i7"))).containsExactly("scan", "get");
    assertThat(callsOf(Query.where("city BETWEEN 'c1' AND 'c5'").select("age")))
        .containsExactly("scan");
    assertThat(callsOf(Query.where("state = 's3'"))).containsExactly("entries", "get");
    assertThat(callsOf(Query.where("age > 3").orderBy("age").limit(50)))
        .containsExactly("scan", "get");
    assertThat(callsOf(Query.where("ROW_KEY = 'r000005' AND age > -1"))).containsExactly("scan");
  }

  @Test
  void neverWidensAListOnTheFirstPart() throws IOException {
    fill(2_000);
    List<String> ids = IntStream.range(0, 10_000).mapToObj(i -> "i" + i + "x").toList();
    String others =
        IntStream.range(0, 30)
            .mapToObj(i -> " OR city = 'x" + i + "'")
            .collect(Collectors.joining());
    for (String rest : List.of("", others)) {
      Rows rows = indexed.query(Query.where("id IN (?) OR id IN ('i7')" + rest, ids));
      assertThat(all(rows)).hasSize(1);
      assertThat(rows.explanation().rowsFetched()).isEqualTo(1);
    }
  }

  @Test
  void sharesTheBytesOfARoundAmongRegions() throws IOException {
    fill(2_000);
    assertThat(keys(Query.where("state = 's3'"))).hasSize(100);
    assertThat(table.bytesAsked).hasSize(20).containsOnly((8 << 20) / 20);
  }

  @Test
  void intersectsQualifiersAndChecksTheirValuesOnTheRow() throws Exception {
    FakeTable tags =
        new FakeTable("{table: t, fields: {tag: {family: tag}}, indexes: {i: {key: [tag]}}}", 1);
    tags.put(Bytes.toBytes("a"), Map.of("tag:vip", "", "tag:runner", "", "tag:city", "hz"));
    tags.put(Bytes.toBytes("b"), Map.of("tag:runner", "", "tag:city", "hz"));
    tags.put(Bytes.toBytes("c"), Map.of("tag:city", "lyon"));
    try (IndexedTable open = tags.open()) {
      Rows both = open.query(Query.where("tag = 'vip' AND tag = 'runner'").select("tag['city']"));
      assertThat(all(both)).map(row -> row + " " + row.get("tag['city']")).containsExactly("a hz");
      assertThat(both.explanation().plan()).contains("intersection");
      Query valued = Query.where("tag['city'] = 'hz' AND NOT (tag = 'vip')").select("tag['city']");
      assertThat(all(open.query(valued))).map(Row::toString).containsExactly("b");
    }
  }

  @Test
  void pagesAnInvertedKeyBySeekingAndStillFindsShortKeys() throws Exception {
    FakeTable orders =
        new FakeTable(
            """
            table: t
            fields:
              id: d:id
              user: {row_key: {offset: 0, length: 1}}
              placed: {row_key: {offset: 1, length: 8}, type: long, stored: binary, transform: invert}
            indexes:
              by_id: {key: [id]}
            """,
            1);
    List<byte[]> expected = new ArrayList<>();
    for (long placed = 500; placed > 0; placed--) {
      expected.add(Bytes.add(Bytes.toBytes("u"), Bytes.toBytes(Long.MAX_VALUE - placed)));
    }
    for (int i = 0; i < 15; i++) {
      expected.add(new byte[] {'u', (byte) (i * 16)});
    }
    expected.forEach(key -> orders.put(key, Map.of("d:id", "x")));
    Query query = Query.where("user = 'u'").orderBy("placed desc").limit(10);
    List<byte[]> found = new ArrayList<>();
    try (IndexedTable open = orders.open()) {
      for (Query page = query; page != null; ) {
        Rows rows = open.query(page);
        rows.forEach(row -> found.add(row.key()));
        String token = rows.pageToken();
        if (found.size() < 490) {
          assertThat(rows.explanation().rowsFetched()).isLessThan(100);
        }
        page = token == null ? null : query.after(token);
      }
    }
    assertThat(found).containsExactlyElementsOf(expected);
  }

  @Test
  void intersectsBySkipping() throws IOException {
    fill(20_000);
    for (String where : List.of("city = 'c3' AND age = 7", "city = 'c3' AND state = 's5'")) {
      Rows rows = indexed.query(Query.where(where).orderBy("ROW_KEY").limit(10));
      assertThat(all(rows)).hasSize(10);
      assertThat(rows.explanation().plan()).contains("intersection", "no sort");
      assertThat(rows.explanation().entriesRead()).isLessThan(2_000);
      assertThat(rows.explanation().rowsFetched()).isEqualTo(10);
    }
  }

  @Test
  void readsOnlyTheTagsThatItNeeds() throws IOException {
    Map<String, String> tags = new HashMap<>();
    IntStream.range(0, 10_000).forEach(i -> tags.put("tag:t" + i, "v" + i));
    put("r", tags);
    Row row = indexed.query(Query.where("tag = 't5'").select("tag['t6']")).next();
    assertThat(row.get("tag['t6']")).isEqualTo("v6");
    assertThat(row.result().size()).isEqualTo(1);
    assertThat(table.cellsReturned).isEqualTo(2);

    Rows range = indexed.query(Query.where("tag LIKE 't%'"));
    assertThat(all(range)).hasSize(1);
    assertThat(range.explanation().rowsFetched()).isEqualTo(1);
  }

  @Test
  void findsARowThatIsPastTheLimitOfEntriesOnce() throws IOException {
    put("a", Map.of("d:labels", "l1,l2"));
    put("z", Map.of("d:labels", "l3"));
    put(
        "m",
        Map.of(
            "d:labels",
            IntStream.rangeClosed(0, Entries.MAX_PER_ROW)
                .mapToObj(i -> "l" + i)
                .collect(Collectors.joining(","))));
    Query query = Query.where("labels LIKE 'l%'");
    assertThat(keys(query)).containsExactlyInAnyOrder("a", "m", "z");

    // A row that grew one cell at a time has ordinary entries instead.
    table.clear("by_label");
    table.plant("by_label", Bytes.toBytes("m"), Bytes.toBytes("l5"));
    table.plant("by_label", Bytes.toBytes("m"), Bytes.toBytes("l6"));
    try (IndexedTable later = table.open()) {
      assertThat(later.count(query)).isEqualTo(1);
    }
  }

  @Test
  void givesTypedValues() throws IOException {
    put("r", Map.of("d:id", "i", "d:age", "7", "d:labels", "b,a", "tag:x", "1", "tag:y", "2"));
    Rows rows = indexed.query(Query.where("id = 'i'"));
    assertThat(rows.columns()).startsWith("ROW_KEY", "id", "city");
    Row row = rows.next();
    assertThat(row.getInt("age")).isEqualTo(7);
    assertThat(row.getLong("age")).isEqualTo(7L);
    assertThat(row.getString("city")).isNull();
    assertThat(row.get("labels")).isEqualTo(List.of("b", "a"));
    assertThat(row.get("tag")).isEqualTo(Map.of("x", "1", "y", "2"));
    assertThat(row.getList("tag", String.class)).containsExactly("x", "y");
    assertThat(row.getBytes("ROW_KEY")).isEqualTo(Bytes.toBytes("r"));
    assertThatThrownBy(() -> row.getString("age"))
        .hasMessageContaining("holds Integer, not String");

    Row narrow = indexed.query(Query.where("id = 'i'").select("age")).next();
    assertThat(narrow.get("shard")).isEqualTo("r");
    assertThatThrownBy(() -> narrow.get("id")).hasMessageContaining("was not selected");
  }

  @Test
  void refusesWithTheReason() {
    refused(Query.where("note = 'x' AND shard IS NULL"), "key: [note]");
    refused(Query.where("id = 'x' OR note > 'x'"), "key: [note]");
    refused(Query.where("id IS NULL"), "none can");
    refused(Query.where("old = 'x'"), "allow lag");
    refused(Query.where("id = 'x'").useIndex("by_cty"), "by_city");
    refused(Query.where("id = 'x'").useIndex("by_city"), "cannot serve");
    refused(Query.where("id = 'x'").orderBy("labels"), "many values");
    refused(Query.where("id = 'x'").orderBy("agee desc"), "\"age\"");
    refused(Query.where("id = 'x'").orderBy("age,"), "empty term");
    refused(Query.where("id = 'x'").select("agee"), "\"age\"");
    assertThatThrownBy(() -> keys(Query.where("age = 'x'"))).isInstanceOf(ConditionException.class);
  }

  private void refused(Query query, String reason) {
    assertThatThrownBy(() -> keys(query))
        .isInstanceOf(QueryException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void usesAnIndexAsSoonAsItIsReady() throws IOException {
    put("r", Map.of("d:id", "i"));
    table.setPhase("by_id", Instance.Phase.BUILDING);
    Query query = Query.where("id = 'i'");
    assertThatThrownBy(() -> keys(query))
        .isInstanceOf(IndexNotReadyException.class)
        .hasMessageContaining("\"by_id\" is still being built");
    assertThat(keys(query.allowScan())).containsExactly("r");
    table.setPhase("by_id", Instance.Phase.READY);
    assertThat(keys(query)).containsExactly("r");
  }

  @Test
  void waitsForADeferredIndexOrSaysWhyNot() throws IOException {
    table.split(Bytes.toBytes("m"));
    put("a", Map.of("d:late", "x"));
    Query query = Query.where("late = 'x'");
    assertThat(keys(query.allowLag())).isEmpty();
    table.deliveryError = "the index table is disabled";
    assertThatThrownBy(() -> keys(query.timeout(Duration.ofMillis(50))))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll("Timed out", "by_late", "the index table is disabled");
    table.deliveryError = "";
    assertThat(keys(query)).containsExactly("a");
  }

  @Test
  void bindsATokenToItsQueryAndPlan() throws IOException {
    fill(200);
    Query query = Query.where("age > ?", 3).limit(5).allowScan();
    String token = tokenAfter(query);
    String ordered = tokenAfter(query.orderBy("age"));
    List<String> second = keys(query.orderBy("age").after(ordered));
    refused(Query.where("age > ?", 4).after(token), "another query");
    refused(query.orderBy("age").after(token), "another query");
    for (int i = 0; i < token.length() - 1; i++) {
      refused(query.after(token.substring(0, i)), "not a page token");
      char other = token.charAt(i) == 'A' ? 'B' : 'A';
      refused(
          query.after(token.substring(0, i) + other + token.substring(i + 1)), "not a page token");
    }
    refused(query.after("../ %"), "not a page token");

    table.setPhase("by_age", Instance.Phase.RETIRED);
    try (IndexedTable later = table.open()) {
      assertThatThrownBy(() -> later.query(query.after(token)))
          .hasMessageContaining("have changed");
      assertThat(all(later.query(query.orderBy("age").after(ordered))))
          .map(Row::toString)
          .isEqualTo(second);
    }
  }

  private String tokenAfter(Query query) throws IOException {
    Rows rows = indexed.query(query);
    assertThat(all(rows)).isNotEmpty();
    return rows.pageToken();
  }

  @Test
  void refusesToSortTooManyRowsWithoutALimit() throws IOException {
    for (int i = 0; i <= 100_000; i++) {
      put("r" + i, Map.of("d:note", "n" + (100_000 - i)));
    }
    Query query = Query.where("note IS NOT NULL").allowScan().orderBy("note").select();
    refused(query, "Set a limit");
    assertThat(keys(query.limit(2))).containsExactly("r100000", "r99999");
  }

  @Test
  void boundsThePlanOfHugeLists() throws Exception {
    FakeTable wide =
        new FakeTable(
            "{table: t, fields: {a: 'd:a', b: 'd:b', c: 'd:c'}, indexes: {i: {key: [a, b, c], buckets: 4}}}",
            1);
    wide.put(Bytes.toBytes("r"), Map.of("d:a", "5", "d:b", "6", "d:c", "7"));
    List<String> all = IntStream.range(0, 10_000).mapToObj(Integer::toString).toList();
    String choices =
        IntStream.range(0, 450)
            .mapToObj(i -> "(b = '" + i + "' AND c > '')")
            .collect(Collectors.joining(" OR "));
    try (IndexedTable open = wide.open()) {
      assertThat(open.count(Query.where("a IN (?) AND b IN (?) AND c IN (?)", all, all, all)))
          .isEqualTo(1);
      assertThat(open.count(Query.where("a IN (?) AND (" + choices + ")", all))).isEqualTo(1);
    }
  }

  @Test
  void reportsStaleEntriesInTheBackground() throws IOException {
    put("r", Map.of("d:id", "before"));
    put("r", Map.of("d:id", "after"));
    assertThat(keys(Query.where("id >= 'a'"))).containsExactly("r");
    Awaitility.await().until(() -> !table.reported.isEmpty());
    assertThat(table.reported).map(Bytes::toString).singleElement().asString().contains("before");
  }

  @Test
  void renewsItsLeaseAheadUntilItIsClosed() throws Exception {
    table.leaseMillis = 400;
    indexed.spec();
    Awaitility.await().until(() -> table.log.size() >= 3);
    indexed.close();
    Awaitility.await()
        .until(
            () ->
                Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(thread -> thread.getName().startsWith("sidekey-lease")));
    assertThatThrownBy(indexed::spec).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void takesALeaseFromAnyRegionButNeedsTheClosedOnes() throws IOException {
    table.split(Bytes.toBytes("m"));
    table.learnRegions();
    table.down = row -> row[0] < 'm';
    assertThat(indexed.spec().fields()).containsKey("id");
    table.closedRows = List.of(Bytes.toBytes("a"));
    assertThatThrownBy(() -> table.open().spec()).hasMessageContaining("down");
  }
}
