package dev.sidekey.bench.sweep;

import static dev.sidekey.bench.sweep.Step.time;
import static java.util.Objects.requireNonNull;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.sidekey.bench.sweep.Step.Via;
import dev.sidekey.bench.sweep.Twins.Pace;
import dev.sidekey.harness.BulkLoad;
import dev.sidekey.harness.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;

/** One case at one size. Each verb adds steps, which run later and check their own outcome. */
final class Stage {
  static final int PAGE = 100;
  static final int LOOKUPS = 50;

  /** The i-th write of a round. */
  interface Writes<T extends Mutation> {
    T get(int round, int i);
  }

  private interface Writer {
    void write(TableName table, int round) throws Exception;
  }

  final Rig rig;
  final List<Step> steps = new ArrayList<>();

  /** Every index of these is verified once all steps have run. */
  final Set<Twins> written = new LinkedHashSet<>();

  Stage(Rig rig) {
    this.rig = rig;
  }

  int scaled(int rows) {
    return Case.scaled(rows, rig.scale);
  }

  Twins table(int regions, String indexes, int rows, IntFunction<Put> row) throws Exception {
    return Twins.create(rig, regions, indexes, rows, row);
  }

  void write(String title, Twins twins, int count, Pace pace, Writes<?> writes) {
    write(
        title,
        Via.JAVA,
        twins,
        (table, round) -> {},
        (table, round) -> twins.send(table, count, pace, i -> writes.get(round, i)));
  }

  /** Each round puts rows, untimed, and then deletes them whole. */
  void delete(String title, Twins twins, int count, Pace pace, Writes<Put> rows) {
    write(
        title,
        Via.JAVA,
        twins,
        (table, round) -> twins.send(table, count, pace, i -> rows.get(round, i)),
        (table, round) ->
            twins.send(table, count, pace, i -> new Delete(rows.get(round, i).getRow())));
  }

  /** Repeats a write in the shell. It can use {@code table}, {@code round} and {@code i}. */
  void shellWrite(String title, Twins twins, int count, String ruby) {
    String loop = "lambda { |table, round| %d.times { |i| %s } }.call('%s', %d)";
    write(
        title,
        Via.SHELL,
        twins,
        (table, round) -> {},
        (table, round) -> rig.shell.run(loop.formatted(count, ruby, table, round)));
  }

  private void write(String title, Via via, Twins twins, Writer prepare, Writer writer) {
    Function<TableName, Step.Task> task =
        table ->
            round -> {
              prepare.write(table, round);
              twins.drain(table);
              return time(
                  () -> {
                    writer.write(table, round);
                    twins.drain(table);
                  });
            };
    steps.add(new Step(title, via, task.apply(twins.name()), task.apply(twins.plain())));
    written.add(twins);
  }

  /** Writes an HFile with a new {@code v} for each row, loads it, and waits for the indexes. */
  void bulkLoad(String title, Twins twins, int rows, int leastRounds) {
    Cluster cluster = rig.cluster;
    Function<TableName, Step.Task> task =
        table ->
            round -> {
              List<Cell> cells = new ArrayList<>();
              long now = System.currentTimeMillis();
              for (int i = 0; i < rows; i++) {
                byte[] value = toBytes("w" + round + Twins.key(i));
                cells.add(
                    new KeyValue(toBytes(Twins.key(i)), Twins.DATA, toBytes("v"), now, value));
              }
              return time(
                  () -> {
                    BulkLoad.run(cluster, cluster.configuration(), table, cells);
                    if (table.equals(twins.name())) {
                      rig.tables.awaitReady(table);
                    }
                    twins.drain(table);
                  });
            };
    steps.add(
        new Step(
            title, Via.JAVA, leastRounds, task.apply(twins.name()), task.apply(twins.plain())));
    written.add(twins);
  }

  /** Reads the whole answer, page after page if the question has a limit. */
  void query(String title, Twins twins, Question question, Via... vias) {
    for (Via via : vias) {
      List<String> expected = new ArrayList<>();
      Step.Task task =
          round -> {
            if (round == 0) {
              expected.addAll(twins.scan(question));
            }
            return time(() -> allPages(via, twins, question), it -> question.check(expected, it));
          };
      Step.Task scan =
          round -> time(() -> twins.scan(question), it -> question.check(expected, it));
      steps.add(new Step(title, via, task, via == Via.JAVA ? scan : null));
    }
  }

  private List<String> allPages(Via via, Twins twins, Question question) throws IOException {
    Client.Page page = rig.client(via).query(twins, question);
    List<String> lines = new ArrayList<>(page.lines());
    while (page.token() != null) {
      page = rig.client(via).query(twins, question.with("AFTER", page.token()));
      lines.addAll(page.lines());
    }
    return lines;
  }

  /** Reads the page that starts halfway through the answer. */
  void middlePage(String title, Twins twins, Question question, Via... vias) {
    for (Via via : vias) {
      List<String> expected = new ArrayList<>();
      AtomicReference<String> token = new AtomicReference<>();
      Step.Task task =
          round -> {
            // Not sooner, since other steps may have written to the table.
            if (round == 0) {
              List<String> all = twins.scan(question.inPagesOf(PAGE));
              int half = all.size() / 2;
              expected.addAll(all.subList(half, Math.min(all.size(), half + PAGE)));
              token.set(rig.java.query(twins, question.inPagesOf(half)).token());
            }
            Question page = question.inPagesOf(PAGE).with("AFTER", requireNonNull(token.get()));
            return time(
                () -> rig.client(via).query(twins, page).lines(), it -> page.check(expected, it));
          };
      steps.add(new Step(title, via, task, null));
    }
  }

  /** Finds random rows by their first {@code v}. The twin gets the same rows by key. */
  void lookUp(String title, Twins twins, String index, int rows) {
    Step.Task task =
        round ->
            time(
                () -> {
                  for (String key : randomKeys(round, rows)) {
                    Question question = Question.is("v", "v" + key).through(index);
                    question.check(List.of(key + " v" + key), allPages(Via.JAVA, twins, question));
                  }
                });
    Step.Task gets =
        round ->
            time(
                () -> {
                  try (Table table = twins.connection().getTable(twins.plain())) {
                    for (String key : randomKeys(round, rows)) {
                      Question question = Question.is("v", "v" + key);
                      String line = question.line(table.get(new Get(toBytes(key))));
                      question.check(List.of(key + " v" + key), List.of(line));
                    }
                  }
                });
    steps.add(new Step(LOOKUPS + " " + title, Via.JAVA, task, gets));
  }

  private static List<String> randomKeys(int seed, int rows) {
    return new Random(seed).ints(LOOKUPS, 0, rows).mapToObj(Twins::key).toList();
  }

  void status(Twins twins) {
    for (Via via : Via.values()) {
      Step.Task task =
          round -> time(() -> rig.client(via).isReady(twins), it -> require(it, "Not ready"));
      steps.add(new Step("status", via, task, null));
    }
  }

  void verify(String title, Twins twins, String index, int rows) {
    Step.Task task =
        round -> time(() -> twins.verify(index), it -> require(it == rows, it + " rows verified"));
    steps.add(new Step(title, Via.JAVA, task, null));
  }

  /** Runs the command, which must print a certain text. */
  void command(String title, String expected, String... arguments) {
    Step.Task task =
        round ->
            time(
                () -> String.join("\n", rig.command.run(arguments)),
                printed -> require(printed.contains(expected), "It printed: " + printed));
    steps.add(new Step(title, Via.COMMAND, task, null));
  }

  /** Returns the path of a new file. */
  String file(String text) throws IOException {
    Path file = Files.createTempFile(rig.scratch.directory("files"), "sweep", null);
    return Files.writeString(file, text).toString();
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }
}
