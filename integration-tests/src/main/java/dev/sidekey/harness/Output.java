package dev.sidekey.harness;

/** How a command ended, and what it wrote to standard output and standard error. */
public record Output(int exitCode, String out, String err) {

  /** Returns this if the command succeeded, and otherwise fails with all that it wrote. */
  public Output orFail() {
    if (exitCode != 0) {
      throw new IllegalStateException("Exit status " + exitCode + "\n" + out + "\n" + err);
    }
    return this;
  }
}
