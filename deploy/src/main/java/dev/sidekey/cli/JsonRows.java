package dev.sidekey.cli;

import com.google.gson.stream.JsonWriter;
import dev.sidekey.field.Words;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row as one line of JSON. */
final class JsonRows {
  private JsonRows() {}

  static String object(List<String> names, List<@Nullable Object> values) throws IOException {
    StringWriter text = new StringWriter();
    JsonWriter json = new JsonWriter(text).beginObject();
    for (int i = 0; i < names.size(); i++) {
      write(json.name(names.get(i)), values.get(i));
    }
    json.endObject();
    // JSON allows some characters that a terminal would act on.
    StringBuilder safe = new StringBuilder();
    for (int c : text.toString().codePoints().toArray()) {
      if (Words.isPrintable(c)) {
        safe.appendCodePoint(c);
      } else {
        for (char unit : Character.toChars(c)) {
          safe.append(String.format("\\u%04x", (int) unit));
        }
      }
    }
    return safe.toString();
  }

  private static void write(JsonWriter json, @Nullable Object value) throws IOException {
    if (value == null) {
      json.nullValue();
    } else if (value instanceof Collection) {
      json.beginArray();
      for (Object item : (Collection<?>) value) {
        write(json, item);
      }
      json.endArray();
    } else if (value instanceof Map) {
      json.beginObject();
      for (Map.Entry<?, ?> cell : ((Map<?, ?>) value).entrySet()) {
        write(json.name(string(cell.getKey())), cell.getValue());
      }
      json.endObject();
    } else if (value instanceof Boolean) {
      json.value((boolean) value);
    } else if (value instanceof Number && Double.isFinite(((Number) value).doubleValue())) {
      json.value((Number) value);
    } else {
      json.value(string(value));
    }
  }

  private static String string(Object value) {
    return value instanceof String ? (String) value : Text.value(value);
  }
}
