package dev.sidekey.coprocessor.region;

import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.format.Format;
import java.util.Collections;
import java.util.Map;
import org.apache.hadoop.hbase.client.CoprocessorDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** The arguments in a table's coprocessor attribute. */
final class Arguments {
  private static final String BUILD_RATE = "build_rate";
  private static final long DEFAULT_BUILD_RATE = 250_000;

  private final Map<String, String> values;
  private @Nullable String jarPath;

  Arguments(TableDescriptor table) {
    Map<String, String> found = Collections.emptyMap();
    for (CoprocessorDescriptor coprocessor : table.getCoprocessorDescriptors()) {
      if (coprocessor.getProperties().containsKey(Format.SPEC_ARGUMENT)
          && (found.isEmpty() || coprocessor.getClassName().equals(Format.OBSERVER_CLASS))) {
        found = coprocessor.getProperties();
        jarPath = coprocessor.getJarPath().orElse(null);
      }
    }
    values = found;
  }

  /** Null if the jar is on the servers' class path. */
  @Nullable String jarPath() {
    return jarPath;
  }

  /** Empty if there is none. */
  String specPath() {
    return values.getOrDefault(Format.SPEC_ARGUMENT, "").trim();
  }

  /** Rows a second on each server; 0 for no limit. */
  long buildRate(Trouble trouble) {
    String rate = values.get(BUILD_RATE);
    try {
      return rate == null
          ? DEFAULT_BUILD_RATE
          : Integer.parseUnsignedInt(rate.trim()) & 0xFFFFFFFFL;
    } catch (NumberFormatException e) {
      trouble.record("reading the argument " + BUILD_RATE + ", so using the default", e);
      return DEFAULT_BUILD_RATE;
    }
  }
}
