package dev.sidekey.harness;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.master.HMaster;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.zookeeper.ZKUtil;
import org.apache.hadoop.hbase.zookeeper.ZKWatcher;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.server.ZooKeeperServerMain;

/**
 * ZooKeeper, a NameNode, a DataNode, a master and region servers, each a process of its own with
 * stock handlers and nothing of Sidekey on its classpath. Region servers count from 0.
 */
public final class ProcessCluster extends BaseCluster {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final Configuration configuration = HBaseConfiguration.create();
  private final Path logs;
  private final int zooKeeperPort;
  private final int nameNodePort;
  private final int masterPort;
  private final List<Integer> regionServerPorts = new ArrayList<>();
  private final List<Duration> skews = new ArrayList<>();
  private final Daemon zooKeeper;
  private final Daemon nameNode;
  private final Daemon dataNode;
  private final Daemon master;
  private final List<Daemon> regionServers = new ArrayList<>();
  // Below the range that the kernel gives to outgoing connections, so a port stays free over a
  // restart.
  private int lastPort = ThreadLocalRandom.current().nextInt(20_000, 30_000);

  /** What a cluster is made of. */
  public static final class Builder {
    private final Map<String, String> settings = new HashMap<>();
    private final Map<Integer, Map<String, String>> serverSettings = new HashMap<>();
    private final Map<Integer, Duration> skews = new HashMap<>();
    private String name = "cluster";
    private int regionServers = 2;
    private UnaryOperator<Jvm> masterJvm = jvm -> jvm;
    private BiFunction<Integer, Jvm, Jvm> regionServerJvm = (server, jvm) -> jvm;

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
        NameNode.format(new Configuration(cluster.configuration));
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
    logs = Build.logs().resolve(plan.name);
    FileUtils.deleteDirectory(logs.toFile());
    Files.createDirectories(logs);
    zooKeeperPort = freePort();
    nameNodePort = freePort();
    masterPort = freePort();
    Map<String, String> settings = settings(plan.regionServers);
    settings.putAll(plan.settings);
    settings.forEach(configuration::set);
    writeConfDir(settings);

    zooKeeper = daemon("zookeeper", jvm -> jvm, ZooKeeperServerMain.class, List.of(writeZooCfg()));
    nameNode = daemon("namenode", jvm -> jvm, NameNode.class, List.of());
    // Every WAL edit passes through it, so it keeps the optimising compiler.
    dataNode =
        daemon(
            "datanode",
            jvm -> jvm.withOptions("-XX:TieredStopAtLevel=4"),
            DataNode.class,
            List.of());
    master = daemon("master", plan.masterJvm, HMaster.class, List.of("start"));
    for (int i = 0; i < plan.regionServers; i++) {
      int server = i;
      String name = "regionserver-" + server;
      regionServerPorts.add(freePort());
      Map<String, String> own = new HashMap<>(plan.serverSettings.getOrDefault(server, Map.of()));
      own.put("hbase.regionserver.port", regionServerPorts.get(server).toString());
      own.put("hbase.tmp.dir", scratch.directory(name).toString());
      List<String> arguments = new ArrayList<>();
      own.forEach((key, value) -> arguments.add("-D" + key + "=" + value));
      arguments.add("start");
      Duration skew = plan.skews.getOrDefault(server, Duration.ZERO);
      skews.add(skew);
      UnaryOperator<Jvm> clock = skew.isZero() ? jvm -> jvm : skewed(skew);
      regionServers.add(
          daemon(
              name,
              jvm -> plan.regionServerJvm.apply(server, clock.apply(jvm)),
              skew.isZero() ? HRegionServer.class : SkewedRegionServer.class,
              arguments));
    }
  }

  private UnaryOperator<Jvm> skewed(Duration skew) throws IOException {
    String file = SkewedRegionServer.class.getName().replace('.', '/') + ".class";
    Path classes = scratch.directory("clock");
    FileUtils.copyURLToFile(IOUtils.resourceToURL("/" + file), classes.resolve(file).toFile());
    String option = "-D" + SkewedRegionServer.MILLIS + "=" + skew.toMillis();
    return jvm -> jvm.withClasspath(List.of(classes)).withOptions(option);
  }

  private Map<String, String> settings(int servers) throws IOException {
    Map<String, String> settings = commonSettings();
    String hdfs = "hdfs://127.0.0.1:" + nameNodePort;
    settings.put("fs.defaultFS", hdfs);
    settings.put("dfs.namenode.http-address", "127.0.0.1:0");
    settings.put("dfs.datanode.hostname", "localhost");
    settings.put("dfs.datanode.address", "127.0.0.1:" + freePort());
    settings.put("dfs.datanode.ipc.address", "127.0.0.1:" + freePort());
    settings.put("dfs.datanode.http.address", "127.0.0.1:0");
    settings.put("hbase.cluster.distributed", "true");
    settings.put("hbase.rootdir", hdfs + "/hbase");
    settings.put("hbase.zookeeper.property.clientPort", Integer.toString(zooKeeperPort));
    settings.put("hbase.master.port", Integer.toString(masterPort));
    settings.put("hbase.master.wait.on.regionservers.maxtostart", Integer.toString(servers));
    return settings;
  }

  private String writeZooCfg() throws IOException {
    String text =
        """
        dataDir=%s
        clientPort=%d
        clientPortAddress=127.0.0.1
        maxClientCnxns=0
        admin.enableServer=false
        forceSync=no
        """
            .formatted(scratch.directory("zookeeper"), zooKeeperPort);
    return Files.writeString(confDir().resolve("zoo.cfg"), text).toString();
  }

  private int freePort() throws IOException {
    while (true) {
      try (ServerSocket socket = new ServerSocket(++lastPort, 1, LOOPBACK)) {
        return socket.getLocalPort();
      } catch (BindException taken) {
        // The next one may be free.
      }
    }
  }

  private Daemon daemon(
      String name, UnaryOperator<Jvm> change, Class<?> main, List<String> arguments)
      throws IOException {
    Path log = logs.resolve(name + ".log");
    ProcessBuilder command = change.apply(stockJvm(log)).command(main.getName(), arguments);
    return new Daemon(command.directory(scratch.directory(name).toFile()), log);
  }

  private void startServers() throws IOException {
    zooKeeper.start();
    nameNode.start();
    dataNode.start();
    awaitPort("ZooKeeper", zooKeeperPort);
    awaitPort("the NameNode", nameNodePort);
    try (var hdfs = (DistributedFileSystem) FileSystem.newInstance(configuration)) {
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
    awaitPort("the master", masterPort);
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
          new Socket(LOOPBACK, port).close();
          return true;
        });
  }

  private void awaitRegistered(int server, long startedAfter) {
    await(
        "region server " + server,
        () -> registered(server).filter(name -> name.getStartcode() >= startedAfter).isPresent());
  }

  private void await(String what, Callable<Boolean> ready) {
    Await.await(what + " to start; see " + logs)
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
          .filter(name -> name.getPort() == regionServerPorts.get(server))
          .findAny();
    }
  }

  @Override
  public Configuration configuration() {
    return configuration;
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
    return regionServerPorts.indexOf(name.getPort());
  }

  public boolean isAlive(int server) {
    return regionServers.get(server).isAlive();
  }

  public ProcessHandle process(int server) {
    return regionServers.get(server).handle();
  }

  public ProcessHandle dataNodeProcess() {
    return dataNode.handle();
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
    try (ZKWatcher watcher = new ZKWatcher(configuration, "harness", null)) {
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
      awaitRegistered(server, now + skews.get(server).toMillis());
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
    try (ZKWatcher watcher = new ZKWatcher(configuration, "harness", null)) {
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
    var copy = new org.apache.hadoop.fs.Path(logs.resolve("hbase").toUri());
    fileSystem().copyToLocalFile(false, new org.apache.hadoop.fs.Path("/hbase"), copy, true);
  }

  private Stream<Daemon> daemons() {
    return Stream.concat(regionServers.stream(), Stream.of(master, dataNode, nameNode, zooKeeper));
  }

  @Override
  void stopServers() {
    daemons().forEach(Daemon::kill);
  }
}
