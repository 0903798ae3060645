package dev.sidekey.field;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a timestamp is written as text, and the zone of one that names none. */
public final class TimeFormat {
  public static final String EPOCH_MILLIS = "epoch_millis";
  public static final String EPOCH_SECONDS = "epoch_seconds";
  private static final String ISO_8601 = "iso-8601";

  private static final Pattern ISO =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)-(\\d\\d)"
              + "(?:[Tt ](\\d\\d):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,3})\\d*)?)?"
              + " ?([Zz]|[+-]\\d\\d(?::?\\d\\d)?)?)?");

  private final String name;
  private final ZoneId zone;
  private final @Nullable DateTimeFormatter pattern;

  private TimeFormat(String name, ZoneId zone, @Nullable DateTimeFormatter pattern) {
    this.name = name;
    this.zone = zone;
    this.pattern = pattern;
  }

  /** ISO-8601, also with a space for the T, or a date alone. */
  public static TimeFormat iso(ZoneId zone) {
    return new TimeFormat(ISO_8601, zone, null);
  }

  /**
   * One of the epoch formats, or a {@link DateTimeFormatter} pattern.
   *
   * @throws IllegalArgumentException if the pattern is malformed or cannot name an instant
   */
  public static TimeFormat of(String format, ZoneId zone) {
    String keyword = format.toLowerCase(Locale.ROOT);
    if (keyword.equals(EPOCH_MILLIS) || keyword.equals(EPOCH_SECONDS)) {
      return new TimeFormat(keyword, zone, null);
    }
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    if (format.endsWith("sSSS")) {
      // Java 8 cannot parse a fraction that directly follows the seconds.
      builder.appendPattern(format.substring(0, format.length() - 3));
      builder.appendValue(ChronoField.MILLI_OF_SECOND, 3);
    } else {
      builder.appendPattern(format);
    }
    // Strict, or the 30th of February would pass for the 28th. Then "yyyy" needs an era.
    DateTimeFormatter pattern =
        builder
            .parseDefaulting(ChronoField.ERA, 1)
            .toFormatter(Locale.US)
            .withResolverStyle(ResolverStyle.STRICT);
    TimeFormat result = new TimeFormat(format, zone, pattern);
    if (!result.readsWhatItWrites(pattern)) {
      throw new IllegalArgumentException("it does not give a whole date and an unambiguous hour");
    }
    return result;
  }

  private boolean readsWhatItWrites(DateTimeFormatter formatter) {
    try {
      String sample = formatter.format(ZonedDateTime.of(2024, 12, 11, 15, 30, 45, 0, zone));
      return parse(sample.getBytes(UTF_8)) != null;
    } catch (DateTimeException e) {
      return false;
    }
  }

  public ZoneId zone() {
    return zone;
  }

  public boolean isEpochMillis() {
    return name.equals(EPOCH_MILLIS);
  }

  /** The canonical timestamp, less any digits past the millisecond, or null if it is malformed. */
  public byte @Nullable [] parse(byte[] text) {
    if (isEpochMillis()) {
      return Numerals.integer(text, 8);
    }
    try {
      if (name.equals(EPOCH_SECONDS)) {
        byte[] seconds = Numerals.integer(text, 8);
        return seconds == null
            ? null
            : Canonical.ofLong(Math.multiplyExact(Canonical.toLong(seconds), 1000L), 8);
      }
      String string = new String(text, UTF_8);
      return pattern == null ? parseIso(string) : resolve(pattern.parse(string));
    } catch (DateTimeException | ArithmeticException e) {
      return null;
    }
  }

  private byte @Nullable [] parseIso(String text) {
    Matcher parts = ISO.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    String fraction = parts.group(7);
    int millis = fraction == null ? 0 : Integer.parseInt((fraction + "00").substring(0, 3));
    LocalDateTime local =
        LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3))
            .atTime(number(parts, 4), number(parts, 5), number(parts, 6), millis * 1_000_000);
    String offset = parts.group(8);
    return canonical(local, offset == null ? zone : ZoneOffset.of(offset.replace('z', 'Z')));
  }

  private static int number(Matcher parts, int group) {
    String digits = parts.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private byte @Nullable [] resolve(TemporalAccessor parsed) {
    LocalDate date = parsed.query(TemporalQueries.localDate());
    boolean hourIsAmbiguous =
        parsed.isSupported(ChronoField.HOUR_OF_AMPM)
            && !parsed.isSupported(ChronoField.HOUR_OF_DAY);
    if (date == null || hourIsAmbiguous) {
      return null;
    }
    LocalDateTime local =
        date.atTime(
            orZero(parsed, ChronoField.HOUR_OF_DAY),
            orZero(parsed, ChronoField.MINUTE_OF_HOUR),
            orZero(parsed, ChronoField.SECOND_OF_MINUTE),
            orZero(parsed, ChronoField.NANO_OF_SECOND));
    ZoneId written = parsed.query(TemporalQueries.offset());
    if (written == null) {
      written = parsed.query(TemporalQueries.zone());
    }
    return canonical(local, written == null ? zone : written);
  }

  private static int orZero(TemporalAccessor parsed, ChronoField field) {
    return parsed.isSupported(field) ? parsed.get(field) : 0;
  }

  private static byte[] canonical(LocalDateTime local, ZoneId zone) {
    return Canonical.ofLong(local.atZone(zone).toInstant().toEpochMilli(), 8);
  }

  String definition() {
    boolean epoch = isEpochMillis() || name.equals(EPOCH_SECONDS);
    return epoch ? name : Words.exact(name.getBytes(UTF_8)) + " zone " + zone.getId();
  }
}
