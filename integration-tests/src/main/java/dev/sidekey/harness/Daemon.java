package dev.sidekey.harness;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One server of a {@link ProcessCluster}, through all its restarts. */
final class Daemon {
  private final ProcessBuilder command;
  private final Path log;
  private @Nullable Process process;

  Daemon(ProcessBuilder command, Path log) {
    this.command =
        command.redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile()));
    this.log = log;
  }

  void start() throws IOException {
    if (isAlive()) {
      throw new IllegalStateException("Already running; see " + log);
    }
    process = Jvm.start(command);
  }

  boolean isAlive() {
    return process != null && process.isAlive();
  }

  /** Fails if it was started, was not killed, and has ended all the same. */
  void checkNotCrashed() {
    if (process != null && !process.isAlive()) {
      throw new IllegalStateException("Exit status " + process.exitValue() + "; see " + log);
    }
  }

  ProcessHandle handle() {
    return requireNonNull(process, "not running").toHandle();
  }

  Path log() {
    return log;
  }

  void signal(String name) throws IOException {
    Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + handle().pid()).start();
    if (kill.onExit().join().exitValue() != 0) {
      throw new IOException("Could not send SIG" + name + "; see " + log);
    }
  }

  /** Sends SIGKILL, and returns when the process is gone. */
  void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
      process = null;
    }
  }
}
