package dev.sidekey.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.zookeeper.ZKUtil;
import org.apache.hadoop.hbase.zookeeper.ZKWatcher;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;

/**
 * ZooKeeper, a NameNode, a DataNode, a master and region servers, each a process of its own with
 * stock handlers and nothing of Sidekey on its classpath. Region servers count from 0. This class
 * starts them and causes their faults; {@link ProcessLayout} configures them.
 */
public final class ProcessCluster extends BaseCluster {
  private final ProcessLayout layout;
  private final Daemon master;
  private final List<Daemon> regionServers;

  /** What a cluster is made of. */
  public static final class Builder {
    final Map<String, String> settings = new HashMap<>();
    final Map<Integer, Map<String, String>> serverSettings = new HashMap<>();
    final Map<Integer, Duration> skews = new HashMap<>();
    String name = "cluster";
    int regionServers = 2;
    @Nullable List<Path> hbaseJars;
    UnaryOperator<Jvm> masterJvm = jvm -> jvm;
    BiFunction<Integer, Jvm, Jvm> regionServerJvm = (server, jvm) -> jvm;

    private Builder() {}

    /** Names the directory of its logs under {@code target/logs}, which is emptied first. */
    public Builder name(String directory) {
      name = directory;
      return this;
    }

    public Builder regionServers(int count) {
      regionServers = count;
      return this;
    }

    /** A site setting for every server and client. */
    public Builder set(String key, String value) {
      settings.put(key, value);
      return this;
    }

    /** A setting for one region server. */
    public Builder set(int server, String key, String value) {
      serverSettings.computeIfAbsent(server, unused -> new HashMap<>()).put(key, value);
      return this;
    }

    /** Sets one region server's clock ahead. */
    public Builder skew(int server, Duration skew) {
      skews.put(server, skew);
      return this;
    }

    /** Runs the master and region servers from another release's jars, which log with log4j 1. */
    public Builder hbase(List<Path> jars) {
      hbaseJars = jars;
      return this;
    }

    public Builder masterJvm(UnaryOperator<Jvm> change) {
      masterJvm = change;
      return this;
    }

    /** Changes the JVM of each region server, given the server's number. */
    public Builder regionServerJvm(BiFunction<Integer, Jvm, Jvm> change) {
      regionServerJvm = change;
      return this;
    }

    public ProcessCluster start() throws IOException {
      ProcessCluster cluster = new ProcessCluster(this);
      try {
        // Formatting registers metrics, which a second cluster of this JVM would find taken.
        DefaultMetricsSystem.setMiniClusterMode(true);
        NameNode.format(new Configuration(cluster.configuration()));
        cluster.startServers();
        cluster.connect();
        cluster.awaitHBase();
        return cluster;
      } catch (IOException | RuntimeException e) {
        try (cluster) {
          throw e;
        }
      }
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  private ProcessCluster(Builder plan) throws IOException {
    layout = new ProcessLayout(this, plan);
    master = layout.master;
    regionServers = layout.regionServers;
  }

  private void startServers() throws IOException {
    layout.zooKeeper.start();
    layout.nameNode.start();
    layout.dataNode.start();
    awaitPort("ZooKeeper", layout.zooKeeperPort);
    awaitPort("the NameNode", layout.nameNodePort);
    try (var hdfs = (DistributedFileSystem) FileSystem.newInstance(layout.configuration)) {
      await("HDFS", () -> hdfs.getStatus().getCapacity() > 0 && !hdfs.isInSafeMode());
    }
    startHBase();
  }

  private void startHBase() throws IOException {
    master.start();
    for (Daemon server : regionServers) {
      server.start();
    }
  }

  private void awaitHBase() throws IOException {
    awaitPort("the master", layout.masterPort);
    try (Admin admin = connection().getAdmin()) {
      // A master refuses to list tables until it is initialised.
      await("the master", () -> admin.listTableNames() != null);
    }
    for (int server = 0; server < regionServers.size(); server++) {
      if (isAlive(server)) {
        awaitRegistered(server, 0);
      }
    }
  }

  private void awaitPort(String what, int port) {
    await(
        what,
        () -> {
          new Socket(InetAddress.getLoopbackAddress(), port).close();
          return true;
        });
  }

  private void awaitRegistered(int server, long startedAfter) {
    await(
        "region server " + server,
        () -> registered(server).filter(name -> name.getStartcode() >= startedAfter).isPresent());
  }

  private void await(String what, Callable<Boolean> ready) {
    Await.await(what + " to start; see " + layout.logs)
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(
            () -> {
              checkNoneCrashed();
              return ready.call();
            });
  }

  private Optional<ServerName> registered(int server) throws IOException {
    try (Admin admin = connection().getAdmin()) {
      return admin.getRegionServers().stream()
          .filter(name -> name.getPort() == layout.regionServerPorts.get(server))
          .findAny();
    }
  }

  @Override
  public Configuration configuration() {
    return layout.configuration;
  }

  public int regionServerCount() {
    return regionServers.size();
  }

  /** The name under which a region server is registered now. */
  public ServerName serverName(int server) throws IOException {
    return registered(server).orElseThrow(() -> new IOException("Server " + server + " is down"));
  }

  /** The number of the region server that has, or once had, this name. */
  public int serverNumber(ServerName name) {
    return layout.regionServerPorts.indexOf(name.getPort());
  }

  public boolean isAlive(int server) {
    return regionServers.get(server).isAlive();
  }

  public ProcessHandle process(int server) {
    return regionServers.get(server).handle();
  }

  public ProcessHandle dataNodeProcess() {
    return layout.dataNode.handle();
  }

  /** A region server's log, over all its restarts. */
  public Path log(int server) {
    return regionServers.get(server).log();
  }

  /** Fails if any process has ended that was not killed through this class. */
  public void checkNoneCrashed() {
    daemons().forEach(Daemon::checkNotCrashed);
  }

  /** Sends SIGKILL. Recovery begins at once, as it does under HBase's own start scripts. */
  public void kill(int server) throws IOException {
    regionServers.get(server).kill();
    expire(server);
  }

  /** Sends SIGSTOP. The server keeps its regions until its session ends or {@link #expire}. */
  public void pause(int server) throws IOException {
    regionServers.get(server).signal("STOP");
  }

  /** Sends SIGCONT. */
  public void resume(int server) throws IOException {
    regionServers.get(server).signal("CONT");
  }

  /** Has the master take a region server for dead, as when its ZooKeeper session runs out. */
  public void expire(int server) throws IOException {
    try (ZKWatcher watcher = new ZKWatcher(layout.configuration, "harness", null)) {
      String parent = watcher.getZNodePaths().rsZNode;
      for (String name : ZKUtil.listChildrenNoWatch(watcher, parent)) {
        if (serverNumber(ServerName.valueOf(name)) == server) {
          ZKUtil.deleteNodeFailSilent(watcher, parent + "/" + name);
        }
      }
    } catch (KeeperException e) {
      throw new IOException(e);
    }
  }

  /** Starts region servers that are down, and returns when the master knows them. */
  public void start(int... servers) throws IOException {
    long now = System.currentTimeMillis();
    for (int server : servers) {
      regionServers.get(server).start();
    }
    for (int server : servers) {
      awaitRegistered(server, now + layout.skews.get(server).toMillis());
    }
  }

  /** Sends the master SIGKILL, and returns when a new one is initialised. */
  public void restartMaster() throws IOException {
    killMaster();
    master.start();
    awaitHBase();
  }

  /** Sends the master and every region server SIGKILL, and starts them again. */
  public void crashAndRestart() throws IOException {
    regionServers.forEach(Daemon::kill);
    killMaster();
    for (int server = 0; server < regionServers.size(); server++) {
      expire(server);
    }
    startHBase();
    awaitHBase();
  }

  private void killMaster() throws IOException {
    master.kill();
    try (ZKWatcher watcher = new ZKWatcher(layout.configuration, "harness", null)) {
      ZKUtil.deleteNodeFailSilent(watcher, watcher.getZNodePaths().masterAddressZNode);
    } catch (KeeperException e) {
      throw new IOException(e);
    }
  }

  /** Shuts HBase down cleanly, then starts every process again, HDFS and ZooKeeper too. */
  public void restart() throws IOException {
    try (Admin admin = connection().getAdmin()) {
      admin.shutdown();
    }
    Await.until(
        "HBase to shut down",
        () -> !master.isAlive() && regionServers.stream().noneMatch(Daemon::isAlive));
    stopServers();
    startServers();
    awaitHBase();
  }

  /** Adds every server's threads to its log, kills HBase, and copies its files to the logs. */
  public void keepEvidence() throws IOException {
    for (Daemon server : daemons().filter(Daemon::isAlive).toList()) {
      long before = Files.size(server.log());
      server.signal("CONT");
      server.signal("QUIT");
      Await.until("a thread dump", () -> Files.size(server.log()) > before || !server.isAlive());
    }
    // Otherwise files would be archived while they are copied.
    master.kill();
    regionServers.forEach(Daemon::kill);
    var copy = new org.apache.hadoop.fs.Path(layout.logs.resolve("hbase").toUri());
    fileSystem().copyToLocalFile(false, new org.apache.hadoop.fs.Path("/hbase"), copy, true);
  }

  private Stream<Daemon> daemons() {
    return Stream.concat(
        regionServers.stream(),
        Stream.of(master, layout.dataNode, layout.nameNode, layout.zooKeeper));
  }

  @Override
  void stopServers() {
    daemons().forEach(Daemon::kill);
  }
}
