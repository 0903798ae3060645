package dev.sidekey.bench.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidekey.harness.Build;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The {@code sidekey} command, started by its script each time, as a user starts it. */
record CommandClient(Path confDir) implements Client {
  @Override
  public Page query(Twins table, Question question) throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("query", table.name().toString(), question.condition()));
    question
        .options()
        .forEach(
            (name, value) ->
                arguments.add(
                    "--" + name.toLowerCase(Locale.ROOT).replace('_', '-') + "=" + value));
    return Page.parse(run(arguments.toArray(String[]::new)));
  }

  @Override
  public boolean isReady(Twins table) throws IOException {
    return run("status", table.name().toString()).contains(table.name() + ": ready");
  }

  /** The lines of standard output and standard error. */
  List<String> run(String... arguments) throws IOException {
    ProcessBuilder command = new ProcessBuilder(Build.file("deploy/bin/sidekey").toString());
    command.command().addAll(List.of(arguments));
    command.environment().put("HBASE_CONF_DIR", confDir.toString());
    // Those are meant for the benchmark's JVM.
    command.environment().remove("SIDEKEY_OPTS");
    Process process = command.redirectErrorStream(true).start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    int status = process.onExit().join().exitValue();
    if (status != 0) {
      throw new IOException("Exit status " + status + ": " + printed);
    }
    return printed.lines().toList();
  }
}
