package dev.sidekey.mapreduce;

import dev.sidekey.entry.RowEntries;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.OfflineLoad;
import dev.sidekey.format.proto.Span;
import dev.sidekey.format.proto.Undecodable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.jspecify.annotations.Nullable;

/** What the servers must know of the rows besides their entries. Each map task saves its own. */
final class Findings {
  /** A bulk load passes over files that are in no family's directory. */
  private static final String FILE = "findings";

  private static final int MAX_SAMPLES = 5;

  /** Every lease carries them. */
  private static final int MAX_RANGES = 50;

  private final Undecodable.Builder undecodable = Undecodable.newBuilder();
  private boolean hasRecheck;
  private byte @Nullable [] firstLeft;
  private byte[] lastLeft = new byte[0];

  void add(RowEntries row) {
    add(row.overflowed(), row.undecodable().size(), row.undecodable());
  }

  /** Rows must come in order. All between the first and the last are left too. */
  void leaveToServers(byte[] row) {
    firstLeft = firstLeft == null ? row : firstLeft;
    lastLeft = row;
  }

  /** Hadoop keeps the file only if this attempt at the task is the one that counts. */
  void save(TaskInputOutputContext<?, ?, ?, ?> task) throws IOException, InterruptedException {
    OfflineLoad.Builder load = load();
    if (firstLeft != null) {
      load.addSpans(span(firstLeft, ByteRange.after(lastLeft), false));
    }
    Path file = FileOutputFormat.getPathForWorkFile(task, FILE, "");
    try (OutputStream out = file.getFileSystem(task.getConfiguration()).create(file)) {
      load.build().writeTo(out);
    }
  }

  /** The findings of all tasks. */
  static OfflineLoad.Builder gather(Workspace workspace) throws IOException {
    Findings all = new Findings();
    List<ByteRange> left = new ArrayList<>();
    for (FileStatus file :
        workspace.fileSystem.listStatus(workspace.output(), it -> it.getName().startsWith(FILE))) {
      try (InputStream in = workspace.fileSystem.open(file.getPath())) {
        OfflineLoad task = OfflineLoad.parseFrom(in);
        Undecodable values = task.getUndecodable();
        all.add(task.getHasRecheck(), values.getCount(), values.getSamplesList());
        for (Span span : task.getSpansList()) {
          left.add(new ByteRange(span.getStart().toByteArray(), span.getEnd().toByteArray()));
        }
      }
    }
    return all.load().addAllSpans(coverAllBut(left));
  }

  /** Spans of the whole key space. If the disjoint ranges are many, neighbours are joined. */
  static List<Span> coverAllBut(List<ByteRange> left) {
    left.sort(Comparator.comparing(ByteRange::start, Bytes.BYTES_COMPARATOR));
    List<Span> spans = new ArrayList<>();
    int step = left.size() / MAX_RANGES + 1;
    byte[] next = new byte[0];
    for (int i = 0; i < left.size(); i += step) {
      byte[] start = left.get(i).start();
      if (Bytes.compareTo(next, start) < 0) {
        spans.add(span(next, start, true));
      }
      next = left.get(Math.min(left.size(), i + step) - 1).end();
      spans.add(span(start, next, false));
    }
    spans.add(span(next, new byte[0], true));
    return spans;
  }

  private void add(boolean recheck, long count, List<String> samples) {
    hasRecheck |= recheck;
    if (count > 0) {
      undecodable.setCount(undecodable.getCount() + count);
      samples.stream()
          .limit(MAX_SAMPLES - undecodable.getSamplesCount())
          .forEach(undecodable::addSamples);
    }
  }

  private OfflineLoad.Builder load() {
    return OfflineLoad.newBuilder().setHasRecheck(hasRecheck).setUndecodable(undecodable);
  }

  private static Span span(byte[] start, byte[] end, boolean covered) {
    return Span.newBuilder()
        .setStart(Wire.of(start))
        .setEnd(Wire.of(end))
        .setCovered(covered)
        .build();
  }
}
