package dev.sidekey.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** How a command ended, and what it wrote to standard output and standard error. */
public record Output(int exitCode, String out, String err) {
  private static final int COMMAND_MINUTES = 10;

  /** Runs a command to its end. Its streams pass through files in the given directory. */
  public static Output of(ProcessBuilder command, String input, Path temporary) throws IOException {
    Path files = Files.createTempDirectory(temporary, "command");
    Path out = files.resolve("out");
    Path err = files.resolve("err");
    Process process =
        Jvm.start(
            command
                .redirectInput(Files.writeString(files.resolve("in"), input).toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile()));
    process.onExit().completeOnTimeout(process, COMMAND_MINUTES, TimeUnit.MINUTES).join();
    int exitCode = process.destroyForcibly().onExit().join().exitValue();
    return new Output(exitCode, read(out), read(err));
  }

  static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }

  /** Returns this if the command succeeded, and otherwise fails with all that it wrote. */
  public Output orFail() {
    if (exitCode != 0) {
      throw new IllegalStateException("Exit status " + exitCode + "\n" + out + "\n" + err);
    }
    return this;
  }
}
