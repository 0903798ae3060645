package dev.sidekey.faults;

import java.time.Duration;
import org.apache.hadoop.hbase.util.EnvironmentEdge;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;
import org.awaitility.core.ThrowingRunnable;

/**
 * Shifts HBase's clock for Sidekey's threads and for work that a test gives it. The rest of the
 * cluster shares this JVM, and keeps the right time.
 */
final class SkewedClock implements EnvironmentEdge, AutoCloseable {
  private static final String SKEWED = "sidekey-";

  private volatile long skewMillis;

  void set(Duration skew) {
    skewMillis = skew.toMillis();
    EnvironmentEdgeManager.injectEdge(this);
  }

  void asAServer(ThrowingRunnable work) throws Exception {
    new Background(
            () -> {
              Thread.currentThread().setName(SKEWED + "test");
              work.run();
            })
        .finish();
  }

  @Override
  public long currentTime() {
    boolean skewed = Thread.currentThread().getName().startsWith(SKEWED);
    return System.currentTimeMillis() + (skewed ? skewMillis : 0);
  }

  @Override
  public void close() {
    EnvironmentEdgeManager.reset();
  }
}
