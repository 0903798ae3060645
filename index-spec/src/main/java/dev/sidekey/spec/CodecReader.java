package dev.sidekey.spec;

import dev.sidekey.field.Codec;
import dev.sidekey.field.TimeFormat;
import dev.sidekey.field.Transform;
import dev.sidekey.field.ValueType;
import dev.sidekey.field.Words;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the keys of a field that say how its bytes, and a family's cell values, are decoded. */
final class CodecReader {
  private static final List<String> FORMS = Arrays.asList("binary", "text");
  private static final int MAX_FORMAT_LENGTH = 100;

  private final Section field;
  private final Codec codec;
  private final Codec valueCodec;
  private final boolean binary;

  CodecReader(Section field, Problems problems) throws SpecException {
    this.field = field;
    int before = problems.count();
    ValueType type = field.choice("type", ValueType.STRING);
    ValueType valueType = field.choice("value_type", ValueType.STRING);
    String stored = field.choice("stored", FORMS);
    String valueStored = field.has("value_stored") ? field.choice("value_stored", FORMS) : stored;
    Transform transform = field.choice("transform", Transform.NONE);
    boolean ignoreCase = field.flag("ignore_case");
    // Checks of options together would only repeat a fault in one of them.
    boolean sound = problems.count() == before && (field.has("type") || field.lacks("type"));
    TimeFormat time = time(field);
    boolean text = "text".equals(stored);
    boolean valueText = "text".equals(valueStored);
    codec = new Codec(type, text, ignoreCase, transform, time);
    valueCodec = new Codec(valueType, valueText, false, Transform.NONE, time);
    binary = "binary".equals(stored) && !type.isStringOrBytes();
    if (sound) {
      checkStored(stored, type, valueType);
      checkTime(type, text, valueType, valueText);
      checkTransform(transform, type, text, time);
      if (ignoreCase && type != ValueType.STRING) {
        field.forbid("ignore_case", "applies only to a string; remove it");
      }
    }
  }

  Codec codec() {
    return codec;
  }

  Codec valueCodec() {
    return valueCodec;
  }

  /** Whether the field is a number, boolean or timestamp as {@code Bytes.toBytes} writes it. */
  boolean isBinary() {
    return binary;
  }

  private void checkStored(@Nullable String stored, ValueType type, ValueType valueType)
      throws SpecException {
    String fix =
        " needs \"stored\"; add stored: binary if Bytes.toBytes wrote it,"
            + " or stored: text if the shell, ImportTsv or Hive did";
    if (field.lacks("stored") && !type.isStringOrBytes()) {
      field.report("type", "type " + type.keyword() + fix);
    } else if (field.lacks("stored")
        && field.lacks("value_stored")
        && !valueType.isStringOrBytes()) {
      field.report("value_type", "value_type " + valueType.keyword() + fix);
    }
    // Binary with no type is most likely a number whose type was forgotten.
    if ("binary".equals(stored) && field.lacks("type") && field.lacks("value_type")) {
      field.forbid("stored", "needs a type; add one, such as type: long, or remove it");
    }
    if (field.has("family") && field.lacks("value_type")) {
      field.forbid("value_stored", "needs a value_type; add one or remove it");
    }
  }

  private void checkTime(ValueType type, boolean text, ValueType valueType, boolean valueText)
      throws SpecException {
    boolean isTime = type == ValueType.TIMESTAMP;
    boolean valueIsTime = valueType == ValueType.TIMESTAMP;
    if (!isTime && !valueIsTime) {
      field.forbid("zone", "applies only to a timestamp; add type: timestamp or remove it");
    }
    if (!(isTime && text) && !(valueIsTime && valueText)) {
      field.forbid("format", "needs type: timestamp and stored: text; add them or remove it");
    }
  }

  private void checkTransform(Transform transform, ValueType type, boolean text, TimeFormat time)
      throws SpecException {
    boolean counts =
        type.isInteger() || (type == ValueType.TIMESTAMP && (!text || time.isEpochMillis()));
    if (transform == Transform.INVERT && !counts) {
      field.report(
          "transform",
          "invert needs a whole number; use type short, int or long, or a timestamp that is"
              + " binary or has format: epoch_millis");
    }
    if (transform == Transform.REVERSE_BITS && (text || type == ValueType.STRING)) {
      field.report(
          "transform", "reverse_bits does not apply to text; did you mean \"reverse_bytes\"?");
    }
  }

  private static TimeFormat time(Section field) throws SpecException {
    ZoneId zone = zone(field);
    String format = field.text("format");
    if (format != null && format.length() > MAX_FORMAT_LENGTH) {
      field.report("format", "the format is over " + MAX_FORMAT_LENGTH + " long; shorten it");
    } else if (format != null) {
      try {
        return TimeFormat.of(format, zone);
      } catch (IllegalArgumentException e) {
        field.report(
            "format",
            String.format(
                "cannot use the format %s: %s; write one like dd/MM/yyyy HH:mm:ss, or %s or %s",
                Words.quote(format),
                e.getMessage(),
                TimeFormat.EPOCH_MILLIS,
                TimeFormat.EPOCH_SECONDS));
      }
    }
    return TimeFormat.iso(zone);
  }

  private static ZoneId zone(Section field) throws SpecException {
    String name = field.text("zone");
    if (name == null) {
      return ZoneOffset.UTC;
    }
    try {
      return ZoneId.of(name).normalized();
    } catch (DateTimeException e) {
      String meant = Words.closest(name, ZoneId.getAvailableZoneIds());
      String fix =
          meant == null || !meant.contains("/")
              ? "use a name such as Asia/Shanghai, UTC or +08:00"
              : "did you mean " + Words.quote(meant) + "?";
      field.report("zone", "unknown zone " + Words.quote(name) + "; " + fix);
      return ZoneOffset.UTC;
    }
  }
}
