package dev.sidekey.bench;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs tasks that mostly wait, each on a thread of its own. */
public final class Together {
  public interface Task<T, R> {
    R run(T item) throws Exception;
  }

  private Together() {}

  /** The task's result for each item, in the items' order. */
  public static <T, R> List<R> map(Collection<T> items, Task<T, R> task)
      throws InterruptedException, ExecutionException {
    List<Callable<R>> calls = new ArrayList<>();
    items.forEach(item -> calls.add(() -> task.run(item)));
    ExecutorService pool = Executors.newCachedThreadPool();
    try {
      List<R> results = new ArrayList<>();
      for (Future<R> done : pool.invokeAll(calls)) {
        results.add(done.get());
      }
      return results;
    } finally {
      pool.shutdown();
    }
  }
}
