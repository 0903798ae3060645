package dev.sidekey.cli;

import dev.sidekey.client.admin.IndexSample;
import dev.sidekey.client.admin.Installer;
import dev.sidekey.client.admin.Sampler;
import dev.sidekey.field.Field;
import dev.sidekey.field.JavaValues;
import dev.sidekey.field.RowValues;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.Spec;
import dev.sidekey.spec.SpecException;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.TableDescriptor;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "advise", description = "Samples a table, and says how a spec would fare on it.")
final class AdviseCommand extends Subcommand {
  private static final int SHOWN_ROWS = 5;
  private static final int SHOWN_CHARS = 60;

  /** The share of entries above which one value is a hot spot. */
  private static final double HOT = 0.2;

  @Mixin private SpecFile file = new SpecFile();

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "The most rows to read. Default: ${DEFAULT-VALUE}.")
  private int rows = Sampler.DEFAULT_ROWS;

  @Override
  public Integer call() throws IOException, SpecException {
    Spec spec = file.read();
    PrintWriter out = main.terminal.out;
    try (Connection connection = main.connect()) {
      TableDescriptor table = new Installer(connection).check(spec);
      List<IndexSample> samples = new ArrayList<>();
      spec.indexes().values().forEach(index -> samples.add(new IndexSample(index)));
      List<Result> shown = new ArrayList<>();
      Sampler.Extent extent =
          sample(
              main.terminal,
              new Sampler(connection, spec.table(), rows),
              keepSome(shown).andThen(row -> samples.forEach(sample -> sample.add(row))));
      out.printf(
          "%s: sampled %s of %s%s in %s%n",
          spec.table(),
          Text.number(extent.sampledRows()),
          extent.isWhole() ? "" : "about ",
          Text.count(extent.estimatedRows(), "row", "rows"),
          Text.count(extent.regions(), "region", "regions"));
      if (!shown.isEmpty()) {
        out.printf("%nRows as decoded%n");
        printRows(spec, shown);
        long regionBytes =
            table.getMaxFileSize() > 0
                ? table.getMaxFileSize()
                : connection
                    .getConfiguration()
                    .getLong(HConstants.HREGION_MAX_FILESIZE, HConstants.DEFAULT_MAX_FILE_SIZE);
        samples.forEach(sample -> printIndex(sample, extent, regionBytes));
      }
      printWayBack(spec.table());
      return Main.DONE;
    }
  }

  static Sampler.Extent sample(Terminal terminal, Sampler sampler, Consumer<Result> each)
      throws IOException {
    try (Progress progress = new Progress(terminal, "Sampling")) {
      AtomicInteger read = new AtomicInteger();
      Sampler.Extent extent =
          sampler.read(
              each.andThen(row -> progress.update(read.incrementAndGet(), sampler.maxRows())));
      progress.finish();
      return extent;
    }
  }

  /** Reservoir sampling, so that the rows shown come from all over the table. */
  private static Consumer<Result> keepSome(List<Result> kept) {
    Random random = new Random(0);
    AtomicInteger seen = new AtomicInteger();
    return row -> {
      int place = random.nextInt(seen.incrementAndGet());
      if (kept.size() < SHOWN_ROWS) {
        kept.add(row);
      } else if (place < SHOWN_ROWS) {
        kept.set(place, row);
      }
    };
  }

  private void printRows(Spec spec, List<Result> shown) {
    List<String> headings = new ArrayList<>(Arrays.asList(Field.ROW_KEY.name()));
    headings.addAll(spec.fields().keySet());
    Columns columns = new Columns(main.terminal.out, headings);
    for (Result result : shown) {
      RowValues row = RowValues.of(result.getRow(), result.rawCells());
      List<String> cells = new ArrayList<>(Arrays.asList(brief(row.key())));
      for (Field field : spec.fields().values()) {
        List<Object> values = JavaValues.ofRow(field, row);
        cells.add(values.isEmpty() ? "NULL" : brief(values.size() == 1 ? values.get(0) : values));
      }
      columns.add(cells);
    }
    columns.flush();
  }

  private static String brief(Object value) {
    String text = Text.value(value);
    return text.codePointCount(0, text.length()) <= SHOWN_CHARS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, SHOWN_CHARS - 3)) + "...";
  }

  private void printIndex(IndexSample sample, Sampler.Extent extent, long regionBytes) {
    Index index = sample.index();
    double scale = (double) extent.estimatedRows() / extent.sampledRows();
    main.terminal.out.printf("%n%s%n", CheckCommand.describe(index));
    Object commonest = sample.commonestValue();
    if (commonest == null) {
      line("Entries", "none in the sample; check the field's column, its type and any where");
    } else {
      long bytes = (long) (sample.bytes() * scale);
      line(
          "Entries",
          String.format(
              "about %s, for %s of rows",
              Text.number((long) (sample.entries() * scale)),
              Text.percent((double) sample.indexedRows() / extent.sampledRows())));
      line("Size", "about " + Text.size(bytes) + " before compression");
      line(
          "Regions",
          index.scope() == Index.Scope.LOCAL
              ? "none of its own; a query asks all " + extent.regions() + " of the table's"
              : "at least " + Text.number(1 + bytes / regionBytes));
      line(
          "Rows per value",
          String.format(
              Locale.ROOT,
              "%.1f in the sample, over %s of %s",
              sample.rowsPerValue(),
              Text.count(sample.distinctValues(), "value", "values"),
              index.key().get(0).field()));
      line(
          "Skew",
          Text.percent(sample.commonestShare()) + " of entries have the value " + brief(commonest));
      line("Hot spot", hotSpot(sample));
    }
    if (sample.overflowedRows() > 0) {
      line(
          "Oversized",
          Text.count(sample.overflowedRows(), "row has", "rows have")
              + " too many entries; every query reads such rows");
    }
    line("Undecodable", sample.undecodableShare() == 0 ? "none" : undecodable(sample));
  }

  private static String hotSpot(IndexSample sample) {
    Index index = sample.index();
    if (index.scope() == Index.Scope.LOCAL) {
      return "unlikely: entries are spread as their rows are";
    }
    if (sample.isRising() && index.buckets() == 1) {
      return "likely: the key follows time, so new entries go to one region; set buckets";
    }
    if (sample.commonestShare() > HOT
        && sample.rowsPerValue() > 1
        && (index.buckets() == 1 || index.bucketByValue())) {
      return "possible: one value takes many of the writes; set buckets by row, or scope: local";
    }
    return "unlikely";
  }

  static String undecodable(IndexSample sample) {
    return Text.percent(sample.undecodableShare())
        + " of sampled rows with a value do not decode; check type and stored"
        + "\n    "
        + String.join("\n    ", sample.undecodableExamples());
  }

  private void printWayBack(TableName table) {
    String snapshot = table.getNameAsString().replace(':', '.') + "-before-sidekey";
    main.terminal.out.printf("%nThe way back%n");
    line("Before", String.format("snapshot '%s', '%s'", table, snapshot));
    line("Stop one index", "sidekey disable " + table + " INDEX");
    line("Remove Sidekey", "sidekey uninstall " + table);
    line(
        "Last resort",
        String.format(
            "disable '%1$s'; restore_snapshot '%2$s'; enable '%1$s'  # loses later writes",
            table, snapshot));
  }

  private void line(String label, String text) {
    main.terminal.out.printf("  %-16s%s%n", label, Text.lines(text));
  }
}
