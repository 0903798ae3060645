package dev.sidekey.cli;

import dev.sidekey.mapreduce.OfflineBuild;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Shows an offline build on the terminal, and lets it clean up if the command is stopped. */
final class OfflineRun implements OfflineBuild.Listener, AutoCloseable {
  private static final int CLEAN_UP_SECONDS = 30;

  private final Terminal terminal;
  private final Thread building = Thread.currentThread();
  private final Thread onStop = new Thread(this::stop, "sidekey-stop");
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile boolean stopping;
  private @Nullable Progress bar;
  private String step = "";

  OfflineRun(Terminal terminal) {
    this.terminal = terminal;
    Runtime.getRuntime().addShutdownHook(onStop);
  }

  @Override
  public void note(String message) {
    endBar(true);
    terminal.note(message);
  }

  @Override
  public void progress(String step, long done, long total) {
    if (bar == null || !step.equals(this.step)) {
      endBar(true);
      bar = new Progress(terminal, step);
      this.step = step;
    }
    bar.update(done, total);
  }

  @Override
  public void close() {
    endBar(false);
    closed.countDown();
    if (!stopping) {
      Runtime.getRuntime().removeShutdownHook(onStop);
    }
  }

  private void endBar(boolean done) {
    if (bar != null) {
      if (done) {
        bar.finish();
      }
      bar.close();
      bar = null;
    }
  }

  private void stop() {
    stopping = true;
    building.interrupt();
    try {
      if (!closed.await(CLEAN_UP_SECONDS, TimeUnit.SECONDS)) {
        terminal.note("sidekey: could not clean up; the next rebuild will");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
