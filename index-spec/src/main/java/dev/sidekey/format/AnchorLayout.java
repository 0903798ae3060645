package dev.sidekey.format;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The hidden family. A region keeps all its hidden cells in one row, its anchor, so that they never
 * offer a split point. A qualifier is {@code kind instance rest}.
 *
 * <p>The family's TTL is one second and every timestamp is tiny, so the cells are expired from the
 * start and only a raw scan sees them.
 */
public final class AnchorLayout {
  public static final String FAMILY_NAME = "_sidekey";
  public static final byte[] FAMILY = Bytes.toBytes(FAMILY_NAME);

  /** The stamp through which an anchor's outbox items are delivered. No rest. */
  public static final byte CURSOR = 'c';

  /** A local entry. The rest is its key. */
  public static final byte ENTRY = 'e';

  /** Written at each open, so that every open leaves a trace in the files. No instance. */
  public static final byte MARKER = 'm';

  /** An outbox item. The rest is its stamp and its number among the items of that stamp. */
  public static final byte OUTBOX = 'o';

  /** The timestamp of all but entries. Between equal timestamps the later write wins. */
  public static final long TIMESTAMP = 1;

  private static final int HEAD = 1 + Integer.BYTES;

  private AnchorLayout() {}

  /** The anchor of the region with this start key: the least row that it can hold. */
  public static byte[] anchor(byte[] regionStart) {
    return regionStart.length == 0 ? new byte[1] : regionStart;
  }

  /** A build takes no locks, so its entries rank below those of the same epoch's writes. */
  public static long entryTimestamp(long epoch, boolean built) {
    return 2 * epoch + (built ? 0 : 1);
  }

  public static long epochOfEntry(long timestamp) {
    return timestamp / 2;
  }

  public static byte[] qualifier(byte kind, int instance, byte[] rest) {
    return ByteBuffer.allocate(HEAD + rest.length).put(kind).putInt(instance).put(rest).array();
  }

  public static byte[] qualifier(byte kind, int instance) {
    return qualifier(kind, instance, new byte[0]);
  }

  public static byte[] outboxQualifier(int instance, long stamp, int number) {
    return qualifier(OUTBOX, instance, Bytes.add(Bytes.toBytes(stamp), Bytes.toBytes(number)));
  }

  /** The kind of a qualifier, or 0 if it is not one of Sidekey's. */
  public static byte kind(byte[] qualifier) {
    return qualifier.length < HEAD ? 0 : qualifier[0];
  }

  public static int instance(byte[] qualifier) {
    return Bytes.toInt(qualifier, 1);
  }

  public static byte[] key(byte[] entryQualifier) {
    return Arrays.copyOfRange(entryQualifier, HEAD, entryQualifier.length);
  }

  public static long stamp(byte[] outboxQualifier) {
    return Bytes.toLong(outboxQualifier, HEAD);
  }
}
