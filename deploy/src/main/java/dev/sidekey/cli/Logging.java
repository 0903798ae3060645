package dev.sidekey.cli;

import java.io.OutputStream;
import java.io.PrintStream;

/** Sends HBase's logging to standard error or nowhere, whatever its site files ask for. */
final class Logging {
  private Logging() {}

  /** Must come before any class of HBase is used. */
  static void configure(boolean verbose) {
    String level = verbose ? "INFO" : "OFF";
    System.setProperty("sidekey.log.level", level);
    System.setProperty("log4j.configuration", "dev/sidekey/cli/log4j.properties");
    // The simple logger of log4j 2 reads no file, and starts far sooner than the full one.
    System.setProperty(
        "log4j2.loggerContextFactory",
        "org.apache.logging.log4j.simple.SimpleLoggerContextFactory");
    System.setProperty("org.apache.logging.log4j.simplelog.level", level);
    if (!verbose) {
      // SLF4J's complaints about HBase's classpath have no switch.
      System.setErr(
          new PrintStream(
              new OutputStream() {
                @Override
                public void write(int ignored) {}
              }));
    }
  }
}
