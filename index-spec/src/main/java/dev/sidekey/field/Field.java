package dev.sidekey.field;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A named, typed reading of part of a row. It is immutable, and nothing in a row makes it throw.
 * Fields are equal when their names and definitions are. It yields canonical bytes; see {@link
 * JavaValues} for output.
 */
public final class Field {
  /** Where a field's bytes come from. */
  public enum Source {
    COLUMN,
    FAMILY,
    ROW_KEY
  }

  private static final byte[] EMPTY = {};
  private static final Column NO_COLUMN = new Column(EMPTY, EMPTY);

  /** The whole row key, as bytes. */
  public static final Field ROW_KEY = ofRowKey("ROW_KEY", Slice.WHOLE, Codec.BYTES);

  private final String name;
  private final Source source;

  /** For a family field, the qualifier is the prefix. */
  private final Column column;

  private final Slice slice;
  private final byte @Nullable [] separator;
  private final Codec codec;
  private final Codec valueCodec;
  private final boolean hasValues;
  private final String definition;

  private Field(
      String name,
      Source source,
      Column column,
      Slice slice,
      byte @Nullable [] separator,
      Codec codec,
      Codec valueCodec,
      boolean hasValues) {
    this.name = name;
    this.source = source;
    this.column = column;
    this.slice = slice;
    this.separator = separator;
    this.codec = codec;
    this.valueCodec = valueCodec;
    this.hasValues = hasValues;
    this.definition = define();
  }

  /** A cell's value, or with a separator each item of it. */
  public static Field ofColumn(
      String name, Column column, byte @Nullable [] separator, Codec codec) {
    return new Field(name, Source.COLUMN, column, Slice.WHOLE, separator, codec, codec, false);
  }

  /** A slice of each qualifier that starts with the qualifier of {@code prefix}. */
  public static Field ofFamily(
      String name, Column prefix, Slice slice, Codec codec, Codec valueCodec, boolean hasValues) {
    return new Field(name, Source.FAMILY, prefix, slice, null, codec, valueCodec, hasValues);
  }

  public static Field ofRowKey(String name, Slice slice, Codec codec) {
    return new Field(name, Source.ROW_KEY, NO_COLUMN, slice, null, codec, codec, false);
  }

  public String name() {
    return name;
  }

  public Source source() {
    return source;
  }

  /** Only a column field has one. */
  public Column column() {
    if (source != Source.COLUMN) {
      throw new IllegalStateException(name + " is not a column field");
    }
    return column;
  }

  /** Empty for a row-key field. */
  public byte[] family() {
    return column.family();
  }

  public ValueType type() {
    return codec.type();
  }

  /** The type of a family field's cell values. */
  public ValueType valueType() {
    return valueCodec.type();
  }

  public Codec codec() {
    return codec;
  }

  public Codec valueCodec() {
    return valueCodec;
  }

  /** Whether an index key holds each cell's value after its qualifier. */
  public boolean hasValues() {
    return hasValues;
  }

  public boolean isList() {
    return separator != null;
  }

  public boolean manyValued() {
    return isList() || source == Source.FAMILY;
  }

  public boolean ignoreCase() {
    return codec.ignoreCase();
  }

  /** Whether a type other than string and bytes is {@code stored: text}. */
  public boolean isText() {
    return codec.text;
  }

  public Transform transform() {
    return codec.transform;
  }

  /** Empty if there is none. The prefix is part of what the field yields. */
  public byte[] qualifierPrefix() {
    return source == Source.FAMILY ? column.qualifier() : EMPTY;
  }

  public boolean isWholeQualifier() {
    return source == Source.FAMILY && slice.isWhole();
  }

  public boolean isWholeRowKey() {
    return source == Source.ROW_KEY && slice.isWhole();
  }

  /** Whether the field reads this qualifier of its family. */
  public boolean takes(byte[] qualifier) {
    return source == Source.FAMILY
        ? Bytes.startsWith(qualifier, column.qualifier())
        : source == Source.COLUMN && Arrays.equals(qualifier, column.qualifier());
  }

  /** -1 unless this is a row-key slice of fixed length, counted from the start. */
  public int rowKeyOffset() {
    return source == Source.ROW_KEY && slice.isFixedFromStart() ? slice.offset : -1;
  }

  /** -1 whenever {@link #rowKeyOffset} is. */
  public int rowKeyLength() {
    return rowKeyOffset() < 0 ? -1 : slice.length;
  }

  public byte @Nullable [] rowKeyDelimiter() {
    return source == Source.ROW_KEY ? slice.delimiter : null;
  }

  /** Meaningful only with a delimiter. Negative counts from the end. */
  public int firstPart() {
    return slice.firstPart;
  }

  /** Inclusive; otherwise as {@link #firstPart}. */
  public int lastPart() {
    return slice.lastPart;
  }

  /**
   * Appends the distinct canonical values that {@code raw} holds. One may be {@code raw} itself.
   *
   * @param raw a column field's cell value, a family field's qualifier, or the row key
   * @return false if something did not decode; what is blank or not there is only missing
   */
  public boolean decode(byte[] raw, List<byte[]> out) {
    if (separator == null) {
      return decodePiece(piece(raw), out);
    }
    int start = out.size();
    boolean decoded = true;
    for (byte[] item : items(raw)) {
      decoded &= decodePiece(item, out);
    }
    dropRepeats(out.subList(start, out.size()));
    return decoded;
  }

  /** A list's items; of any other field, just the bytes themselves. */
  List<byte[]> items(byte[] raw) {
    return separator == null ? Collections.singletonList(raw) : Slice.items(raw, separator);
  }

  /** The bytes that hold the value, or null if they are not there. */
  byte @Nullable [] piece(byte[] raw) {
    return source == Source.FAMILY && !takes(raw) ? null : slice.cut(raw);
  }

  private boolean decodePiece(byte @Nullable [] piece, List<byte[]> out) {
    if (piece == null || codec.isBlank(piece)) {
      return true;
    }
    byte[] value = codec.decode(piece);
    if (value != null) {
      out.add(value);
    }
    return value != null;
  }

  private static void dropRepeats(List<byte[]> values) {
    if (values.size() < 2) {
      return;
    }
    // Strings, because a hash set stays fast on colliding keys only if it can compare them.
    Set<String> seen = new HashSet<>();
    int kept = 0;
    for (int i = 0; i < values.size(); i++) {
      if (seen.add(new String(values.get(i), ISO_8859_1))) {
        values.set(kept++, values.get(i));
      }
    }
    values.subList(kept, values.size()).clear();
  }

  /** The canonical value of one of a family field's cells, or null if it does not decode. */
  public byte @Nullable [] decodeValue(byte[] cellValue) {
    return valueCodec.decode(cellValue);
  }

  /** The row's distinct canonical values. What does not decode is left out. */
  public List<byte[]> values(RowValues row) {
    List<byte[]> values = new ArrayList<>(1);
    for (byte[] raw : raws(row)) {
      decode(raw, values);
    }
    if (source == Source.FAMILY && (!slice.isWhole() || !codec.isOneToOne())) {
      dropRepeats(values);
    }
    return values;
  }

  /** What the field is read from: the row key, a cell's value, or each qualifier of its family. */
  List<byte[]> raws(RowValues row) {
    if (source == Source.ROW_KEY) {
      return Collections.singletonList(row.key());
    }
    if (source == Source.COLUMN) {
      Cell cell = row.cell(column);
      return cell == null
          ? Collections.emptyList()
          : Collections.singletonList(CellUtil.cloneValue(cell));
    }
    List<byte[]> qualifiers = new ArrayList<>();
    for (Cell cell : row.family(family())) {
      qualifiers.add(CellUtil.cloneQualifier(cell));
    }
    return Collections.unmodifiableList(qualifiers);
  }

  /** A family field's cells whose qualifiers yield this canonical value. */
  public List<Cell> cells(RowValues row, byte[] canonical) {
    byte[] qualifier = rawOf(canonical);
    if (qualifier != null) {
      Cell cell = row.cell(new Column(family(), qualifier));
      return cell == null ? Collections.emptyList() : Collections.singletonList(cell);
    }
    List<Cell> cells = new ArrayList<>();
    for (Cell cell : row.family(family())) {
      byte[] piece = piece(CellUtil.cloneQualifier(cell));
      if (piece != null && Arrays.equals(codec.decode(piece), canonical)) {
        cells.add(cell);
      }
    }
    return cells;
  }

  /**
   * The cell value, qualifier or row-key slice, as it is stored, that alone decodes to this value.
   * Null if there may be several.
   */
  public byte @Nullable [] rawOf(byte[] canonical) {
    if (isList() || !codec.isOneToOne()) {
      return null;
    }
    byte[] raw = codec.encode(canonical);
    return source != Source.FAMILY || (slice.isWhole() && takes(raw)) ? raw : null;
  }

  /** Stable text of all that decides the field's values. The name is no part of it. */
  public String definition() {
    return definition;
  }

  private String define() {
    String reading = slice.definition() + " as " + codec.definition();
    if (source == Source.ROW_KEY) {
      return "row_key" + reading;
    }
    String family = Words.exact(column.family());
    String qualifier = Words.exact(column.qualifier());
    if (source == Source.COLUMN) {
      String split = separator == null ? "" : " split " + Words.exact(separator);
      return "column " + family + ":" + qualifier + split + reading;
    }
    String cells = (hasValues ? " with" : " without") + " values as " + valueCodec.definition();
    return "family " + family + " prefix " + qualifier + reading + cells;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Field
        && name.equals(((Field) other).name)
        && definition.equals(((Field) other).definition);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
