package dev.sidekey.client.region;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Table;

/** How long a caller will wait for one step. */
public final class Deadline {
  /** Leaves it to the connection's own timeouts. */
  public static final Deadline NONE = new Deadline(0);

  private final long millis;
  private long started;

  private Deadline(long millis) {
    this.millis = millis;
    started = System.nanoTime();
  }

  /** One that starts now. */
  public static Deadline after(long millis) {
    return new Deadline(Math.max(1, Math.min(millis, Integer.MAX_VALUE)));
  }

  /** Begins the next step. */
  public void restart() {
    if (isSet()) {
      started = System.nanoTime();
    }
  }

  public boolean isSet() {
    return millis > 0;
  }

  public long millis() {
    return millis;
  }

  public long remainingMillis() {
    return isSet()
        ? millis - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started)
        : Long.MAX_VALUE;
  }

  /** A table whose Gets give up in time. */
  @SuppressWarnings("deprecation") // A TableBuilder cannot share the connection's thread pool.
  Table table(Connection connection, TableName name) throws IOException {
    long remaining = remainingMillis();
    if (remaining <= 0) {
      throw new IOException("Timed out after " + millis + " ms, reading " + name);
    }
    Table table = connection.getTable(name);
    if (isSet()) {
      table.setOperationTimeout((int) remaining);
    }
    return table;
  }
}
