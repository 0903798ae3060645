package dev.sidekey.entry;

import static dev.sidekey.format.IndexFixtures.index;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.format.Format;
import dev.sidekey.format.ParsedKey;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class EntriesTest {
  private static final byte[] ROW = Bytes.toBytes("user_7");

  private static final String FIELDS =
      """
      a: d:a, b: d:b, n: {column: d:n, type: int, stored: text},
        list: {column: d:list, split: ','}, other: {column: d:other, split: ','},
        tag: {family: g, values: true}, kind: {family: g, qualifier: {split: _, part: 1}},
        id: {row_key: {split: _, part: 1}}""";

  @Test
  void onlyTheFirstPartMustHaveAValue() {
    assertThat(keys("key: [a, b]", "d:a=x")).containsExactly("x null");
    assertThat(keys("key: [a, b]", "d:b=y")).isEmpty();
    assertThat(keys("key: [a, b]", "d:a=", "d:b=y")).containsExactly(" y");
  }

  @Test
  void listsGiveEveryCombinationOnce() {
    assertThat(keys("key: [list, other]", "d:list=b,a,,b", "d:other=1,2"))
        .containsExactly("a 1", "a 2", "b 1", "b 2");
  }

  @Test
  void eachCellOfAFamilyHasEntriesOfItsOwn() {
    assertThat(keys("key: [tag]", "g:red=1", "g:blue=2")).containsExactly("blue 2", "red 1");
    assertThat(keys("key: [kind]", "g:1_buy=", "g:2_buy=", "g:odd=")).containsExactly("buy", "buy");
    assertThat(keys("key: [a, kind]", "d:a=x", "g:1_buy=")).containsExactly("x null", "x buy");
  }

  @Test
  void aRowKeyFieldNeedsTheRowToExist() {
    assertThat(keys("key: [id]", "g:any=")).containsExactly("7");
    assertThat(keys("key: [id]")).isEmpty();
  }

  @Test
  void aPartialIndexHoldsOnlyRowsThatMeetItsCondition() {
    assertThat(keys("key: [a], where: n > 50", "d:a=x", "d:n=60")).containsExactly("x");
    assertThat(keys("key: [a], where: n > 50", "d:a=x", "d:n=40")).isEmpty();
    assertThat(keys("key: [a], where: n > 50", "d:a=x")).isEmpty();
  }

  @Test
  void aValueThatDoesNotDecodeIsMissingAndReported() {
    assertThat(keys("key: [a, n]", "d:a=x", "d:n=ten")).containsExactly("x null");
    assertThat(entries("key: [n]").ofVisible(ROW, cells("d:n=ten\n")).undecodable())
        .containsExactly("row user_7, field n: ten\\x0A");
  }

  @Test
  void aRowAtTheLimitKeepsItsEntries() {
    int limit = Entries.MAX_PER_ROW;
    Cell[] tags =
        cells(IntStream.range(0, limit).mapToObj(i -> "g:" + i + "=").toArray(String[]::new));
    assertThat(entries("key: [list]").ofVisible(ROW, cells("d:list=" + items(limit))).all().size())
        .isEqualTo(limit);
    assertThat(entries("key: [tag]").ofVisible(ROW, tags).all().size()).isEqualTo(limit);
    assertThat(entries("key: [tag, id, a, b]").ofVisible(ROW, tags).all().size()).isEqualTo(limit);
  }

  @Test
  void aRowPastALimitHasOnlyTheRecheckEntry() {
    assertOverflows("key: [list]", "d:list=" + items(Entries.MAX_PER_ROW + 1));
    assertOverflows("key: [list, other]", "d:list=" + items(90_000), "d:other=" + items(90_000));
    assertOverflows(
        "key: [list], include: [a]", "d:list=" + items(1_000), "d:a=" + "x".repeat(60_000));
  }

  private static void assertOverflows(String index, String... cells) {
    Entries entries = entries(index);
    RowEntries row = entries.ofVisible(ROW, cells(cells));
    assertThat(row.overflowed()).isTrue();
    assertThat(row.all())
        .singleElement()
        .usingRecursiveComparison()
        .isEqualTo(Entry.plain(entries.keys().recheckKey(ROW), Format.NEVER));
  }

  private static String items(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).collect(joining(","));
  }

  private static List<String> keys(String index, String... cells) {
    Entries entries = entries(index);
    List<String> keys = new ArrayList<>();
    for (Entry entry : entries.ofVisible(ROW, cells(cells)).all()) {
      ParsedKey key = entries.keys().parse(entry.key());
      assertThat(key.row()).isEqualTo(ROW);
      keys.add(
          IntStream.range(0, entries.index().key().size())
              .mapToObj(part -> Bytes.toString(key.value(part)))
              .collect(joining(" ")));
    }
    return keys;
  }

  private static Entries entries(String index) {
    return new Entries(index(FIELDS, index));
  }

  /** Each is {@code family:qualifier=value}. */
  private static Cell[] cells(String... texts) {
    Cell[] cells = new Cell[texts.length];
    for (int i = 0; i < texts.length; i++) {
      byte[][] parts = Bytes.toByteArrays(texts[i].split("[:=]", 3));
      cells[i] = new KeyValue(ROW, parts[0], parts[1], 1, parts[2]);
    }
    return cells;
  }
}
