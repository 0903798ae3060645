package dev.sidekey.client.admin;

import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;

/** Puts HBase's failures into words. Their messages hold every attempt and remote stack traces. */
public final class Failures {
  private Failures() {}

  /** The innermost cause's message, without a stack trace or the names of exception classes. */
  public static String describe(Throwable failure) {
    Throwable cause =
        failure instanceof RetriesExhaustedWithDetailsException
            ? ((RetriesExhaustedWithDetailsException) failure).getCause(0)
            : failure.getCause();
    String message = failure.getMessage();
    boolean ours =
        failure.getStackTrace().length > 0
            && failure.getStackTrace()[0].getClassName().startsWith("dev.sidekey.");
    if (cause != null && !ours) {
      return describe(cause);
    }
    if (message == null) {
      return failure.getClass().getSimpleName();
    }
    return message
        .split("\\R\\s+at ", 2)[0]
        .replaceAll("(?:[a-z0-9]+\\.)+[\\w$]*(?:Exception|Error): ", "")
        .trim();
  }
}
