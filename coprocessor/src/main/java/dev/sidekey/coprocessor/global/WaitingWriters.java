package dev.sidekey.coprocessor.global;

import dev.sidekey.coprocessor.work.Futures;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The handlers of one server that wait for one index. While it is down, they stay few. */
public final class WaitingWriters {
  private static final int MAX_IN_TROUBLE = 4;

  /** When each began, oldest first. */
  private final Map<Thread, Long> waiting = new LinkedHashMap<>();

  private @Nullable IOException lastFailure;

  /** Whether there are writers waiting, and they stall or fail. */
  public synchronized boolean areInTrouble() {
    return !waiting.isEmpty()
        && (lastFailure != null
            || Futures.millisSince(waiting.values().iterator().next()) > GroupCommit.STALL_MILLIS);
  }

  synchronized void enter() throws IOException {
    if (waiting.size() >= MAX_IN_TROUBLE && areInTrouble()) {
      throw new IOException("it is not answering", lastFailure);
    }
    waiting.put(Thread.currentThread(), System.nanoTime());
  }

  synchronized void succeeded() {
    lastFailure = null;
    leave();
  }

  synchronized void failed(IOException failure) {
    lastFailure = failure;
  }

  synchronized void leave() {
    waiting.remove(Thread.currentThread());
  }
}
