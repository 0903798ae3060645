package dev.sidekey.format;

import dev.sidekey.format.proto.Reply;
import dev.sidekey.format.proto.Request;
import java.io.IOException;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellBuilderFactory;
import org.apache.hadoop.hbase.CellBuilderType;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * How a request and its reply travel. The request is an attribute of an ordinary Get, so the client
 * batches, routes and retries it like any other, and no endpoint is needed.
 */
public final class Calls {
  /** The Get attribute that holds a serialized request. */
  public static final String REQUEST_ATTRIBUTE = "sidekey.request";

  /** A Scan with this attribute, whatever its value, is never sped up by an index. */
  public static final String PLAIN_SCAN_ATTRIBUTE = "sidekey.plain";

  public static final int MAX_RANGES = 10_000;
  public static final int MAX_REFRESH_KEYS = 1_000;
  public static final int MAX_VERIFY_KEYS = 10_000;

  private static final byte[] REPLY = Bytes.toBytes("reply");

  private Calls() {}

  /** The Get that takes a request to the region of a row. */
  public static Get get(byte[] row, Request request) throws IOException {
    return new Get(row)
        // The Get itself runs, so that access is checked. This way it opens no file.
        .setTimeRange(0, 0)
        .setAttribute(
            REQUEST_ATTRIBUTE, request.toBuilder().setFormat(Format.VERSION).build().toByteArray());
  }

  public static Cell replyCell(byte[] row, Reply reply) {
    return CellBuilderFactory.create(CellBuilderType.SHALLOW_COPY)
        .setRow(row)
        .setFamily(AnchorLayout.FAMILY)
        .setQualifier(REPLY)
        .setType(Cell.Type.Put)
        .setValue(reply.toByteArray())
        .build();
  }

  /** The reply in a Get's result, or null if the region does not run Sidekey. */
  public static @Nullable Reply reply(Cell @Nullable [] result) throws IOException {
    if (result == null
        || result.length != 1
        || !CellUtil.matchingColumn(result[0], AnchorLayout.FAMILY, REPLY)) {
      return null;
    }
    Reply reply = Reply.parseFrom(CellUtil.cloneValue(result[0]));
    Format.check(reply.getFormat(), "The region server's reply");
    return reply;
  }
}
