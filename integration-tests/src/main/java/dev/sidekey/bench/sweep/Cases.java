package dev.sidekey.bench.sweep;

import static dev.sidekey.bench.sweep.Case.tenfold;
import static dev.sidekey.bench.sweep.Question.from;
import static dev.sidekey.bench.sweep.Question.is;
import static dev.sidekey.bench.sweep.Step.Via.COMMAND;
import static dev.sidekey.bench.sweep.Step.Via.JAVA;
import static dev.sidekey.bench.sweep.Step.Via.SHELL;
import static dev.sidekey.bench.sweep.Twins.DATA;
import static dev.sidekey.bench.sweep.Twins.Pace.BATCHES;
import static dev.sidekey.bench.sweep.Twins.Pace.ONE_BY_ONE;
import static dev.sidekey.bench.sweep.Twins.Pace.RACING;
import static dev.sidekey.bench.sweep.Twins.TAG;
import static dev.sidekey.bench.sweep.Twins.key;
import static java.util.stream.Collectors.joining;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;

/** The cases. A query that follows writes also shows that they were indexed. */
final class Cases {
  static final List<Case> ALL =
      List.of(
          tenfold("wide", "tags a row", 300, Cases::wide),
          tenfold("long", "bytes a value", 5_000, Cases::longValues),
          tenfold("hot", "writes", 30, Cases::hot),
          tenfold("increments", "counters", 100, Cases::increments),
          tenfold("deletes", "rows", 300, Cases::deletes),
          new Case("indexes", "indexes", 1, 10, false, Cases::indexes),
          new Case("regions", "regions", 8, 200, false, Cases::regions),
          tenfold("uncached", "MB", 16, Cases::uncached),
          tenfold("and", "rows", 3_000, Cases::and),
          tenfold("or", "rows", 3_000, Cases::or),
          tenfold("count", "rows", 3_000, Cases::count),
          tenfold("paging", "rows", 3_000, Cases::paging),
          tenfold("verify", "rows", 3_000, Cases::verify),
          tenfold("bulk", "rows", 1_000, Cases::bulk),
          new Case("start-up", "indexes in the spec", 6, 60, false, Cases::startUp));

  private static final String GLOBAL = "global: {key: [v]}";
  private static final String LOCAL = "local: {key: [v], scope: local}";
  private static final String COVERING = "covering: {key: [v], include: [a]}";

  private Cases() {}

  private static void wide(Stage s, int tags) throws Exception {
    String indexes = "global: {key: [tag]}, local: {key: [tag], scope: local}";
    Twins t = s.table(1, indexes, 4, i -> tagged(i, tags));
    s.verify("verify 4 rows", t, "global", 4);
    s.write(
        "add a tag, 50 times",
        t,
        50,
        ONE_BY_ONE,
        (r, i) -> tag(new Put(toBytes(key(i % 4))), r + "-" + i));
    s.write("put a new row", t, 1, ONE_BY_ONE, (r, i) -> tagged(4 + r, tags));
    s.delete("delete a row", t, 1, ONE_BY_ONE, (r, i) -> tagged(1_000_000 + r, tags));
    s.query(
        "all tags of the rows with one",
        t,
        Question.tagged(TAG + 0).select("tag"),
        JAVA,
        COMMAND,
        SHELL);
    s.query("rows with any tag", t, Question.anyTag().through("local"), JAVA);
  }

  private static void longValues(Stage s, int bytes) throws Exception {
    String tail = "x".repeat(bytes);
    Twins t = s.table(1, COVERING + ", " + LOCAL, 1, Cases::row);
    s.write("rewrite 50 indexed values", t, 50, BATCHES, (r, i) -> put(i, "w" + r + key(i) + tail));
    s.query("read them, covered", t, from("v", "w").through("covering"), JAVA, COMMAND, SHELL);
    s.query("read them, local", t, from("v", "w").through("local"), JAVA);
  }

  private static void hot(Stage s, int writes) throws Exception {
    Twins t = s.table(1, COVERING + ", " + LOCAL + ", by_n: {key: [n]}", 2, Cases::row);
    s.write("8 threads put to 2 rows", t, writes, RACING, (r, i) -> put(i % 2, "w" + r + "-" + i));
    s.write("8 threads add to 2 counters", t, writes, RACING, (r, i) -> increment(i % 2));
    s.query("read the counters", t, Question.counted(), JAVA);
    String put = "put table, '" + key(0) + "', 'd:v', \"x#{round}-#{i}\"";
    s.shellWrite("a fifth as many puts to one row", t, Math.max(1, writes / 5), put);
    // Which put came last differs between the twins, so this does not select v.
    Question present = from("v", "w").select("a").through("covering");
    s.query("read past the old values", t, present, JAVA, SHELL);
  }

  private static void increments(Stage s, int rows) throws Exception {
    Twins t = s.table(1, "global: {key: [n]}, local: {key: [n], scope: local}", 1, Cases::row);
    s.write("increment each, in batches", t, rows, BATCHES, (r, i) -> increment(i));
    s.shellWrite("incr one in 10", t, Math.max(1, rows / 10), "incr table, \"s#{i}\", 'd:n'");
    s.query("read them", t, Question.counted().through("global"), JAVA, SHELL);
  }

  private static void deletes(Stage s, int rows) throws Exception {
    Twins t = s.table(1, COVERING + ", " + LOCAL, rows / 10 + 1, Cases::row);
    s.delete("delete in batches", t, rows, BATCHES, (r, i) -> row((r + 1) * rows + i));
    s.query("read past them, covered", t, from("v", "v").through("covering"), JAVA, SHELL);
    s.query("read past them, local", t, from("v", "v").through("local"), JAVA);
  }

  private static void indexes(Stage s, int count) throws Exception {
    int rows = s.scaled(1_000);
    Twins t = s.table(1, numbered(count, "i%d: {key: [v, a]}"), rows, Cases::row);
    s.write("insert a fixed number of rows", t, rows, BATCHES, (r, i) -> row((r + 1) * rows + i));
    s.lookUp("lookups", t, "i" + count, rows);
    s.write("update them", t, rows, BATCHES, (r, i) -> put(i, "w" + r + key(i)));
    s.query("read those", t, from("v", "w"), JAVA);
  }

  private static void regions(Stage s, int regions) throws Exception {
    int rows = s.scaled(5_000);
    String global =
        "global: {key: [v], bucket_by: value, buckets: " + Math.max(2, regions / 8) + "}";
    Twins t = s.table(regions, global + ", " + LOCAL, rows, Cases::row);
    s.lookUp("lookups, global", t, "global", rows);
    s.lookUp("lookups, local", t, "local", rows);
    s.middlePage("a page in order, local", t, from("v", "v").through("local"), JAVA, SHELL);
    s.verify("verify, local", t, "local", rows);
    s.write(
        "update a fixed number of rows",
        t,
        rows / 5 + 1,
        BATCHES,
        (r, i) -> put(i, "w" + r + key(i)));
    s.query("read those, local", t, from("v", "w").through("local"), JAVA, COMMAND, SHELL);
    s.status(t);
  }

  /** By default the smaller table fits in the block caches, and the larger is four times them. */
  private static void uncached(Stage s, int megabytes) throws Exception {
    int rows = megabytes * 250;
    byte[] padding = new byte[4_000];
    String indexes = GLOBAL + ", by_b: {key: [b], scope: local}";
    Twins t =
        s.table(2, indexes, rows, i -> row(i).addColumn(DATA, toBytes("pad"), padding)).flushed();
    s.lookUp("lookups", t, "global", rows);
    s.write("update one row in 20", t, rows / 20, BATCHES, (r, i) -> put(i * 20, "w" + r + key(i)));
    s.query("read those", t, from("v", "w"), JAVA, COMMAND, SHELL);
    s.query("read one row in 7, local", t, is("b", "b1"), JAVA);
  }

  private static void and(Stage s, int rows) throws Exception {
    s.query(
        "global and local",
        people(s, rows),
        is("a", "a1").and(is("b", "b1")),
        JAVA,
        COMMAND,
        SHELL);
  }

  private static void or(Stage s, int rows) throws Exception {
    s.query(
        "global or local", people(s, rows), is("a", "a1").or(is("b", "b1")), JAVA, COMMAND, SHELL);
  }

  private static void count(Stage s, int rows) throws Exception {
    Twins t = people(s, rows);
    s.query("all rows, covered", t, from("v", "v").count(), JAVA, COMMAND, SHELL);
    s.query("one row in 10, keys only", t, is("a", "a1").count(), JAVA);
    s.query("one row in 7, local", t, is("b", "b1").count(), JAVA);
  }

  private static void paging(Stage s, int rows) throws Exception {
    Twins t = people(s, rows);
    s.query("all pages of 100", t, from("v", "v").inPagesOf(Stage.PAGE), JAVA);
    s.middlePage("the middle page", t, from("v", "v"), JAVA, COMMAND, SHELL);
    s.middlePage("the middle page of a sort", t, is("a", "a1"), JAVA);
  }

  private static void verify(Stage s, int rows) throws Exception {
    Twins t = people(s, rows);
    s.verify("covering", t, "covering", rows);
    String sound = String.format(Locale.ROOT, "no damage in %,d rows and %<,d entries", rows);
    s.command("covering", sound, "verify", t.name().toString(), "covering");
    s.verify("local", t, "by_b", rows);
  }

  private static void bulk(Stage s, int rows) throws Exception {
    Twins global = s.table(1, COVERING, rows, Cases::row);
    Twins local = s.table(1, LOCAL, rows, Cases::row);
    s.bulkLoad("load over old rows, global (waits out a lease)", global, rows, 1);
    s.query("read them, global", global, from("v", "w"), JAVA);
    s.bulkLoad("load over old rows, local", local, rows, 3);
    s.query("read them, local", local, from("v", "w"), JAVA);
  }

  private static void startUp(Stage s, int count) throws Exception {
    String spec =
        "{table: t, fields: {%s}, indexes: {%s}}"
            .formatted(numbered(count, "f%d: 'd:f%<d'"), numbered(count, "i%d: {key: [f%<d]}"));
    s.command("check, with no cluster", count + " indexes", "check", s.file(spec));
    Twins t = s.table(1, numbered(count, "i%d: {key: [v], scope: local}"), 1, Cases::row);
    s.query("query for one row", t, is("v", "v" + key(0)), COMMAND);
  }

  private static Twins people(Stage s, int rows) throws Exception {
    String indexes = COVERING + ", by_a: {key: [a]}, by_b: {key: [b], scope: local}";
    return s.rig.shared("people " + rows, () -> s.table(2, indexes, rows, Cases::row).flushed());
  }

  /** Its v is unique. */
  private static Put row(int i) {
    return put(i, "v" + key(i))
        .addColumn(DATA, toBytes("a"), toBytes("a" + i % 10))
        .addColumn(DATA, toBytes("b"), toBytes("b" + i % 7));
  }

  private static Put put(int i, String v) {
    return new Put(toBytes(key(i))).addColumn(DATA, toBytes("v"), toBytes(v));
  }

  private static Put tagged(int i, int tags) {
    Put row = row(i);
    IntStream.range(0, tags).forEach(tag -> tag(row, Integer.toString(tag)));
    return row;
  }

  private static Put tag(Put row, String tag) {
    return row.addColumn(DATA, toBytes(TAG + tag), toBytes("1"));
  }

  private static Increment increment(int i) {
    return new Increment(toBytes(key(i))).addColumn(DATA, toBytes("n"), 1);
  }

  private static String numbered(int count, String format) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(i -> String.format(Locale.ROOT, format, i))
        .collect(joining(", "));
  }
}
