package dev.sidekey.format;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import dev.sidekey.format.proto.EntriesRequest;
import dev.sidekey.format.proto.Request;
import dev.sidekey.format.proto.VerifyRequest;
import java.io.IOException;

/**
 * Parses a client's request at a bounded cost. A field can take two bytes to send and forty to
 * hold, so the fields are counted before any is built.
 */
public final class RequestReader {
  private static final int MAX_BYTES = 16 << 20;

  /** A range or suspect is three fields, and the rest is room for a later release. */
  private static final int MAX_FIELDS = 5 * Math.max(Calls.MAX_RANGES, Calls.MAX_VERIFY_KEYS);

  private static final int TOP = 0;
  private static final int INNERMOST = -1;

  private final CodedInputStream in;
  private int fields;

  private RequestReader(byte[] serialized) {
    in = CodedInputStream.newInstance(serialized);
  }

  /**
   * Reads the value of {@link Calls#REQUEST_ATTRIBUTE}.
   *
   * @throws IllegalArgumentException if it is no request, or too large a one
   */
  public static Request read(byte[] serialized) {
    if (serialized.length > MAX_BYTES) {
      throw new IllegalArgumentException("larger than " + MAX_BYTES + " bytes");
    }
    try {
      new RequestReader(serialized).count(TOP);
      return Request.parseFrom(serialized);
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /**
   * Goes through one message.
   *
   * @param call the field of the request that it is, or one of the two other levels
   */
  private void count(int call) throws IOException {
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      if (++fields > MAX_FIELDS) {
        throw new IllegalArgumentException("more than " + MAX_FIELDS + " fields");
      }
      int type = WireFormat.getTagWireType(tag);
      int number = WireFormat.getTagFieldNumber(tag);
      if (type == WireFormat.WIRETYPE_START_GROUP || type == WireFormat.WIRETYPE_END_GROUP) {
        throw new IllegalArgumentException("a protobuf group, which no request has");
      }
      if (type == WireFormat.WIRETYPE_LENGTH_DELIMITED && isMessage(call, number)) {
        int outer = in.pushLimit(in.readRawVarint32());
        count(call == TOP ? number : INNERMOST);
        in.popLimit(outer);
      } else {
        in.skipField(tag);
      }
    }
  }

  private static boolean isMessage(int call, int field) {
    return (call == TOP && Request.CallCase.forNumber(field) != null)
        || (call == Request.ENTRIES_FIELD_NUMBER && field == EntriesRequest.RANGES_FIELD_NUMBER)
        || (call == Request.VERIFY_FIELD_NUMBER && field == VerifyRequest.SUSPECTS_FIELD_NUMBER);
  }
}
