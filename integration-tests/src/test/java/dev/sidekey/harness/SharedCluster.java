package dev.sidekey.harness;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests the JVM's one cluster, which starts at its first use and stops after the last test.
 */
public final class SharedCluster implements ParameterResolver {

  private record Wanted(boolean processes, List<String> settings) {}

  private static final class Slot implements AutoCloseable {
    private Wanted running;
    private Cluster cluster;
    private int started;

    synchronized Cluster get(Wanted wanted) throws Exception {
      if (!wanted.equals(running)) {
        close();
        // On one of JUnit's threads, the DataNode's wait for a fork-join task would run other tests
        // meanwhile, and each would enter here again and start a cluster of its own.
        FutureTask<Cluster> starting = new FutureTask<>(() -> start(wanted));
        new Thread(starting, "cluster start").start();
        cluster = starting.get();
        running = wanted;
      }
      return cluster;
    }

    private Cluster start(Wanted wanted) throws Exception {
      Map<String, String> settings = new HashMap<>();
      for (String setting : wanted.settings()) {
        String[] keyAndValue = setting.split("=", 2);
        settings.put(keyAndValue[0], keyAndValue[1]);
      }
      if (!wanted.processes()) {
        return EmbeddedCluster.start(settings);
      }
      ProcessCluster.Builder builder = ProcessCluster.builder().name("cluster-" + ++started);
      settings.forEach(builder::set);
      return builder.start();
    }

    @Override
    public synchronized void close() throws IOException {
      if (running != null) {
        running = null;
        cluster.close();
      }
    }
  }

  /** Stops the shared cluster, for a test that starts one of its own. */
  public static void stop(ExtensionContext context) throws IOException {
    slot(context).close();
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == Tables.class || Cluster.class.isAssignableFrom(type);
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    try {
      Cluster cluster = slot(context).get(wanted(context));
      return parameter.getParameter().getType() == Tables.class ? new Tables(cluster) : cluster;
    } catch (Exception e) {
      throw new ParameterResolutionException("The cluster did not start; see " + Build.logs(), e);
    }
  }

  private static Slot slot(ExtensionContext context) {
    return context
        .getRoot()
        .getStore(Namespace.GLOBAL)
        .getOrComputeIfAbsent(Slot.class, unused -> new Slot(), Slot.class);
  }

  private static Wanted wanted(ExtensionContext context) {
    return findAnnotation(context.getTestClass(), OnProcessCluster.class)
        .map(on -> new Wanted(true, List.of(on.settings())))
        .or(
            () ->
                findAnnotation(context.getTestClass(), OnEmbeddedCluster.class)
                    .map(on -> new Wanted(false, List.of(on.settings()))))
        .orElseGet(() -> wanted(context.getParent().orElseThrow()));
  }
}
