package dev.sidekey.harness;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Awaitility, set up for a JVM that also holds a cluster. */
public final class Await {
  /** Only a fault takes this long, even on a busy machine. */
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  private Await() {}

  /** A wait for {@code what}, which a failure names. */
  public static ConditionFactory await(String what) {
    return Awaitility.await(what)
        .dontCatchUncaughtExceptions() // Those of a cluster's threads are not the caller's.
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .atMost(PATIENCE);
  }

  /** Returns once the condition holds. */
  public static void until(String what, Callable<Boolean> condition) {
    await(what).until(condition);
  }
}
