package dev.sidekey.coprocessor.global;

import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.format.Calls;
import dev.sidekey.format.Format;
import dev.sidekey.format.proto.Refusal;
import dev.sidekey.format.proto.Reply;
import dev.sidekey.format.proto.ShipmentReply;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** The answer to a shipment: which of its regions did not store their changes, and why. */
public final class Receipt {
  private final Map<String, IOException> failures = new HashMap<>();

  /** For a call that failed as a whole. Only the table that it went by is to blame for good. */
  static Receipt ofLost(List<Lot> lots, IndexTable via, Throwable cause) {
    Receipt receipt = new Receipt();
    for (Lot lot : lots) {
      boolean own = lot.table.equals(via) && cause instanceof IOException;
      receipt.fail(lot.region(), own ? (IOException) cause : new IOException(cause));
    }
    return receipt;
  }

  void fail(String region, IOException failure) {
    failures.put(region, failure);
  }

  @Nullable IOException failureOf(String region) {
    return failures.get(region);
  }

  public Result toResult(byte[] row) {
    ShipmentReply.Builder reply = ShipmentReply.newBuilder();
    failures.forEach(
        (region, failure) ->
            reply.putRefusals(
                region,
                Refusal.newBuilder()
                    .setReason(Trouble.describe(failure))
                    .setLasting(failure instanceof DoNotRetryIOException)
                    .build()));
    Reply whole = Reply.newBuilder().setFormat(Format.VERSION).setShipment(reply).build();
    return Result.create(new Cell[] {Calls.replyCell(row, whole)});
  }

  static Receipt in(Result result) throws IOException {
    Reply reply = Calls.reply(result.rawCells());
    if (reply == null || !reply.hasShipment()) {
      throw new IOException("the region does not run Sidekey");
    }
    Receipt receipt = new Receipt();
    reply
        .getShipment()
        .getRefusalsMap()
        .forEach(
            (region, refusal) ->
                receipt.fail(
                    region,
                    refusal.getLasting()
                        ? new DoNotRetryIOException(refusal.getReason())
                        : new IOException(refusal.getReason())));
    return receipt;
  }
}
