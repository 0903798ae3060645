package dev.sidekey.client.run;

import dev.sidekey.client.QueryException;
import dev.sidekey.client.plan.Plan;
import dev.sidekey.client.plan.Question;
import dev.sidekey.client.stream.KeyRanges;
import dev.sidekey.format.ByteRange;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.zip.CRC32;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Where a query stopped. It holds all that another process needs to go on. */
public final class PageToken {
  private static final int VERSION = 1;
  private static final int MAX_LENGTH = 16 << 20;

  /** A query that finds a tenth as many rows to recheck in an index scans the table instead. */
  private static final int MAX_RANGES = 100_000;

  final long query;
  final long sequence;

  /** Of the last row; null if there was none. */
  final byte @Nullable [][] rank;

  final Strays strays;

  private PageToken(long query, long sequence, byte @Nullable [][] rank, Strays strays) {
    this.query = query;
    this.sequence = sequence;
    this.rank = rank;
    this.strays = strays;
  }

  /** An ordered query finds its strays anew for each page. */
  static String write(TableName table, Plan plan, byte @Nullable [][] rank, Strays strays) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeByte(VERSION);
      out.writeLong(digest(table, plan.question));
      out.writeLong(digest(plan.sequence()));
      out.writeShort(rank == null ? 0 : rank.length);
      for (int i = 0; rank != null && i < rank.length; i++) {
        out.writeBoolean(rank[i] != null);
        if (rank[i] != null) {
          writeBytes(out, rank[i]);
        }
      }
      if (plan.order == null) {
        for (Map.Entry<byte[], KeyRanges> group : strays.groups.entrySet()) {
          writeBytes(out, group.getKey());
          out.writeInt(group.getValue().list().size());
          for (ByteRange range : group.getValue().list()) {
            writeBytes(out, range.start());
            writeBytes(out, range.end());
          }
        }
      }
      out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.toByteArray());
  }

  /**
   * Takes a token apart.
   *
   * @throws QueryException if the text is no token
   */
  public static PageToken read(String text) {
    ByteBuffer in = unwrap(text);
    if (in.get() != VERSION) {
      throw new QueryException("The page token is from another release of Sidekey; start again");
    }
    try {
      long query = in.getLong();
      long sequence = in.getLong();
      byte[] @Nullable [] rank = new byte[in.getChar()][];
      for (int i = 0; i < rank.length; i++) {
        rank[i] = in.get() == 0 && i < rank.length - 1 ? null : readBytes(in);
      }
      Map<byte[], KeyRanges> groups = new TreeMap<>(Bytes.BYTES_COMPARATOR);
      int parts = 0;
      while (in.hasRemaining()) {
        byte[] since = readBytes(in);
        List<ByteRange> ranges = new ArrayList<>();
        int count = in.getInt();
        if (count <= 0 || count > MAX_RANGES - parts) {
          throw garbage();
        }
        for (parts += count; count > 0; count--) {
          ranges.add(new ByteRange(readBytes(in), readBytes(in)));
        }
        groups.put(since, KeyRanges.of(ranges));
      }
      return new PageToken(query, sequence, rank.length == 0 ? null : rank, Strays.of(groups));
    } catch (BufferUnderflowException e) {
      throw garbage();
    }
  }

  /**
   * The first of the plans that can go on from here.
   *
   * @throws QueryException if the token is another query's, or no plan has its order of rows
   */
  public Plan choose(TableName table, List<Plan> plans) {
    if (query != digest(table, plans.get(0).question)) {
      throw new QueryException(
          "The page token is for another query; use it with the same table, condition, parameters,"
              + " selection and order");
    }
    for (Plan plan : plans) {
      if (sequence == digest(plan.sequence())) {
        if (rank != null && rank.length != (plan.order == null ? 2 : plan.order.length())) {
          throw garbage();
        }
        requireRows(table, plan);
        return plan;
      }
    }
    throw new QueryException(
        "The indexes have changed since the page token was made, so rows would come in another"
            + " order; start again. A query with an order can be paged across such changes");
  }

  /** HBase finds a row's region by a name made of the table's, the row and 16 more bytes. */
  private void requireRows(TableName table, Plan plan) {
    int longest = HConstants.MAX_ROW_LENGTH - table.getName().length - 16;
    if ((rank != null
            && (plan.order != null || plan.path.isByRow() || Strays.isScanned(rank))
            && rank[rank.length - 1].length >= longest)
        || strays.all().list().stream()
            .anyMatch(rows -> Math.max(rows.start().length, rows.end().length) > longest)) {
      throw new QueryException("The page token names a longer row than HBase can look up");
    }
  }

  private static ByteBuffer unwrap(String text) {
    byte[] bytes;
    try {
      bytes = Base64.getUrlDecoder().decode(text.length() > MAX_LENGTH ? "" : text.trim());
    } catch (IllegalArgumentException e) {
      throw garbage();
    }
    int length = bytes.length - Integer.BYTES;
    if (length < 1 || Bytes.toInt(bytes, length) != checksum(bytes, length)) {
      throw garbage();
    }
    return ByteBuffer.wrap(bytes, 0, length);
  }

  private static QueryException garbage() {
    return new QueryException("That is not a page token, or it was cut short or changed");
  }

  private static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static byte[] readBytes(ByteBuffer in) {
    int length = in.getInt();
    if (length < 0 || length > in.remaining()) {
      throw garbage();
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }

  private static long digest(TableName table, Question question) {
    return digest(table + "\n" + question.definition());
  }

  private static long digest(String text) {
    return UUID.nameUUIDFromBytes(Bytes.toBytes(text)).getLeastSignificantBits();
  }
}
