package dev.sidekey.coprocessor.work;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The last failure of something, kept for {@code status} and logged without flooding. */
public final class Trouble {
  private static final Logger LOG = LoggerFactory.getLogger(Trouble.class);
  private static final long LOG_INTERVAL = TimeUnit.SECONDS.toNanos(10);
  private static final int MAX_CHARS = 500;
  private static final int MAX_CAUSES = 10;

  private final String subject;
  private final Runnable counter;
  private volatile String last = "";
  private long loggedAt = System.nanoTime() - LOG_INTERVAL;

  public Trouble(String subject) {
    this(subject, () -> {});
  }

  /** The counter is run for each failure. */
  public Trouble(String subject, Runnable counter) {
    this.subject = subject;
    this.counter = counter;
  }

  public synchronized void record(String doing, Throwable failure) {
    counter.run();
    last = Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + doing + ": " + describe(failure);
    if (System.nanoTime() - loggedAt >= LOG_INTERVAL) {
      loggedAt = System.nanoTime();
      LOG.warn("Sidekey failed while {}, for {}", doing, subject, failure);
    }
  }

  /** Takes over what was recorded before this existed. */
  public void inherit(Trouble earlier) {
    if (!earlier.last.isEmpty()) {
      last = earlier.last;
    }
  }

  /** Empty if nothing has failed. */
  public String last() {
    return last;
  }

  /** One line on the root cause. HBase's messages can hold whole stack traces. */
  public static String describe(Throwable failure) {
    Throwable root = failure;
    for (int i = 0; i < MAX_CAUSES && root.getCause() != null; i++) {
      root = root.getCause();
    }
    String message = root.getMessage() == null ? "" : ": " + root.getMessage().split("\n", 2)[0];
    return root.getClass().getSimpleName()
        + message.substring(0, Math.min(message.length(), MAX_CHARS));
  }
}
