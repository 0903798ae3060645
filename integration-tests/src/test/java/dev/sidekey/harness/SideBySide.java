package dev.sidekey.harness;

import java.util.Collection;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Creating, altering and dropping tables is mostly waiting, so several can share the wait. */
public final class SideBySide {
  /** What to do with one item. */
  public interface Action<T> {
    void run(T item) throws Exception;
  }

  private SideBySide() {}

  /** Gives each item a thread, waits for all, and throws the first one's failure. */
  public static <T> void forEach(Collection<T> items, Action<T> action) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Void> done :
          threads.invokeAll(items.stream().map(item -> task(item, action)).toList())) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  private static <T> Callable<Void> task(T item, Action<T> action) {
    return () -> {
      action.run(item);
      return null;
    };
  }
}
