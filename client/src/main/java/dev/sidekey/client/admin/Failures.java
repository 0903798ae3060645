package dev.sidekey.client.admin;

import java.io.UncheckedIOException;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;

/**
 * Internal: puts HBase's failures into words. Their messages hold every attempt and remote stack
 * traces.
 */
public final class Failures {
  private Failures() {}

  /** The message of the outermost failure that is Sidekey's own, or else of the innermost. */
  public static String describe(Throwable failure) {
    Throwable cause =
        failure instanceof RetriesExhaustedWithDetailsException
            ? ((RetriesExhaustedWithDetailsException) failure).getCause(0)
            : failure.getCause();
    String message = failure.getMessage();
    if (message == null) {
      return cause == null ? failure.getClass().getSimpleName() : describe(cause);
    }
    String words =
        message
            .split("\\R\\s+at ", 2)[0]
            .replaceAll("(?:[a-z0-9]+\\.)++[\\w$]*(?:Exception|Error): ", "")
            .trim();
    // For these two, HBase may give only the table's name.
    if (failure instanceof TableNotFoundException) {
      return words.contains(" ") ? words : "There is no table " + words;
    }
    if (failure instanceof TableNotEnabledException) {
      return words.contains(" ") ? words : words + " is disabled";
    }
    return cause == null || isOurs(failure) ? words : describe(cause);
  }

  private static boolean isOurs(Throwable failure) {
    StackTraceElement[] trace = failure.getStackTrace();
    return !(failure instanceof UncheckedIOException)
        && trace.length > 0
        && trace[0].getClassName().startsWith("dev.sidekey.");
  }
}
