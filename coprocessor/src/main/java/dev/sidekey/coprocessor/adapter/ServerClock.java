package dev.sidekey.coprocessor.adapter;

import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;

/** The clock by which this server expires cells. */
public final class ServerClock {
  private ServerClock() {}

  public static long now() {
    return EnvironmentEdgeManager.currentTime();
  }
}
