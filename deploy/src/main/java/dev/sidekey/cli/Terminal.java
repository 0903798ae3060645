package dev.sidekey.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;

/** A command's standard streams, in UTF-8. Results go to one, all else to the other. */
final class Terminal {
  final PrintWriter out;
  final PrintWriter err;
  final boolean interactive;
  private final BufferedReader in;
  private final PrintStream rawOut;

  Terminal(InputStream in, PrintStream out, PrintStream err, boolean interactive) {
    this.in = new BufferedReader(new InputStreamReader(in, UTF_8));
    this.out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16));
    this.err = new PrintWriter(new BufferedWriter(new OutputStreamWriter(err, UTF_8)), true);
    this.interactive = interactive;
    rawOut = out;
  }

  /** A line on standard error, after the results so far. */
  void note(String message) {
    out.flush();
    err.println(Text.lines(message));
  }

  /** Returns only if the answer is yes. The end of input is no. */
  void confirm(String question) throws IOException {
    out.flush();
    err.print(Text.lines(question) + " [y/N] ");
    err.flush();
    String answer = in.readLine();
    if (answer == null || !interactive) {
      err.println();
    }
    if (answer == null || !answer.trim().matches("(?i)y|yes")) {
      throw new IOException("Nothing was changed. To go ahead unasked, add --yes");
    }
  }

  /** Flushes the results, and fails if they can no longer be written, as into a closed pipe. */
  void flush() throws IOException {
    out.flush();
    if (rawOut.checkError()) {
      throw new IOException("Cannot write to standard output");
    }
  }
}
