package dev.sidekey.spec;

import java.util.Arrays;
import java.util.List;

/** All that is wrong with a spec. The message has one problem a line. */
public final class SpecException extends Exception {
  private static final long serialVersionUID = 1L;

  private final String[] problems;

  SpecException(List<String> problems) {
    super(String.join("\n", problems));
    this.problems = problems.toArray(new String[0]);
  }

  /** Each is "file:line:column: cause; likely fix" and safe to print. In the file's order. */
  public List<String> problems() {
    return Arrays.asList(problems.clone());
  }
}
