package dev.sidekey.format;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.sidekey.field.Column;
import dev.sidekey.field.Field;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.KeyPart;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellBuilderFactory;
import org.apache.hadoop.hbase.CellBuilderType;
import org.jspecify.annotations.Nullable;

/**
 * The values of one index's entries: {@code [flags [expiry] [[valid until] cell...]]}. Most entries
 * of an index that covers nothing have an empty value.
 */
public final class ValueFormat {
  /** An entry whose covered cells are larger than this holds none, and is checked on its row. */
  public static final int MAX_COVERED_BYTES = 64 * 1024;

  private static final int EXPIRES = 1;
  private static final int COVERS = 2;
  private static final int COVER_EXPIRES = 4;
  private static final int DEAD = 8;

  // Each covered column starts with one of these, or with its value's length above them.
  private static final int ABSENT = 0;
  private static final int IN_KEY = 1;
  private static final int LENGTH_BASE = 2;

  private static final int MAX_VARINT = 10;

  private final List<KeyPart> parts;
  private final List<Column> columns;

  /** For each covered column, a key part that is read from it, or -1. */
  private final int[] partOf;

  public ValueFormat(Index index) {
    parts = index.key();
    SortedSet<Column> covered = new TreeSet<>();
    if (index.isCovering()) {
      for (Field field : index.fields()) {
        // A list that is only in the key would be copied once for each of its items.
        if (field.source() == Field.Source.COLUMN
            && (!field.isList() || index.include().contains(field))) {
          covered.add(field.column());
        }
      }
    }
    columns = Collections.unmodifiableList(new ArrayList<>(covered));
    partOf = new int[columns.size()];
    Arrays.fill(partOf, -1);
    for (int part = 0; part < parts.size(); part++) {
      Field field = parts.get(part).field();
      if (field.source() == Field.Source.COLUMN && !field.isList() && index.isCovering()) {
        partOf[columns.indexOf(field.column())] = part;
      }
    }
  }

  /** The columns whose cells a covering entry holds, in HBase's order. */
  public List<Column> columns() {
    return columns;
  }

  /** The value of a local entry that has been removed. */
  public static byte[] dead() {
    return new byte[] {DEAD};
  }

  public static boolean isDead(byte[] value) {
    return has(value, DEAD);
  }

  /** Whether the value holds covered cells, as only that of a certain state does. */
  public static boolean covers(byte[] value) {
    return has(value, COVERS);
  }

  /** When the last state that has this entry ends. */
  public static long expiry(byte[] value) throws IOException {
    return has(value, EXPIRES)
        ? CodedInputStream.newInstance(value, 1, value.length - 1).readUInt64()
        : Format.NEVER;
  }

  /** The value of an entry that is always checked on its row. */
  public static byte[] plain(long expiry) {
    if (expiry == Format.NEVER) {
      return new byte[0];
    }
    byte[] value = new byte[1 + CodedOutputStream.computeUInt64SizeNoTag(expiry)];
    value[0] = EXPIRES;
    try {
      CodedOutputStream.newInstance(value, 1, value.length - 1).writeUInt64NoTag(expiry);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return value;
  }

  /**
   * The value of an entry that can answer on its own until a time.
   *
   * @param keyValues the canonical values in its key
   * @param cells the value of each of {@link #columns}, or null
   */
  public byte[] covering(
      long expiry,
      long validUntil,
      byte[] @Nullable [] keyValues,
      byte[] @Nullable [] cells,
      long[] timestamps) {
    long size = 0;
    for (byte[] cell : cells) {
      size += cell == null ? 0 : cell.length;
    }
    if (size > MAX_COVERED_BYTES) {
      return plain(expiry);
    }
    byte[] value = new byte[(int) size + (2 * cells.length + 3) * MAX_VARINT];
    CodedOutputStream out = CodedOutputStream.newInstance(value);
    try {
      out.writeRawByte(
          COVERS
              | (expiry == Format.NEVER ? 0 : EXPIRES)
              | (validUntil == Format.NEVER ? 0 : COVER_EXPIRES));
      if (expiry != Format.NEVER) {
        out.writeUInt64NoTag(expiry);
      }
      if (validUntil != Format.NEVER) {
        out.writeUInt64NoTag(validUntil);
      }
      long timestamp = 0;
      for (int i = 0; i < cells.length; i++) {
        byte[] cell = cells[i];
        if (cell == null) {
          out.writeUInt32NoTag(ABSENT);
          continue;
        }
        if (partOf[i] >= 0 && Arrays.equals(cell, rawOf(partOf[i], keyValues[partOf[i]]))) {
          out.writeUInt32NoTag(IN_KEY);
        } else {
          out.writeUInt32NoTag(LENGTH_BASE + cell.length);
          out.writeRawBytes(cell);
        }
        out.writeSInt64NoTag(timestamps[i] - timestamp);
        timestamp = timestamps[i];
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Arrays.copyOf(value, out.getTotalBytesWritten());
  }

  /**
   * The row's cells in {@link #columns}, or null if the entry holds none or one may have expired. A
   * global entry's cells mean nothing unless it is confirmed.
   */
  public Cell @Nullable [] cells(ParsedKey key, byte[] value, long now) throws IOException {
    if (!covers(value)) {
      return null;
    }
    CodedInputStream in = CodedInputStream.newInstance(value, 1, value.length - 1);
    if (has(value, EXPIRES)) {
      in.readUInt64();
    }
    if (has(value, COVER_EXPIRES) && in.readUInt64() <= now + Format.CLOCK_SKEW_MILLIS) {
      return null;
    }
    List<Cell> cells = new ArrayList<>(columns.size());
    long timestamp = 0;
    for (int i = 0; i < columns.size(); i++) {
      int code = in.readUInt32();
      if (code == ABSENT) {
        continue;
      }
      byte[] raw =
          code == IN_KEY
              ? rawOf(partOf[i], key.value(partOf[i]))
              : in.readRawBytes(code - LENGTH_BASE);
      timestamp += in.readSInt64();
      cells.add(
          CellBuilderFactory.create(CellBuilderType.SHALLOW_COPY)
              .setRow(key.row())
              .setFamily(columns.get(i).family())
              .setQualifier(columns.get(i).qualifier())
              .setTimestamp(timestamp)
              .setType(Cell.Type.Put)
              .setValue(raw)
              .build());
    }
    return cells.toArray(new Cell[0]);
  }

  private byte @Nullable [] rawOf(int part, byte @Nullable [] canonical) {
    return canonical == null || KeyFormat.isCut(canonical)
        ? null
        : parts.get(part).field().rawOf(canonical);
  }

  private static boolean has(byte[] value, int flag) {
    return value.length > 0 && (value[0] & flag) != 0;
  }
}
