package dev.sidekey.fuzz;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.CRC32;
import org.apache.hadoop.hbase.util.Bytes;

/** Forgeries of one page token. Their checksums are right, as anyone can make them. */
final class BadTokens {
  /** The version and two digests, which tie a token to its query. */
  private static final int HEAD_BYTES = 17;

  private final Mangler mangler;
  private final byte[] head;
  private final byte[] rank;

  BadTokens(Mangler mangler, String valid) {
    this.mangler = mangler;
    byte[] bytes = Base64.getUrlDecoder().decode(valid);
    head = Arrays.copyOf(bytes, HEAD_BYTES);
    rank = Arrays.copyOfRange(bytes, HEAD_BYTES, bytes.length - Integer.BYTES);
  }

  String next() {
    return switch (mangler.below(8)) {
      case 0 -> Bytes.toStringBinary(mangler.noise());
      case 1 -> seal(mangler.mangle(Bytes.add(head, rank)));
      case 2 -> seal(Bytes.add(head, mangler.mangle(rank)));
      case 3 -> seal(Bytes.add(head, rank, group(mangler.noise(), row(), row())));
      case 4 -> seal(Bytes.add(head, otherRank(), group(mangler.noise(), row(), row())));
      default -> seal(Bytes.add(head, otherRank()));
    };
  }

  /** Asks for this many separate ranges to be scanned, each noted at another position. */
  String withGroups(int count) {
    ByteBuffer groups = ByteBuffer.allocate(28 * count);
    for (int i = 0; i < count; i++) {
      groups.put(group(Bytes.toBytes(i), Bytes.toBytes(2 * i), Bytes.toBytes(2 * i + 1)));
    }
    return seal(Bytes.add(head, rank, groups.array()));
  }

  /** As many values as the true rank has, but some of them damaged, missing or made up. */
  private byte[] otherRank() {
    ByteBuffer in = ByteBuffer.wrap(rank);
    byte[] out = Bytes.toBytes(in.getShort());
    while (in.hasRemaining()) {
      byte[] value = new byte[in.get() == 0 ? 0 : in.getInt()];
      in.get(value);
      byte[] other =
          switch (mangler.below(6)) {
            case 0 -> row();
            case 1 -> new byte[] {1};
            case 2 -> mangler.mangle(value);
            default -> value;
          };
      out =
          Bytes.add(out, mangler.oneIn(10) ? new byte[1] : Bytes.add(new byte[] {1}, sized(other)));
    }
    return out;
  }

  private byte[] row() {
    byte[] row = Parcels.row(mangler.below(Parcels.ROWS));
    return switch (mangler.below(6)) {
      case 0, 1 -> mangler.noise();
      case 2 -> Arrays.copyOf(row, Short.MAX_VALUE - 1 + mangler.below(4));
      default -> row;
    };
  }

  private static byte[] group(byte[] since, byte[] start, byte[] end) {
    return Bytes.add(new byte[][] {sized(since), Bytes.toBytes(1), sized(start), sized(end)});
  }

  private static byte[] sized(byte[] bytes) {
    return Bytes.add(Bytes.toBytes(bytes.length), bytes);
  }

  private static String seal(byte[] content) {
    CRC32 crc = new CRC32();
    crc.update(content);
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(Bytes.add(content, Bytes.toBytes((int) crc.getValue())));
  }
}
