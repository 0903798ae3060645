package dev.sidekey.fuzz;

import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.format.Calls;
import dev.sidekey.format.Format;
import dev.sidekey.format.KeyFormat;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.DrainRequest;
import dev.sidekey.format.proto.EntriesRequest;
import dev.sidekey.format.proto.LeaseRequest;
import dev.sidekey.format.proto.RefreshRequest;
import dev.sidekey.format.proto.Request;
import dev.sidekey.format.proto.StatusRequest;
import dev.sidekey.format.proto.Suspect;
import dev.sidekey.format.proto.VerifyRequest;
import java.io.ByteArrayOutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;

/** Values for the attribute {@link Calls#REQUEST_ATTRIBUTE}. */
final class BadRequests {
  /** Just under the most that a server reads. */
  private static final int HUGE = (16 << 20) - 100;

  private final Mangler mangler;
  private final List<IndexStatus> indexes;

  BadRequests(Mangler mangler, List<IndexStatus> indexes) {
    this.mangler = mangler;
    this.indexes = indexes;
  }

  /** Noise, a damaged message, or a well-formed one with absurd contents. */
  byte[] next() {
    if (mangler.oneIn(10)) {
      return mangler.noise();
    }
    byte[] message = wellFormed().build().toByteArray();
    return mangler.oneIn(3) ? mangler.mangle(message) : message;
  }

  /** All must be refused. Most hold millions of parts that take two bytes each to send. */
  static Map<String, byte[]> oversized() {
    int entries = Request.ENTRIES_FIELD_NUMBER;
    int ranges = EntriesRequest.RANGES_FIELD_NUMBER;
    byte[] unknown = Mangler.repeat(field(15, new byte[0]), HUGE / 2);
    Map<String, byte[]> all = new LinkedHashMap<>();
    all.put("too many bytes", new byte[2 * HUGE]);
    all.put("one range too many", many(entries, ranges, Calls.MAX_RANGES + 1));
    all.put("ranges", many(entries, ranges, HUGE / 2));
    all.put("keys", many(Request.REFRESH_FIELD_NUMBER, RefreshRequest.KEYS_FIELD_NUMBER, HUGE / 2));
    all.put(
        "suspects",
        many(Request.VERIFY_FIELD_NUMBER, VerifyRequest.SUSPECTS_FIELD_NUMBER, HUGE / 2));
    all.put("calls", Mangler.repeat(many(entries, ranges, 1), HUGE / 4));
    all.put("unknown fields", unknown);
    all.put("unknown fields in a range", field(entries, field(ranges, unknown)));
    all.put("a group", Bytes.add(new byte[] {15 << 3 | 3}, unknown, new byte[] {15 << 3 | 4}));
    all.put("nested groups", Mangler.repeat(new byte[] {15 << 3 | 3}, HUGE));
    return all;
  }

  private Request.Builder wellFormed() {
    IndexStatus index = mangler.pick(indexes);
    int instance = mangler.oneIn(20) ? (int) mangler.number() : index.instance();
    Request.Builder request =
        Request.newBuilder().setFormat(mangler.oneIn(30) ? (int) mangler.number() : Format.VERSION);
    return switch (mangler.below(12)) {
      case 0 -> request.setLease(LeaseRequest.getDefaultInstance());
      case 1 -> request.setStatus(StatusRequest.getDefaultInstance());
      case 2 ->
          request.setDrain(
              DrainRequest.newBuilder().setInstance(instance).setStamp(mangler.number()));
      case 3, 4, 5 -> request.setEntries(entries(index).setInstance(instance));
      case 6, 7, 8 ->
          request.setRefresh(
              RefreshRequest.newBuilder()
                  .setInstance(instance)
                  .addAllKeys(keys(index).stream().map(Wire::of).toList()));
      default -> request.setVerify(verify(index).setInstance(instance));
    };
  }

  private EntriesRequest.Builder entries(IndexStatus index) {
    EntriesRequest.Builder request =
        EntriesRequest.newBuilder()
            .setRowStart(Wire.of(row()))
            .setRowEnd(Wire.of(row()))
            .setLimit((int) mangler.number())
            .setMaxBytes((int) mangler.number());
    List<byte[]> bounds =
        Stream.concat(keys(index).stream(), keys(index).stream())
            .sorted(mangler.oneIn(5) ? (a, b) -> 0 : Bytes.BYTES_COMPARATOR)
            .toList();
    for (int i = 0; i < bounds.size(); i += 2) {
      request.addRanges(
          EntriesRequest.KeyRange.newBuilder()
              .setFrom(Wire.of(bounds.get(i)))
              .setTo(Wire.of(i + 1 < bounds.size() ? bounds.get(i + 1) : new byte[0])));
    }
    return request;
  }

  private VerifyRequest.Builder verify(IndexStatus index) {
    VerifyRequest.Builder request =
        VerifyRequest.newBuilder()
            .setStepValue(mangler.below(7) - 1)
            .setId(mangler.number())
            .setRepair(mangler.oneIn(2))
            .setEpoch(mangler.oneIn(10) ? mangler.number() : 0)
            .setRowStart(Wire.of(row()))
            .setRowEnd(Wire.of(row()))
            .setKeyStart(Wire.of(mangler.oneIn(2) ? new byte[0] : key(index)))
            .setKeyEnd(Wire.of(mangler.oneIn(2) ? new byte[0] : key(index)));
    for (byte[] key : keys(index)) {
      request.addSuspects(Suspect.newBuilder().setRow(Wire.of(row())).setKey(Wire.of(key)));
    }
    return request;
  }

  private List<byte[]> keys(IndexStatus index) {
    return Stream.generate(() -> key(index)).limit(mangler.below(4)).toList();
  }

  /** A key that the index holds or could hold, perhaps damaged. */
  private byte[] key(IndexStatus index) {
    KeyFormat format = new KeyFormat(index.definition());
    byte[] city = Bytes.toBytes("c" + mangler.below(Parcels.CITIES));
    byte[] tag = mangler.oneIn(4) ? mangler.noise() : Bytes.toBytes("to");
    byte[] key =
        switch (mangler.oneIn(10) ? "" : index.name()) {
          case "covering" -> format.key(new byte[][] {city, Bytes.toBytes(7)}, row(), null);
          case "local" -> format.key(new byte[][] {city}, row(), null);
          case "tags", "local_tags" ->
              format.key(new byte[][] {tag, city}, row(), mangler.oneIn(2) ? tag : null);
          default -> format.recheckKey(row());
        };
    return switch (mangler.below(6)) {
      case 0 -> mangler.mangle(key);
      case 1 -> Bytes.add(key, mangler.noise());
      default -> key;
    };
  }

  private byte[] row() {
    return switch (mangler.below(5)) {
      case 0 -> mangler.noise();
      case 1 -> new byte[0];
      default -> Parcels.row(mangler.below(Parcels.ROWS));
    };
  }

  private static byte[] many(int call, int part, int count) {
    return field(call, Mangler.repeat(field(part, new byte[0]), count));
  }

  /** Encoded by hand, since a builder would need all the memory that the server must not use. */
  private static byte[] field(int number, byte[] content) {
    ByteArrayOutputStream head = new ByteArrayOutputStream();
    head.write(number << 3 | 2);
    int length = content.length;
    for (; length > 0x7F; length >>= 7) {
      head.write(length | 0x80);
    }
    head.write(length);
    return Bytes.add(head.toByteArray(), content);
  }
}
