package dev.sidekey.format;

import static dev.sidekey.format.IndexFixtures.index;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.entry.Entries;
import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Claim;
import dev.sidekey.format.proto.DrainReply;
import dev.sidekey.format.proto.DrainRequest;
import dev.sidekey.format.proto.EntriesReply;
import dev.sidekey.format.proto.EntriesRequest;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Lease;
import dev.sidekey.format.proto.LeaseRequest;
import dev.sidekey.format.proto.OfflineLoad;
import dev.sidekey.format.proto.OutboxItem;
import dev.sidekey.format.proto.RefreshRequest;
import dev.sidekey.format.proto.Reply;
import dev.sidekey.format.proto.Request;
import dev.sidekey.format.proto.Span;
import dev.sidekey.format.proto.Spans;
import dev.sidekey.format.proto.StoreSeal;
import dev.sidekey.format.proto.Tenure;
import dev.sidekey.format.proto.Undecodable;
import dev.sidekey.format.proto.Wish;
import dev.sidekey.spec.Index;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Clusters hold these bytes. A change to any of them needs a new {@link Format#VERSION}. */
class GoldenBytesTest {
  private static final byte[] A = toBytes("a");
  private static final byte[] R = toBytes("r");

  private static final Span SPAN =
      Span.newBuilder()
          .setStart(Wire.of(A))
          .setEnd(Wire.of(R))
          .setCovered(true)
          .setFloor(2)
          .build();
  private static final String SPAN_BYTES = "0a0161 120172 1801 2002";

  @ParameterizedTest
  @CsvSource({
    "boolean, false, 80",
    "boolean, true, 81",
    "short, -2, 7ffe",
    "int, -5, 7ffffffb",
    "long, 258, 8000000000000102",
    "float, -1, 407fffff",
    "double, -0.0, 8000000000000000",
    "double, NaN, fff8000000000000",
    "decimal, 0.00, 80 00",
    "decimal, 1e-100, 817f9d0b 00",
    "decimal, 2e100, ff806515 00",
    "decimal, 12.50, c00d33 00",
    "decimal, -12.50, 3ff2ccff 00",
    "timestamp, 1970-01-01T00:00:01Z, 80000000000003e8"
  })
  void eachType(String type, String text, String expected) {
    Index index = index("a: {column: d:a, stored: text, type: " + type + "}", "key: [a]");
    List<byte[]> values = new ArrayList<>();
    index.key().get(0).field().decode(toBytes(text), values);
    assertBytes(
        new KeyFormat(index).key(values.toArray(byte[][]::new), R, null), "01" + expected + "7200");
  }

  @Test
  void keys() {
    KeyFormat pair = keys("key: [a, b desc]");
    byte[] cut = toBytes("a".repeat(257));
    assertBytes(
        pair.key(new byte[][] {toBytes("a\0"), A}, toBytes("r\1"), null),
        "0161010100 fe9eff 72010200");
    assertBytes(
        pair.key(new byte[][] {cut, null}, R, null), "01" + "61".repeat(256) + "02 ff 7200");
    assertBytes(pair.recheckKey(R), "00 7200");
    assertBytes(keys("key: [tag]").key(new byte[][] {A}, R, A), "016100 7200 6100");

    KeyFormat byRow = keys("key: [a], buckets: 256");
    KeyFormat byValue = keys("key: [a], buckets: 256, bucket_by: value");
    assertBytes(byRow.key(new byte[][] {A}, R, null), "9d 016100 7200");
    assertBytes(byValue.key(new byte[][] {A}, R, null), "43 016100 7200");
    assertBytes(byRow.recheckKey(R), "00 00 7200");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {column: d:a, ignore_case: true}         | a   | AÉς  | 0161c3a9cf8300 7200
          {column: d:a, type: bytes}               | a   | Aé   | 0141c3a900 7200
          {column: d:a, split: ','}                | a   | b,,b | 016200 7200
          {column: d:a, type: int, stored: binary} | a   | abcd | 01e1626364 7200
          {row_key: {}}                            | a   | b    | 017200 7200
          {family: d}                              | a   | b    | 016100 7200 00
          {family: d, values: true}                | a   | b    | 016100 016200 7200 00
          {family: d, qualifier: {offset: 1}}      | ab  | c    | 016200 7200 616200
          """)
  void theKeyOfEachKindOfField(String field, String qualifier, String value, String expected) {
    Cell[] row = {new KeyValue(R, toBytes("d"), toBytes(qualifier), 1, toBytes(value))};
    assertThat(new Entries(index("f: " + field, "key: [f]")).ofVisible(R, row).all())
        .singleElement()
        .satisfies(entry -> assertBytes(entry.key(), expected));
  }

  @Test
  void names() {
    assertThat(Format.VERSION).isEqualTo(1);
    assertThat(Format.OBSERVER_CLASS).isEqualTo("dev.sidekey.coprocessor.IndexObserver");
    assertThat(Format.SPEC_ARGUMENT).isEqualTo("spec");
    assertThat(AnchorLayout.FAMILY).asString().isEqualTo("_sidekey");
    assertThat(IndexTableLayout.FAMILY).asString().isEqualTo("e");
    assertThat(IndexTableLayout.DATA_TABLE).isEqualTo("sidekey.data.table");
    assertThat(LedgerLayout.TABLE).hasToString("sidekey:ledger");
    assertThat(LedgerLayout.row(TableName.valueOf("default:t"))).asString().isEqualTo("t");
    assertThat(LedgerLayout.FAMILY).asString().isEqualTo("l");
    assertThat(LedgerLayout.CATALOG).asString().isEqualTo("c");
    assertThat(LedgerLayout.REVISION).asString().isEqualTo("r");
    assertThat(Calls.REQUEST_ATTRIBUTE).isEqualTo("sidekey.request");
    assertThat(Calls.PLAIN_SCAN_ATTRIBUTE).isEqualTo("sidekey.plain");
  }

  @Test
  void timesThatAllReleasesMustAgreeOn() {
    assertThat(Format.LEASE_MILLIS).isEqualTo(4_000);
    assertThat(IndexMutations.add(A, R, 300, 7).getTTL()).isEqualTo(300 + 900_000 - 7);
    assertThat(Stamps.OFFLINE).isEqualTo(1);
    assertThat(AnchorLayout.TIMESTAMP).isEqualTo(1);
  }

  @Test
  void values() {
    ValueFormat format =
        new ValueFormat(index("a: d:a, b: d:b, c: d:c", "key: [a], include: [c, b]"));
    byte[][] key = {A};
    byte[][] cells = {A, null, toBytes("hi")};
    long[] timestamps = {5, 0, 3};
    assertBytes(ValueFormat.plain(Format.NEVER), "");
    assertBytes(ValueFormat.plain(300), "01 ac02");
    assertBytes(ValueFormat.dead(), "08");
    assertBytes(format.covering(300, 200, key, cells, timestamps), "07 ac02 c801 010a 00 04686903");
    assertBytes(
        format.covering(Format.NEVER, Format.NEVER, key, cells, timestamps), "02 010a 00 04686903");
  }

  @Test
  void rowsQualifiersAndTimestamps() {
    byte[] overlong = toBytes("a".repeat(4096) + "bc");
    assertBytes(IndexTableLayout.row(overlong), "61".repeat(4096));
    assertBytes(IndexTableLayout.entryQualifier(overlong), "6263 00");
    assertBytes(IndexTableLayout.entryQualifier(A), "00");
    assertBytes(IndexTableLayout.confirmationQualifier(A), "01");
    assertThat(IndexTableLayout.tableName(TableName.valueOf("shop:orders"), "by.day", -2))
        .hasToString("shop:orders.sidekey.by_day.fffffffe");

    assertBytes(AnchorLayout.anchor(new byte[0]), "00");
    assertBytes(AnchorLayout.qualifier(AnchorLayout.ENTRY, 258, A), "65 00000102 61");
    assertBytes(AnchorLayout.qualifier(AnchorLayout.CURSOR, 258), "63 00000102");
    assertBytes(AnchorLayout.qualifier(AnchorLayout.MARKER, 0), "6d 00000000");
    assertBytes(
        AnchorLayout.outboxQualifier(258, Stamps.first(3) + 4, 5),
        "6f 00000102 0000018000000004 00000005");
    assertThat(AnchorLayout.entryTimestamp(3, true)).isEqualTo(6);
    assertThat(AnchorLayout.entryTimestamp(3, false)).isEqualTo(7);

    assertBytes(LedgerLayout.qualifier(LedgerLayout.TENURE, "a"), "74 61");
    assertBytes(LedgerLayout.qualifier(LedgerLayout.WISH, "a"), "77 61");
  }

  @Test
  void catalogsAndWishes() {
    Instance instance =
        Instance.newBuilder()
            .setId(1)
            .setName("a")
            .setPhase(Instance.Phase.READY)
            .setSpecPath("b")
            .setSchema(2)
            .setTable("c")
            .setHasRecheck(true)
            .setHeals(true)
            .setReason("d")
            .setNeedsHealing(true)
            .setCreatedMillis(3)
            .setBuiltMillis(4)
            .build();
    Catalog catalog =
        Catalog.newBuilder()
            .setFormat(1)
            .setSpecPath("a")
            .setSpec("b")
            .addInstances(Instance.newBuilder())
            .setSpecError("c")
            .setSpecErrorPath("d")
            .putEarlierSpecs("e", "f")
            .build();
    Wish wish = Wish.newBuilder().setDisabled(true).setRebuild(2).setDrop(true).build();

    assertBytes(
        instance.toByteArray(),
        "0d01000000 120161 1802 220162 290200000000000000 320163 3801 4001 4a0164 5001 5803 6004");
    assertBytes(catalog.toByteArray(), "0801 120161 1a0162 2200 2a0163 320164 3a06 0a0165 120166");
    assertBytes(wish.toByteArray(), "0801 1502000000 1801");
  }

  @Test
  void phases() {
    assertThat(IntStream.range(0, 5).mapToObj(Instance.Phase::forNumber).toList())
        .hasToString("[CREATING, BUILDING, READY, RETIRING, RETIRED]");
    assertThat(IntStream.range(0, 4).mapToObj(Instance.Offline::forNumber).toList())
        .hasToString("[NO, CLAIMING, LOADING, LOADED]");
  }

  @Test
  void offlineBuildsAndUndecodableValues() {
    Undecodable undecodable = Undecodable.newBuilder().setCount(3).addSamples("a").build();
    OfflineLoad load =
        OfflineLoad.newBuilder()
            .setInstance(1)
            .setAsOfMillis(2)
            .addSpans(SPAN)
            .setHasRecheck(true)
            .setUndecodable(undecodable)
            .build();
    OfflineLoad empty = OfflineLoad.getDefaultInstance();

    assertBytes(load.toByteArray(), "0d01000000 1002 1a0a" + SPAN_BYTES + "2001 2a05 0803 120161");
    assertBytes(
        Instance.newBuilder()
            .setOffline(Instance.Offline.LOADED)
            .setLoad(empty)
            .build()
            .toByteArray(),
        "a00103 aa0100");
    assertBytes(
        Wish.newBuilder().setSupersede(1).setOffline(2).setLoad(empty).build().toByteArray(),
        "5501000000 5d02000000 6200");
    assertBytes(
        Claim.newBuilder().setUndecodable(undecodable).setAwaitsLoad(true).build().toByteArray(),
        "1a05 0803 120161 5001");
  }

  @Test
  void tenuresAndOutboxItems() {
    Tenure tenure =
        Tenure.newBuilder()
            .setFormat(1)
            .setRegion("b")
            .setStart(Wire.of(A))
            .setEnd(Wire.of(R))
            .setEpoch(2)
            .addClaims(Claim.newBuilder().setInstance(3).addSpans(SPAN))
            .setSeal(StoreSeal.newBuilder().putSequenceIds("d", 4).addFiles(5))
            .setLoading(true)
            .setRegionId(6)
            .build();
    OutboxItem item =
        OutboxItem.newBuilder()
            .setCreatedMillis(1)
            .addAdditions(
                OutboxItem.Change.newBuilder().setKey(Wire.of(A)).setValue(Wire.of(R)).setExpiry(2))
            .addConfirmations(OutboxItem.Change.newBuilder().setKey(Wire.of(A)))
            .addRemovals(Wire.of(R))
            .build();

    assertBytes(
        tenure.toByteArray(),
        "0801 120162 1a0161 220172 2802 3211 0d03000000 120a"
            + SPAN_BYTES
            + "3a11 0a05 0a0164 1004 12080500000000000000 4001 4806");
    assertBytes(item.toByteArray(), "0801 1208 0a0161 120172 1802 1a03 0a0161 220172");
  }

  @Test
  void requests() {
    EntriesRequest.Builder entries =
        EntriesRequest.newBuilder()
            .setInstance(1)
            .addRanges(EntriesRequest.KeyRange.newBuilder().setFrom(Wire.of(A)).setTo(Wire.of(R)))
            .setRowStart(Wire.of(A))
            .setRowEnd(Wire.of(R))
            .setLimit(2)
            .setMaxBytes(3);
    DrainRequest.Builder drain = DrainRequest.newBuilder().setInstance(1).setStamp(2);
    RefreshRequest.Builder refresh = RefreshRequest.newBuilder().setInstance(1).addKeys(Wire.of(A));

    assertBytes(
        Request.newBuilder().setFormat(1).setEntries(entries).build().toByteArray(),
        "0801 1a17 0d01000000 1206 0a0161 120172 1a0161 220172 2802 3003");
    assertBytes(
        Request.newBuilder().setLease(LeaseRequest.newBuilder()).build().toByteArray(), "1200");
    assertBytes(Request.newBuilder().setDrain(drain).build().toByteArray(), "2207 0d01000000 1002");
    assertBytes(
        Request.newBuilder().setRefresh(refresh).build().toByteArray(), "2a08 0d01000000 120161");
  }

  @Test
  void replies() {
    Lease.Builder lease =
        Lease.newBuilder()
            .setCatalog(Catalog.newBuilder())
            .setRemainingMillis(2)
            .putExceptions(1, Spans.newBuilder().addSpans(SPAN).build())
            .addClosedRows(Wire.of(A))
            .setGuarded(true);
    EntriesReply.Builder entries =
        EntriesReply.newBuilder()
            .addEntries(EntriesReply.Entry.newBuilder().setKey(Wire.of(A)).setValue(Wire.of(R)))
            .setResume(Wire.of(new byte[0]))
            .addUncovered(SPAN);
    DrainReply.Builder drain = DrainReply.newBuilder().setStamp(1).setPassed(true).setError("a");

    assertBytes(
        Reply.newBuilder()
            .setFormat(1)
            .setStart(Wire.of(A))
            .setEnd(Wire.of(R))
            .setLease(lease)
            .build()
            .toByteArray(),
        "0801 120161 1a0172 221e 0a00 1002 1a13 0d01000000 120c 0a0a" + SPAN_BYTES + "220161 2801");
    assertBytes(
        Reply.newBuilder().setEntries(entries).build().toByteArray(),
        "2a16 0a06 0a0161 120172 1200 1a0a" + SPAN_BYTES);
    assertBytes(EntriesReply.Entry.newBuilder().setConfirmed(1).build().toByteArray(), "1801");
    assertBytes(Reply.newBuilder().setDrain(drain).build().toByteArray(), "3207 0801 1001 1a0161");
  }

  private static KeyFormat keys(String index) {
    return new KeyFormat(index("a: d:a, b: d:b, tag: {family: g}", index));
  }

  private static void assertBytes(byte[] actual, String hex) {
    assertThat(HexFormat.of().formatHex(actual)).isEqualTo(hex.replace(" ", ""));
  }
}
