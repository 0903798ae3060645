package dev.sidekey.field;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Locale;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** How one value is stored: turns an application's bytes into canonical ones. Never throws. */
public final class Codec {
  public static final Codec STRING = plain(ValueType.STRING);
  static final Codec BYTES = plain(ValueType.BYTES);

  final boolean text;
  final Transform transform;
  private final ValueType type;
  private final boolean ignoreCase;
  private final TimeFormat time;

  /** The caller has checked that the options make sense together. */
  public Codec(
      ValueType type, boolean text, boolean ignoreCase, Transform transform, TimeFormat time) {
    this.type = type;
    this.text = text && !type.isStringOrBytes();
    this.ignoreCase = ignoreCase;
    this.transform = transform;
    this.time = time;
  }

  private static Codec plain(ValueType type) {
    return new Codec(type, false, false, Transform.NONE, TimeFormat.iso(ZoneOffset.UTC));
  }

  public ValueType type() {
    return type;
  }

  public boolean ignoreCase() {
    return ignoreCase;
  }

  public TimeFormat time() {
    return time;
  }

  /** Whether the bytes stand for no value, as the empty cells that ImportTsv writes do. */
  boolean isBlank(byte[] raw) {
    return text && trim(raw).length == 0;
  }

  /** Null if the bytes are not a value of this type. */
  byte @Nullable [] decode(byte[] raw) {
    byte[] plain = transform.reorder(raw);
    byte[] value = text ? fromText(trim(plain)) : fromBinary(plain);
    return value == null ? null : transform.invert(value);
  }

  private byte @Nullable [] fromBinary(byte[] bytes) {
    if (type.width() >= 0 && bytes.length != type.width()) {
      return null;
    }
    switch (type) {
      case STRING:
        if (!Utf8.isValid(bytes)) {
          return null;
        }
        return ignoreCase ? Utf8.fold(bytes) : bytes;
      case BYTES:
        return bytes;
      case BOOLEAN:
        return Canonical.ofBoolean(bytes[0] != 0);
      case FLOAT:
        return Canonical.ofFloat(Bytes.toFloat(bytes));
      case DOUBLE:
        return Canonical.ofDouble(Bytes.toDouble(bytes));
      case DECIMAL:
        return bytes.length > Bytes.SIZEOF_INT && bytes.length <= Numerals.MAX_LENGTH
            ? Decimals.of(Bytes.toBigDecimal(bytes))
            : null;
      default:
        return flipSign(bytes);
    }
  }

  private byte @Nullable [] fromText(byte[] bytes) {
    if (bytes.length > Numerals.MAX_LENGTH) {
      return null;
    }
    switch (type) {
      case BOOLEAN:
        String word = new String(bytes, ISO_8859_1);
        boolean yes = word.equalsIgnoreCase("true") || word.equals("1");
        boolean no = word.equalsIgnoreCase("false") || word.equals("0");
        return yes || no ? Canonical.ofBoolean(yes) : null;
      case FLOAT:
      case DOUBLE:
        return Numerals.floatingPoint(bytes, type);
      case DECIMAL:
        return Decimals.parse(bytes);
      case TIMESTAMP:
        return time.parse(bytes);
      default:
        return Numerals.integer(bytes, type.width());
    }
  }

  /** The value for output, with the letter case and decimal places it was written with. */
  @Nullable Object toJava(byte[] raw) {
    byte[] canonical = decode(raw);
    if (canonical == null) {
      return null;
    }
    byte[] plain = transform.reorder(raw);
    Object value = type.toJava(ignoreCase ? plain : canonical);
    if (type != ValueType.DECIMAL) {
      return value;
    }
    BigDecimal number = (BigDecimal) value;
    int places = text ? placesWritten(trim(plain)) : Bytes.toInt(plain);
    return places > number.scale() && places <= Decimals.MAX_DIGITS
        ? number.setScale(places)
        : number;
  }

  private static int placesWritten(byte[] number) {
    int point = Bytes.indexOf(number, (byte) '.');
    boolean plain = point >= 0 && Numerals.afterDigits(number, point + 1) == number.length;
    return plain ? number.length - point - 1 : 0;
  }

  /** Whether each value has just one stored form. */
  boolean isOneToOne() {
    return type.isStringOrBytes()
        ? !ignoreCase
        : !text && (type.isInteger() || type == ValueType.TIMESTAMP);
  }

  /** The stored form of a value, if {@link #isOneToOne}. */
  byte[] encode(byte[] canonical) {
    return transform.reorder(
        type.isStringOrBytes() ? canonical : flipSign(transform.invert(canonical)));
  }

  private static byte[] flipSign(byte[] bytes) {
    byte[] flipped = bytes.clone();
    flipped[0] = (byte) (flipped[0] ^ 0x80);
    return flipped;
  }

  private static byte[] trim(byte[] bytes) {
    int from = 0;
    int to = bytes.length;
    while (from < to && isSpace(bytes[from])) {
      from++;
    }
    while (from < to && isSpace(bytes[to - 1])) {
      to--;
    }
    return to - from == bytes.length ? bytes : Arrays.copyOfRange(bytes, from, to);
  }

  private static boolean isSpace(byte b) {
    return b == ' ' || b == '\t' || b == '\r' || b == '\n';
  }

  String definition() {
    StringBuilder out = new StringBuilder(type.keyword());
    if (!type.isStringOrBytes()) {
      out.append(text ? " text" : " binary");
    }
    if (text && type == ValueType.TIMESTAMP) {
      out.append(' ').append(time.definition());
    }
    if (ignoreCase) {
      out.append(" ignore_case");
    }
    if (transform != Transform.NONE) {
      out.append(' ').append(transform.name().toLowerCase(Locale.ROOT));
    }
    return out.toString();
  }
}
