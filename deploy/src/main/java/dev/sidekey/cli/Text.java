package dev.sidekey.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sidekey.field.Words;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.hbase.util.Bytes;

/** Values and quantities as text that is safe on a terminal and in a line of a file. */
final class Text {
  private Text() {}

  /**
   * A field's value. Backslashes and what is not printable become {@code \xNN}, as in the shell.
   */
  static String value(Object value) {
    return value(value, "");
  }

  private static String value(Object value, String separators) {
    if (value instanceof Collection) {
      return ((Collection<?>) value).stream().map(item -> value(item, ",")).collect(joining(","));
    }
    if (value instanceof Map) {
      return ((Map<?, ?>) value)
          .entrySet().stream()
              .map(cell -> value(cell.getKey(), ",=") + "=" + value(cell.getValue(), ","))
              .collect(joining(","));
    }
    return value instanceof byte[]
        ? escape(Bytes.toStringBinary((byte[]) value), separators)
        : escape(value.toString(), separators + "\\");
  }

  private static String escape(String text, String also) {
    StringBuilder escaped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      int c = text.codePointAt(i);
      if (Words.isPrintable(c) && also.indexOf(c) < 0) {
        escaped.appendCodePoint(c);
      } else {
        for (byte b : new String(Character.toChars(c)).getBytes(UTF_8)) {
          escaped.append(String.format("\\x%02X", b));
        }
      }
    }
    return escaped.toString();
  }

  /** A message, which may have several lines. */
  static String lines(String message) {
    return Arrays.stream(message.split("\\R", -1))
        .map(line -> Words.printable(line.replace('\t', ' ')))
        .collect(joining(System.lineSeparator()));
  }

  static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String count(long number, String one, String many) {
    return number(number) + " " + (number == 1 ? one : many);
  }

  /** Rounded down, so that only the whole is 100%. */
  static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", Math.floor(share * 1000 + 1e-9) / 10)
        .replace(".0%", "%");
  }

  static String size(long bytes) {
    int power = (63 - Long.numberOfLeadingZeros(bytes | 1)) / 10;
    return power == 0
        ? bytes + " B"
        : String.format(
            Locale.ROOT, "%.1f %cB", bytes / Math.pow(1024, power), "KMGTPE".charAt(power - 1));
  }

  static String duration(Duration time) {
    return time.toMinutes() < 2
        ? String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0)
        : time.toMinutes() + " min";
  }
}
