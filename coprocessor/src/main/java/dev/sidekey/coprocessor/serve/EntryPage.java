package dev.sidekey.coprocessor.serve;

import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Calls;
import dev.sidekey.format.ParsedKey;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.EntriesReply;
import dev.sidekey.format.proto.EntriesRequest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One reply's worth of entries. Whatever a client asks for, it is bounded in size and in work. */
final class EntryPage implements LocalEntries.Visitor {
  private static final int MAX_ENTRIES = 10_000;
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_VISITS = 200_000;

  final List<ByteRange> ranges = new ArrayList<>();
  final EntriesReply.Builder reply = EntriesReply.newBuilder();
  final int limit;

  private final long maxBytes;
  private int bytes;
  private int visits;

  /**
   * Starts a page.
   *
   * @throws IllegalArgumentException if the request is not well formed
   */
  EntryPage(EntriesRequest request) {
    if (request.getRangesCount() > Calls.MAX_RANGES) {
      throw new IllegalArgumentException("more than " + Calls.MAX_RANGES + " key ranges");
    }
    for (EntriesRequest.KeyRange asked : request.getRangesList()) {
      ByteRange range = new ByteRange(asked.getFrom().toByteArray(), asked.getTo().toByteArray());
      if (!ranges.isEmpty() && !ranges.get(ranges.size() - 1).endsBy(range.start())) {
        throw new IllegalArgumentException("key ranges that overlap or are out of order");
      }
      if (!range.isEmpty()) {
        ranges.add(range);
      }
    }
    limit = (int) Math.max(1, Math.min(MAX_ENTRIES, Integer.toUnsignedLong(request.getLimit())));
    long askedBytes = Integer.toUnsignedLong(request.getMaxBytes());
    maxBytes = askedBytes == 0 ? MAX_BYTES : Math.min(MAX_BYTES, askedBytes);
  }

  @Override
  public boolean visit(byte[] key, @Nullable ParsedKey entry, byte[] value) {
    return visit(key, entry, value, 0);
  }

  /** For a caller who may see every key, since any can come back as the one to resume from. */
  boolean visit(byte[] key, @Nullable ParsedKey entry, byte[] value, long confirmed) {
    if ((isFull() && entry != null) || ++visits > MAX_VISITS) {
      reply.setResume(Wire.of(key));
      return false;
    }
    if (entry != null) {
      add(key, value, confirmed);
    }
    return true;
  }

  void add(byte[] key, byte[] value, long confirmed) {
    reply.addEntries(
        EntriesReply.Entry.newBuilder()
            .setKey(Wire.of(key))
            .setValue(Wire.of(value))
            .setConfirmed(confirmed));
    bytes += key.length + value.length;
  }

  boolean isFull() {
    return reply.getEntriesCount() >= limit || bytes >= maxBytes;
  }
}
