package dev.sidekey.format;

import dev.sidekey.condition.ValueRange;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.KeyPart;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one index: {@code [bucket] part... row [qualifier]}.
 *
 * <p>Past the bucket, keys sort by their parts and then by row key, and none is a prefix of
 * another. Methods that help to search return keys without the bucket; see {@link #bucketPrefix}.
 */
public final class KeyFormat {
  /** A longer value is cut here, so its entry says only how it starts. */
  public static final int MAX_VALUE_BYTES = 256;

  static final int MISSING = 0;
  static final int PRESENT = 1;

  /** Stands for the end of a cut value, which so follows the whole value of the same bytes. */
  static final int CUT = 2;

  private final List<KeyPart> parts;
  private final int buckets;
  private final boolean bucketByValue;

  public KeyFormat(Index index) {
    parts = index.key();
    buckets = index.buckets();
    bucketByValue = index.bucketByValue();
  }

  /**
   * An entry's key.
   *
   * @param values canonical, one for each part; null for missing, which the first never is
   * @param qualifier tells apart the entries of different cells of a family; null without one
   */
  public byte[] key(byte[] @Nullable [] values, byte[] row, byte @Nullable [] qualifier) {
    KeyBuffer key = new KeyBuffer();
    if (buckets > 1) {
      byte[] first = values[0];
      key.add(bucketByValue && first != null ? bucketOfValue(first) : bucketOf(row, row.length));
    }
    for (int part = 0; part < values.length; part++) {
      addPart(key, part, values[part]);
    }
    key.addEnded(row);
    if (qualifier != null) {
      key.addEnded(qualifier);
    }
    return key.toArray();
  }

  /** The key that stands for all entries of a row that has too many. */
  public byte[] recheckKey(byte[] row) {
    KeyBuffer key = new KeyBuffer();
    key.add(recheckRange().start());
    key.addEnded(row);
    return key.toArray();
  }

  /**
   * Where the always-recheck keys are, bucket included. No other key starts with a missing part.
   */
  public ByteRange recheckRange() {
    return ByteRange.withPrefix(new byte[] {MISSING}).under(bucketPrefix(0));
  }

  /** What the keys of a bucket start with: nothing, in an index without buckets. */
  public byte[] bucketPrefix(int bucket) {
    return buckets > 1 ? new byte[] {(byte) bucket} : new byte[0];
  }

  /** The bucket of a first key value, in an index that is bucketed by value. */
  public int bucketOfValue(byte[] first) {
    return bucketOf(first, Math.min(first.length, MAX_VALUE_BYTES));
  }

  /** A prefix of whole parts, extended by the next part. Null stands for a missing value. */
  public byte[] extend(byte[] prefix, int part, byte @Nullable [] value) {
    KeyBuffer key = new KeyBuffer();
    key.add(prefix);
    addPart(key, part, value);
    return key.toArray();
  }

  /** The least key of a row, behind a prefix that holds every part. */
  public byte[] atRow(byte[] prefix, byte[] row) {
    KeyBuffer key = new KeyBuffer();
    key.add(prefix);
    key.addEscaped(row, row.length);
    return key.toArray();
  }

  /** The keys behind a prefix whose next part is in a range; a few more if a bound is cut. */
  public ByteRange range(byte[] prefix, int part, ValueRange values) {
    boolean descending = parts.get(part).descending();
    byte[] first = descending ? values.high() : values.low();
    byte[] last = descending ? values.low() : values.high();
    boolean withFirst = descending ? values.highInclusive() : values.lowInclusive();
    boolean withLast = descending ? values.lowInclusive() : values.highInclusive();
    ByteRange present =
        ByteRange.withPrefix(new byte[] {(byte) (descending ? ~PRESENT : PRESENT)}).under(prefix);
    return new ByteRange(
        first == null ? present.start() : edge(prefix, part, first, !withFirst && !isCut(first)),
        last == null ? present.end() : edge(prefix, part, last, withLast || isCut(last)));
  }

  /**
   * A range of keys, bucket included, without some that belong to other rows than these. It gets
   * smaller only if all its keys have the same parts, and so are in row order.
   */
  public ByteRange narrow(ByteRange keys, ByteRange rows) {
    ParsedKey least;
    try {
      least = parse(Arrays.copyOf(keys.start(), keys.start().length + 1));
    } catch (IllegalArgumentException lacksParts) {
      return keys;
    }
    byte[] prefix = Arrays.copyOf(keys.start(), least.end(parts.size() - 1));
    if (least.isRecheck() || !ByteRange.withPrefix(prefix).intersect(keys).equals(keys)) {
      return keys;
    }
    byte[] end = rows.end().length == 0 ? keys.end() : atRow(prefix, rows.end());
    return keys.intersect(new ByteRange(atRow(prefix, rows.start()), end));
  }

  public static boolean isCut(byte[] value) {
    return value.length > MAX_VALUE_BYTES;
  }

  /**
   * Takes a whole key apart.
   *
   * @throws IllegalArgumentException if it is no key of this index
   */
  public ParsedKey parse(byte[] key) {
    return new ParsedKey(key, buckets > 1 ? 1 : 0, parts);
  }

  private byte[] edge(byte[] prefix, int part, byte[] value, boolean after) {
    byte[] key = extend(prefix, part, value);
    return after ? ByteRange.afterPrefix(key) : key;
  }

  private void addPart(KeyBuffer key, int part, byte @Nullable [] value) {
    int start = key.length();
    if (value == null) {
      key.add(MISSING);
    } else {
      key.add(PRESENT);
      if (parts.get(part).type().width() > 0) {
        key.add(value);
      } else {
        key.addEscaped(value, Math.min(value.length, MAX_VALUE_BYTES));
        key.add(isCut(value) ? CUT : KeyBuffer.END);
      }
    }
    if (parts.get(part).descending()) {
      key.invertFrom(start);
    }
  }

  private int bucketOf(byte[] bytes, int length) {
    CRC32 hash = new CRC32();
    hash.update(bytes, 0, length);
    return (int) (hash.getValue() % buckets);
  }
}
