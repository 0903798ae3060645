package dev.sidekey.bench.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sidekey.harness.Build;
import dev.sidekey.harness.Cluster;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * One session of the real HBase shell, which takes too long to start for each question. It calls
 * back on a loopback socket, runs each line that it is sent, and sends back what Sidekey prints.
 */
final class ShellClient implements Client, Closeable {
  private static final String END = "-- end";
  private static final String SCRIPT =
      """
      load '%s'
      socket = java.net.Socket.new(java.net.InetAddress.getLoopbackAddress, %d)
      socket.setTcpNoDelay(true)
      requests = java.io.BufferedReader.new(java.io.InputStreamReader.new(socket.getInputStream))
      replies = java.io.PrintStream.new(socket.getOutputStream)
      java.lang.System.setOut(replies)
      while line = requests.readLine do replies.println('%s' + begin; eval(line); ''; rescue => e; e.inspect; end) end
      """;

  private final Cluster cluster;
  private @Nullable Socket socket;
  private @Nullable BufferedReader replies;

  ShellClient(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Returns when the shell has answered its first command. */
  void start() throws Exception {
    try (ServerSocket door = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String script =
          SCRIPT.formatted(Build.file("deploy/shell/sidekey.rb"), door.getLocalPort(), END);
      FutureTask<String> shell =
          new FutureTask<>(
              () -> {
                // So that nobody waits for a shell that has failed.
                try (door) {
                  return cluster.shell(script);
                }
              });
      new Thread(shell, "shell").start();
      try {
        socket = door.accept();
      } catch (SocketException closed) {
        throw new IOException("The shell ended at once: " + shell.get(), closed);
      }
      replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    }
    run("list_namespace");
  }

  @Override
  public Page query(Twins table, Question question) throws IOException {
    String options =
        question.options().entrySet().stream()
            .map(option -> ", '%s' => '%s'".formatted(option.getKey(), option.getValue()))
            .collect(joining());
    return Page.parse(
        run("sidekey_query '%s', \"%s\"%s".formatted(table.name(), question.condition(), options)));
  }

  @Override
  public boolean isReady(Twins table) throws IOException {
    return run("sidekey_list '" + table.name() + "'").contains(table.name() + ": ready");
  }

  List<String> run(String ruby) throws IOException {
    if (socket == null) {
      throw new IOException("The shell did not start");
    }
    socket.getOutputStream().write((ruby + "\n").getBytes(UTF_8));
    List<String> lines = new ArrayList<>();
    for (String line; (line = requireNonNull(replies).readLine()) != null; lines.add(line)) {
      if (line.equals(END)) {
        return lines;
      } else if (line.startsWith(END)) {
        throw new IOException(ruby + ": " + line.substring(END.length()));
      }
    }
    throw new IOException("The shell has ended");
  }

  @Override
  public void close() throws IOException {
    if (socket != null) {
      socket.close();
    }
  }
}
