package dev.sidekey.harness;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;

/**
 * Cleans up after this JVM however it ends. A shutdown hook misses SIGKILL, so a small shell
 * process waits on a pipe from this JVM, which the kernel closes when the JVM is gone.
 */
final class Reaper {
  private final Process shell;

  private Reaper(String command, String argument) throws IOException {
    String script = "trap '' HUP INT TERM; read -r dismissed || { " + command + "; }";
    shell =
        new ProcessBuilder("sh", "-c", script, "reaper", argument)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD)
            .start();
  }

  /** Kills the child, even a paused one, if this JVM ends first. */
  @SuppressWarnings("FutureReturnValueIgnored") // It fails only if the reaper is already gone.
  static void watch(Process child) throws IOException {
    Reaper reaper = new Reaper("kill -KILL \"$1\"", Long.toString(child.pid()));
    child.onExit().thenRun(reaper::dismiss);
  }

  /** Removes the directory when this JVM ends, or at {@link #reap}. */
  static Reaper of(Path directory) throws IOException {
    // A child that is being killed may still write a file under the first attempt.
    return new Reaper("rm -rf \"$1\" || { sleep 1; rm -rf \"$1\"; }", directory.toString());
  }

  /** Cleans up now. */
  void reap() throws IOException {
    shell.getOutputStream().close();
    shell.onExit().join();
  }

  private void dismiss() {
    try (OutputStream pipe = shell.getOutputStream()) {
      pipe.write('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
