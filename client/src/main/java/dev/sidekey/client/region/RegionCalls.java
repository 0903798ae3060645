package dev.sidekey.client.region;

import dev.sidekey.client.IndexNotReadyException;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Calls;
import dev.sidekey.format.proto.Reply;
import dev.sidekey.format.proto.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Sends requests to the regions of one table. HBase routes and retries them. Thread-safe.
 *
 * <p>Each method throws {@link IndexNotReadyException} if a region does not run Sidekey.
 */
public final class RegionCalls {
  /** No row is empty, so this is the least. A region that ends here holds none. */
  private static final byte[] FIRST_ROW = {0};

  /** A round is repeated only if regions split or merged since the last. */
  private static final int MAX_ROUNDS = 100;

  private final Connection connection;
  private final TableName name;
  private final Deadline deadline;

  public RegionCalls(Connection connection, TableName name) {
    this(connection, name, Deadline.NONE);
  }

  RegionCalls(Connection connection, TableName name, Deadline deadline) {
    this.deadline = deadline;
    this.connection = connection;
    this.name = name;
  }

  /** Asks the region of a row. An empty row stands for the first. */
  public Reply call(byte[] row, Request request) throws IOException {
    return call(Collections.singletonList(row), Collections.singletonList(request)).get(0);
  }

  /** Sends each request to the region of its row, in one call to each server. */
  public List<Reply> call(List<byte[]> rows, List<Request> requests) throws IOException {
    List<Get> gets = new ArrayList<>(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      gets.add(Calls.get(rows.get(i).length == 0 ? FIRST_ROW : rows.get(i), requests.get(i)));
    }
    List<Reply> replies = new ArrayList<>(gets.size());
    try (Table table = deadline.table(connection, name)) {
      for (Result result : table.get(gets)) {
        Reply reply = Calls.reply(result.rawCells());
        if (reply == null) {
          throw new IndexNotReadyException(
              "Table " + name + " does not run Sidekey; install it with: sidekey apply SPEC");
        }
        replies.add(reply);
      }
    }
    return replies;
  }

  /** Asks every region. The replies are in order, and each row is in the range of exactly one. */
  public List<Reply> callAll(Request request) throws IOException {
    NavigableMap<byte[], Reply> replies = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (int round = 0; round < MAX_ROUNDS; round++) {
      List<byte[]> rows = new ArrayList<>();
      for (ByteRange gap : gaps(replies.values())) {
        regions(gap).forEach(region -> rows.add(region.start()));
      }
      if (rows.isEmpty()) {
        return new ArrayList<>(replies.values());
      }
      for (Reply reply : call(rows, Collections.nCopies(rows.size(), request))) {
        ByteRange range = range(reply);
        if (round > 0) {
          replies.values().removeIf(older -> !range(older).intersect(range).isEmpty());
        }
        replies.put(range.start(), reply);
      }
      dropOverlaps(replies);
    }
    throw new IOException("The regions of " + name + " keep changing; try again later");
  }

  /** A range of rows, cut where the connection believes that regions end. It may be wrong. */
  public List<ByteRange> regions(ByteRange rows) throws IOException {
    List<ByteRange> pieces = new ArrayList<>();
    try (RegionLocator locator = connection.getRegionLocator(name)) {
      byte[] start = rows.start().length == 0 ? FIRST_ROW : rows.start();
      while (start.length > 0 && !rows.endsBy(start)) {
        byte[] end = locator.getRegionLocation(start).getRegion().getEndKey();
        pieces.add(new ByteRange(start, end).intersect(rows));
        start = end;
      }
    }
    return pieces;
  }

  /** The rows of the region that replied. */
  public static ByteRange range(Reply reply) {
    return new ByteRange(reply.getStart().toByteArray(), reply.getEnd().toByteArray());
  }

  /** Regions can change within one round too. */
  private static void dropOverlaps(NavigableMap<byte[], Reply> replies) {
    ByteRange last = null;
    for (Reply reply : new ArrayList<>(replies.values())) {
      ByteRange range = range(reply);
      if (last == null || last.endsBy(range.start())) {
        last = range;
      } else {
        replies.remove(range.start());
      }
    }
  }

  private static List<ByteRange> gaps(Iterable<Reply> inOrder) {
    List<ByteRange> gaps = new ArrayList<>();
    byte[] next = FIRST_ROW;
    for (Reply reply : inOrder) {
      ByteRange range = range(reply);
      if (Bytes.compareTo(next, range.start()) < 0) {
        gaps.add(new ByteRange(next, range.start()));
      }
      next = range.end();
    }
    if (next.length > 0) {
      gaps.add(new ByteRange(next, new byte[0]));
    }
    return gaps;
  }
}
