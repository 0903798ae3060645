package dev.sidekey.scans;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.util.Bytes;

/** A table full of what an index could get wrong, and random writes to it. */
final class RandomData {
  /** A column, and the values that it is given and compared with. */
  record Column(byte[] family, byte[] qualifier, List<byte[]> values) {
    Column(String name, Stream<String> values) {
      this(
          toBytes(name.substring(0, 1)),
          toBytes(name.substring(2)),
          values.map(Bytes::toBytesBinary).toList());
    }
  }

  static final String SPEC =
      """
      table: %s
      fields:
        raw:     {column: d:raw, type: bytes}
        back:    {column: d:back, type: bytes}
        name:    d:name
        folded:  {column: d:folded, ignore_case: true}
        number:  {column: d:number, type: int, stored: text}
        binary:  {column: d:binary, type: short, stored: binary}
        list:    {column: d:list, split: ","}
        partial: {column: d:partial, type: bytes}
        old:     {column: v:old, type: bytes}
        mob:     {column: m:mob, type: bytes}
        bloom:   {column: b:bloom, type: bytes}
      indexes:
        raw:     {key: [raw], scope: local}
        back:    {key: [back desc, number], scope: local}
        name:    {key: [name, list], include: [raw], scope: local}
        folded:  {key: [folded], scope: local}
        number:  {key: [number], scope: local}
        binary:  {key: [binary desc], scope: local}
        list:    {key: [list], scope: local}
        old:     {key: [old], scope: local}
        partial: {key: [partial], where: "name = 'a'", scope: local}
        mob:     {key: [mob], scope: local}
        bloom:   {key: [bloom], scope: local}
      """;

  /** The indexes that can serve a scan. */
  static final List<String> USABLE =
      List.of("raw", "back", "name", "folded", "number", "binary", "list", "old", "bloom");

  static final List<ColumnFamilyDescriptor> FAMILIES =
      List.of(
          family("b").setBloomFilterType(BloomType.ROWCOL).build(),
          family("d").setDataBlockEncoding(DataBlockEncoding.FAST_DIFF).build(),
          family("m").setMobEnabled(true).setMobThreshold(2).build(),
          family("v").setMaxVersions(3).setKeepDeletedCells(KeepDeletedCells.TRUE).build());

  static final List<Column> COLUMNS =
      List.of(
          new Column("d:raw", odd()),
          new Column("d:back", odd()),
          new Column("d:name", odd()),
          new Column(
              "d:folded", Stream.of("a", "A", "ab", "aB", "\\xC3\\xA9", "\\xC3\\x89", "a\\xFF")),
          new Column("d:number", Stream.of("7", "007", " 7", "70", "8", "-1", "", "x", "7.5")),
          new Column(
              "d:binary", Stream.of("\\x00\\x01", "\\x00\\x02", "\\xFF\\xFF", "\\x00", "abc")),
          new Column("d:list", Stream.of("a", "b", "a,b", "b,a", "c,c", ",", "", "\\xFF,c", "d")),
          new Column("d:partial", odd()),
          new Column("d:", odd()),
          new Column("v:old", odd()),
          new Column("v:other", odd()),
          new Column("m:mob", Stream.of("a", "ab", "abc", "abcd")),
          new Column("b:bloom", odd()),
          new Column("b:aside", Stream.of("a", "b")));

  static final int MAX_TIMESTAMP = 40;

  /** Few, because thousands of scans walk every version of them all. */
  private static final List<byte[]> ROWS =
      Stream.concat(
              Stream.of("\\x00", "\\x00\\x00", "r", "r1", "\\xFF".repeat(64), "\\xFF".repeat(70)),
              IntStream.range(0, 40).mapToObj(i -> "r%03d".formatted(5 * i)))
          .map(Bytes::toBytesBinary)
          .toList();

  final Random random;

  RandomData(long seed) {
    random = new Random(seed);
  }

  /** Empty, prefixes of each other, not UTF-8, and about the length at which keys cut them. */
  private static Stream<String> odd() {
    String cut = "c".repeat(256);
    return Stream.of(
        "",
        "\\x00",
        "a",
        "a\\x00",
        "a\\x01",
        "ab",
        "abc",
        "a\\xFF",
        "b",
        "\\xFF",
        "\\xFF\\xFF",
        cut,
        cut + "a",
        cut + "b");
  }

  private static ColumnFamilyDescriptorBuilder family(String name) {
    return ColumnFamilyDescriptorBuilder.newBuilder(toBytes(name)).setBlocksize(2048);
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  boolean oneIn(int odds) {
    return random.nextInt(odds) == 0;
  }

  byte[] row() {
    return any(oneIn(12) ? ROWS.subList(0, 6) : ROWS);
  }

  /** Every timestamp is given, so that two tables come out the same. */
  List<Mutation> writes(int count) {
    List<Mutation> writes = new ArrayList<>();
    while (writes.size() < count) {
      writes.add(oneIn(6) ? delete() : put());
    }
    return writes;
  }

  private Put put() {
    Put put = new Put(row(), 1L + random.nextInt(MAX_TIMESTAMP));
    while (put.isEmpty()) {
      for (Column column : COLUMNS) {
        if (oneIn(3)) {
          // A newer cell of the empty qualifier would sort before the family's tombstones, and
          // HBase then misses them or not, as its files lie: see StockScanFaultsIT.
          long time = column.qualifier().length == 0 ? 1 : put.getTimestamp();
          put.addColumn(column.family(), column.qualifier(), time, any(column.values()));
        }
      }
    }
    return put;
  }

  private Delete delete() {
    long time = 1L + random.nextInt(MAX_TIMESTAMP);
    Delete delete = new Delete(row(), time);
    Column column = any(COLUMNS);
    // A raw scan of any table can seek for ever among the empty qualifier's own tombstones.
    return switch (random.nextInt(column.qualifier().length == 0 ? 3 : 5)) {
      case 0 -> delete;
      case 1 -> delete.addFamily(column.family(), time);
      case 2 -> delete.addFamilyVersion(column.family(), time);
      case 3 -> delete.addColumns(column.family(), column.qualifier(), time);
      default -> delete.addColumn(column.family(), column.qualifier(), time);
    };
  }
}
