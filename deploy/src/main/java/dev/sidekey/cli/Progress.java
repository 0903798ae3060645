package dev.sidekey.cli;

import java.text.DecimalFormat;
import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * A bar of rows, with their rate and the time left. Off a terminal it is a line now and then. Work
 * that is over within a second shows none.
 */
final class Progress implements AutoCloseable {
  private static final Duration QUIET = Duration.ofSeconds(1);

  private final Terminal terminal;
  private final String task;
  private final long start = System.nanoTime();
  private @Nullable ProgressBar bar;
  private String shown = "";

  Progress(Terminal terminal, String task) {
    this.terminal = terminal;
    this.task = task;
  }

  /** Whether the work has lasted long enough to be shown. */
  boolean isDue() {
    return System.nanoTime() - start >= QUIET.toNanos();
  }

  void update(long done, long total) {
    if (bar != null) {
      bar.maxHint(total).stepTo(done);
    } else if (isDue()) {
      terminal.out.flush();
      bar =
          ProgressBar.builder()
              .setTaskName(task)
              .setInitialMax(total)
              .startsFrom(done, Duration.ZERO)
              .setUnit(" rows", 1)
              .showSpeed(new DecimalFormat("0"))
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(terminal.interactive ? 250 : 5_000)
              .continuousUpdate()
              .setConsumer(
                  new DelegatingProgressBarConsumer(this::show, terminal.interactive ? 79 : 100))
              .build();
    }
  }

  /** Fills the bar, if there is one. */
  void finish() {
    if (bar != null) {
      bar.stepTo(bar.getMax());
    }
  }

  private synchronized void show(String line) {
    if (line.equals(shown)) {
      return;
    }
    shown = line;
    terminal.err.print(terminal.interactive ? "\r" + line : line + System.lineSeparator());
    terminal.err.flush();
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
      if (terminal.interactive) {
        terminal.err.println();
      }
    }
  }
}
