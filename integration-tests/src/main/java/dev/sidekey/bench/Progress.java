package dev.sidekey.bench;

/** Tells on standard error how far a run has come. */
public final class Progress {
  private final long started = System.nanoTime();

  public void say(String what) {
    System.err.printf("%4.0f s  %s%n", (System.nanoTime() - started) / 1e9, what);
  }
}
