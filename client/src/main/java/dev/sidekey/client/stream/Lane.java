package dev.sidekey.client.stream;

import dev.sidekey.client.lease.ReadyIndex;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.ParsedKey;
import java.util.Arrays;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Key ranges of one index behind a common prefix, such as a bucket. An entry's position is the rest
 * of its key up to the end of its row, so lanes can be merged by what follows their prefixes. If
 * the prefix holds every part, the position is the row key itself.
 */
public final class Lane {
  private static final byte[] EMPTY = {};

  final ReadyIndex index;
  final KeyRanges keys;
  private final byte[] prefix;
  private final boolean byRow;

  public Lane(ReadyIndex index, byte[] prefix, KeyRanges suffixes, boolean byRow) {
    this.index = index;
    this.prefix = prefix;
    this.keys = suffixes.under(prefix);
    this.byRow = byRow;
  }

  public boolean contains(byte[] key) {
    return keys.contains(key);
  }

  public byte[] position(byte[] key, byte[] row) {
    if (byRow) {
      return row;
    }
    int end = key.length - 1;
    if (index.entries().keyFamily() != null) {
      int last = index.index().key().size() - 1;
      end = index.keys().parse(key).end(last) + index.keys().atRow(EMPTY, row).length;
    }
    return Arrays.copyOfRange(key, prefix.length, end);
  }

  /** A key below which no entry has this position or a later one. */
  byte[] leastKey(byte[] position) {
    return byRow ? index.keys().atRow(prefix, position) : Bytes.add(prefix, position);
  }

  /** Whether no entry of these rows has this position or a later one. */
  boolean isPast(ByteRange rows, byte[] position) {
    return byRow && rows.endsBy(position);
  }

  Candidate candidate(byte[] key, ParsedKey parsed, byte[] value, boolean confirmed) {
    StoredEntry entry = new StoredEntry(index, key, parsed, value, confirmed);
    return new Candidate(position(key, parsed.row()), parsed.row(), null, entry);
  }
}
