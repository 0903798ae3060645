package dev.sidekey.release;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Row;
import dev.sidekey.client.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** A table with each kind of index, and the comparison of their answers with a plain scan. */
record Items(Table table, IndexedTable indexed) {
  static final byte[] D = toBytes("d");
  static final byte[] MOB = toBytes("m");
  static final byte[] COLOUR = toBytes("colour");
  static final byte[] STOCK = toBytes("stock");
  static final byte[] NOTE = toBytes("note");

  /** Every text that is ever written, so that entries which are out of date are asked for too. */
  static final List<String> WORDS = List.of("red", "grün", "blue", "redder", "buried", "fleeting");

  static final String SPEC =
      """
      table: items
      fields:
        colour: d:colour
        stock:  {column: d:stock, type: long, stored: binary}
        note:   m:note
      indexes:
        global:   {key: [colour]}
        covering: {key: [stock desc], include: [colour]}
        local:    {key: [colour], scope: local}
        deferred: {key: [note], writes: deferred}
      """;

  /** Fails unless each index, and a filtered scan, gives the rows and values of a plain scan. */
  void compareWithScan() throws IOException {
    List<Result> all = new ArrayList<>();
    try (ResultScanner scanner = table.getScanner(new Scan())) {
      scanner.forEach(all::add);
    }
    Expect.that(!all.isEmpty(), "The table is empty");
    for (String word : WORDS) {
      List<String> coloured = matching(all, row -> word.equals(text(row, D, COLOUR)));
      compare("global", Query.where("colour = ?", word), coloured);
      compare("local", Query.where("colour = ?", word), coloured);
      List<String> noted = matching(all, row -> word.equals(text(row, MOB, NOTE)));
      compare("deferred", Query.where("note = ?", word), noted);
      List<Result> filtered = new ArrayList<>();
      try (ResultScanner scanner = table.getScanner(scanFor(word))) {
        scanner.forEach(filtered::add);
      }
      Expect.equal("A scan for " + word, coloured, matching(filtered, row -> true));
    }
    List<String> stocked = matching(all, row -> row.containsColumn(D, STOCK));
    compare("covering", Query.where("stock >= 0"), stocked);
  }

  /** Fails if the answers were right only because the table was scanned. */
  void checkIndexesAreUsed(String rareColour) throws IOException {
    for (String index : List.of("global", "local")) {
      try (Rows rows = indexed.query(Query.where("colour = ?", rareColour).useIndex(index))) {
        rows.forEach(row -> {});
        Expect.that(rows.explanation().entriesRead() > 0, "Read no entry: " + rows.explanation());
      }
    }
    try (ResultScanner scanner =
        table.getScanner(scanFor(rareColour).setScanMetricsEnabled(true))) {
      scanner.forEach(row -> {});
      long scanned = scanner.getScanMetrics().countOfRowsScanned.get();
      Expect.that(scanned < Tour.ROWS / 4, "A filtered scan walked " + scanned + " rows");
    }
  }

  private void compare(String index, Query query, List<String> wanted) throws IOException {
    List<String> found = new ArrayList<>();
    try (Rows rows = indexed.query(query.useIndex(index).select("colour", "stock"))) {
      for (Row row : rows) {
        found.add(describe(row.key(), row.getString("colour"), row.getLong("stock")));
      }
      found.sort(null);
      Expect.equal(rows.explanation().plan(), wanted, found);
    }
  }

  private static Scan scanFor(String colour) {
    var filter = new SingleColumnValueFilter(D, COLOUR, CompareOperator.EQUAL, toBytes(colour));
    filter.setFilterIfMissing(true);
    return new Scan().setFilter(filter);
  }

  private static List<String> matching(List<Result> rows, Predicate<Result> test) {
    return rows.stream().filter(test).map(Items::describe).sorted().toList();
  }

  static @Nullable String text(Result row, byte[] family, byte[] qualifier) {
    return Bytes.toString(row.getValue(family, qualifier));
  }

  private static String describe(Result row) {
    byte[] stock = row.getValue(D, STOCK);
    return describe(row.getRow(), text(row, D, COLOUR), stock == null ? null : Bytes.toLong(stock));
  }

  private static String describe(byte[] key, @Nullable String colour, @Nullable Long stock) {
    return Bytes.toString(key) + "/" + colour + "/" + stock;
  }
}
