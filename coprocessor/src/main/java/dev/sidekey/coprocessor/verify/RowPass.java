package dev.sidekey.coprocessor.verify;

import dev.sidekey.coprocessor.rows.RowReader;
import dev.sidekey.entry.Entry;
import dev.sidekey.entry.RowEntries;
import dev.sidekey.entry.RowHistory;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Calls;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.VerifyReply;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.hbase.util.Bytes;

/** From a chunk of rows to their entries: suspects those that seem missing or stale. */
final class RowPass {
  private static final long MAX_BYTES_READ = 16 << 20;

  private final Subject subject;
  private final VerifyReply.Builder reply;
  private final Map<byte[], RowEntries> wanted = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final NavigableSet<byte[]> keys = new TreeSet<>(Bytes.BYTES_COMPARATOR);

  RowPass(Subject subject, VerifyReply.Builder reply) {
    this.subject = subject;
    this.reply = reply;
  }

  Suspects run(ByteRange rows) throws IOException {
    Suspects suspects = new Suspects();
    Coverage coverage = new Coverage(subject.live, subject.index);
    ByteRange covered = coverage.firstIn(rows);
    if (covered == null) {
      reply.setUncovered(!rows.isEmpty());
      return suspects;
    }
    reply.setUncovered(!Arrays.equals(covered.start(), rows.start()));
    if (!Arrays.equals(covered.end(), rows.end())) {
      reply.setResume(Wire.of(covered.end()));
    }
    read(covered);
    Map<byte[], StoredEntry> stored = subject.store.get(keys);
    Judge judge = new Judge(subject);
    long floor = Objects.requireNonNull(coverage.spanOf(covered.start())).getFloor();
    for (Map.Entry<byte[], RowEntries> row : wanted.entrySet()) {
      for (Entry entry : row.getValue().all()) {
        if (judge.ofWanted(entry, stored.get(entry.key()), floor) != null) {
          suspects.add(row.getKey(), entry.key());
        }
      }
    }
    return suspects;
  }

  private void read(ByteRange range) throws IOException {
    long bytes = 0;
    try (RowReader.Rows rows = subject.reader.scan(range, subject.wholeRow())) {
      for (RowHistory row = rows.next(); row != null; row = rows.next()) {
        boolean full =
            Math.max(wanted.size(), keys.size()) >= Calls.MAX_VERIFY_KEYS
                || bytes >= Subject.MAX_BYTES
                || rows.bytes() >= MAX_BYTES_READ;
        if (full && !wanted.isEmpty()) {
          reply.setResume(Wire.of(row.row()));
          break;
        }
        RowEntries entries = subject.index.entries.of(row);
        wanted.put(row.row(), entries);
        for (Entry entry : entries.all()) {
          keys.add(entry.key());
          bytes += entry.key().length + entry.value().length;
        }
      }
    }
    reply.setRowsRead(wanted.size()).setEntries(keys.size());
    reply.setRows(wanted.values().stream().filter(row -> !row.all().isEmpty()).count());
  }
}
