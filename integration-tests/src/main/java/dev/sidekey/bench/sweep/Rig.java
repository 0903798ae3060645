package dev.sidekey.bench.sweep;

import dev.sidekey.bench.Servers;
import dev.sidekey.harness.Scratch;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;

/** What all cases share: the cluster, its clients, and the tables that are only read. */
final class Rig implements Closeable {
  final Servers servers;
  final double scale;
  final JavaClient java = new JavaClient();
  final CommandClient command;
  final ShellClient shell;
  final Scratch scratch = new Scratch();
  private final Map<String, FutureTask<Twins>> shared = new ConcurrentHashMap<>();

  Rig(Servers servers, double scale) throws IOException {
    this.servers = servers;
    this.scale = scale;
    command = new CommandClient(servers.cluster().confDir());
    shell = new ShellClient(servers.cluster());
  }

  Client client(Step.Via via) {
    return switch (via) {
      case JAVA -> java;
      case COMMAND -> command;
      case SHELL -> shell;
    };
  }

  /** The first case to ask for a name makes the tables, and the others wait for it. */
  Twins shared(String name, Callable<Twins> make) throws Exception {
    FutureTask<Twins> twins = shared.computeIfAbsent(name, unused -> new FutureTask<>(make));
    twins.run();
    return twins.get();
  }

  @Override
  public void close() throws IOException {
    try (scratch) {
      shell.close();
    }
  }
}
