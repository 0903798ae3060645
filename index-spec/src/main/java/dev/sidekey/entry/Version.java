package dev.sidekey.entry;

import dev.sidekey.format.Format;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.RawCell;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.util.Bytes;

/** A copy of one raw cell, put or tombstone, with what decides whether it is ever seen. */
public final class Version {
  /** Within a column: newest first, tombstones before puts, and the later write first. */
  static final Comparator<Version> NEWEST_FIRST =
      (a, b) -> {
        if (a.timestamp != b.timestamp) {
          return Long.compare(b.timestamp, a.timestamp);
        }
        return a.isPut() != b.isPut()
            ? Boolean.compare(a.isPut(), b.isPut())
            : Long.compare(b.order, a.order);
      };

  /** Equal for versions of one column. */
  public static final Comparator<Version> BY_COLUMN =
      Comparator.comparing(Version::family, Bytes.BYTES_COMPARATOR)
          .thenComparing(Version::qualifier, Bytes.BYTES_COMPARATOR);

  private static final byte ACL_TAG = 1;
  private static final byte LABELS_TAG = 2;
  private static final byte TEXT_LABELS_TAG = 7;
  private static final byte TTL_TAG = 8;

  /** Above any sequence id, with room for a batch's cells. */
  private static final long PENDING = Long.MAX_VALUE - Integer.MAX_VALUE;

  final byte[] family;
  final byte[] qualifier;
  final byte[] value;
  final long timestamp;
  final Cell.Type type;
  final long order;
  final long ttl;

  /** Has labels or an ACL, so that readers may disagree on it. */
  final boolean guarded;

  private Version(Cell cell, long order, Iterator<Tag> tags, boolean guarded) {
    long ttl = Format.NEVER;
    family = CellUtil.cloneFamily(cell);
    qualifier = CellUtil.cloneQualifier(cell);
    value = CellUtil.cloneValue(cell);
    timestamp = cell.getTimestamp();
    type = cell.getType();
    this.order = order;
    while (tags.hasNext()) {
      Tag tag = tags.next();
      byte kind = tag.getType();
      if (kind == TTL_TAG) {
        // HBase heeds the first one.
        ttl = ttl == Format.NEVER ? Tag.getValueAsLong(tag) : ttl;
      }
      guarded |= kind == ACL_TAG || kind == LABELS_TAG || kind == TEXT_LABELS_TAG;
    }
    this.ttl = ttl;
    this.guarded = guarded;
  }

  /** A cell that the region holds. */
  @SuppressWarnings("deprecation") // Sequence ids have no other public accessor in HBase 2.
  public static Version stored(Cell cell) {
    return new Version(cell, cell.getSequenceId(), ((RawCell) cell).getTags(), false);
  }

  /** A cell that a read returned, taken as all there is to its column. */
  static Version visible(Cell cell) {
    return new Version(cell, 0, Collections.emptyIterator(), false);
  }

  /**
   * A cell of a batch that is about to commit.
   *
   * @param position its place among the batch's cells: of equal puts the last wins, even within one
   *     operation, but a tombstone hides a put wherever the two stand
   * @param guarded whether another coprocessor is yet to add labels or an ACL to it
   */
  public static Version pending(Cell cell, int position, boolean guarded) {
    long order = cell.getType() == Cell.Type.Put ? PENDING + position : Long.MAX_VALUE;
    return new Version(cell, order, ((RawCell) cell).getTags(), guarded);
  }

  public byte[] family() {
    return family;
  }

  public byte[] qualifier() {
    return qualifier;
  }

  public long timestamp() {
    return timestamp;
  }

  /** For a stored cell, its sequence id. */
  public long order() {
    return order;
  }

  public boolean isPut() {
    return type == Cell.Type.Put;
  }

  /** Whether this is a tombstone for every column of its family. */
  public boolean isFamilyWide() {
    return type == Cell.Type.DeleteFamily || type == Cell.Type.DeleteFamilyVersion;
  }

  /** Whether this is a tombstone for one timestamp only. */
  public boolean isForOneVersion() {
    return type == Cell.Type.Delete || type == Cell.Type.DeleteFamilyVersion;
  }

  public boolean hasTtl() {
    return ttl != Format.NEVER;
  }

  /** By its own TTL, and by HBase's sum, which may overflow. */
  public boolean ttlEndedBefore(long time) {
    return hasTtl() && timestamp + ttl < time;
  }

  /** Whether older versions of its column can show, for some reader or at some time. */
  public boolean mayUncoverOlder() {
    return isForOneVersion() || hasTtl() || guarded;
  }

  public boolean sameColumn(Version other) {
    return Bytes.equals(qualifier, other.qualifier) && Bytes.equals(family, other.family);
  }
}
