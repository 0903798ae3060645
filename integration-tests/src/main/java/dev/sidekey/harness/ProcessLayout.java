package dev.sidekey.harness;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.master.HMaster;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.zookeeper.server.ZooKeeperServerMain;

/** The ports, site files and command lines of a {@link ProcessCluster}. It starts nothing. */
final class ProcessLayout {
  final Configuration configuration = HBaseConfiguration.create();
  final Path logs;
  final int zooKeeperPort;
  final int nameNodePort;
  final int masterPort;
  final List<Integer> regionServerPorts = new ArrayList<>();
  final List<Duration> skews = new ArrayList<>();
  final Daemon zooKeeper;
  final Daemon nameNode;
  final Daemon dataNode;
  final Daemon master;
  final List<Daemon> regionServers = new ArrayList<>();

  private final BaseCluster cluster;
  private final ProcessCluster.Builder plan;
  // Below the range that the kernel gives to outgoing connections, so a port stays free over a
  // restart.
  private int lastPort = ThreadLocalRandom.current().nextInt(20_000, 30_000);

  ProcessLayout(BaseCluster cluster, ProcessCluster.Builder plan) throws IOException {
    this.cluster = cluster;
    this.plan = plan;
    logs = Build.logs().resolve(plan.name);
    FileUtils.deleteDirectory(logs.toFile());
    Files.createDirectories(logs);
    zooKeeperPort = freePort();
    nameNodePort = freePort();
    masterPort = freePort();
    Map<String, String> settings = settings(plan.regionServers);
    settings.putAll(plan.settings);
    settings.forEach(configuration::set);
    cluster.writeConfDir(settings);

    zooKeeper =
        daemon(
            "zookeeper", stockJvm("zookeeper"), ZooKeeperServerMain.class, List.of(writeZooCfg()));
    nameNode = daemon("namenode", stockJvm("namenode"), NameNode.class, List.of());
    // Every WAL edit passes through it, so it keeps the optimising compiler.
    Jvm optimising = stockJvm("datanode").withOptions("-XX:TieredStopAtLevel=4");
    dataNode = daemon("datanode", optimising, DataNode.class, List.of());
    master =
        daemon("master", plan.masterJvm.apply(hbaseJvm("master")), HMaster.class, List.of("start"));
    for (int server = 0; server < plan.regionServers; server++) {
      regionServerPorts.add(freePort());
      skews.add(plan.skews.getOrDefault(server, Duration.ZERO));
      regionServers.add(regionServer(server));
    }
  }

  private Daemon regionServer(int server) throws IOException {
    String name = "regionserver-" + server;
    Map<String, String> own = new HashMap<>(plan.serverSettings.getOrDefault(server, Map.of()));
    own.put("hbase.regionserver.port", regionServerPorts.get(server).toString());
    own.put("hbase.tmp.dir", cluster.scratch.directory(name).toString());
    List<String> arguments = new ArrayList<>();
    own.forEach((key, value) -> arguments.add("-D" + key + "=" + value));
    arguments.add("start");
    Duration skew = skews.get(server);
    Jvm jvm = skew.isZero() ? hbaseJvm(name) : skewed(hbaseJvm(name), skew);
    Class<?> main = skew.isZero() ? HRegionServer.class : SkewedRegionServer.class;
    return daemon(name, plan.regionServerJvm.apply(server, jvm), main, arguments);
  }

  private Jvm skewed(Jvm jvm, Duration skew) throws IOException {
    String file = SkewedRegionServer.class.getName().replace('.', '/') + ".class";
    Path classes = cluster.scratch.directory("clock");
    FileUtils.copyURLToFile(IOUtils.resourceToURL("/" + file), classes.resolve(file).toFile());
    String option = "-D" + SkewedRegionServer.MILLIS + "=" + skew.toMillis();
    return jvm.withClasspath(List.of(classes)).withOptions(option);
  }

  private Map<String, String> settings(int servers) throws IOException {
    Map<String, String> settings = cluster.commonSettings();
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
            .formatted(cluster.scratch.directory("zookeeper"), zooKeeperPort);
    return Files.writeString(cluster.confDir().resolve("zoo.cfg"), text).toString();
  }

  private int freePort() throws IOException {
    while (true) {
      try (ServerSocket socket =
          new ServerSocket(++lastPort, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException taken) {
        // The next one may be free.
      }
    }
  }

  private Jvm stockJvm(String name) throws IOException {
    return cluster.stockJvm(log(name));
  }

  private Jvm hbaseJvm(String name) throws IOException {
    if (plan.hbaseJars == null) {
      return stockJvm(name);
    }
    String toStandardOutput =
        """
        log4j.rootLogger=INFO,out
        log4j.appender.out=org.apache.log4j.ConsoleAppender
        log4j.appender.out.layout=org.apache.log4j.PatternLayout
        log4j.appender.out.layout.ConversionPattern=%d{HH:mm:ss.SSS} %-5p [%t] %c: %m%n
        log4j.logger.org.apache.zookeeper=WARN
        log4j.logger.SecurityLogger=WARN
        """;
    Files.writeString(cluster.confDir().resolve("server-log4j.properties"), toStandardOutput);
    return cluster.jvm(plan.hbaseJars).withOptions("-Dlog4j.configuration=server-log4j.properties");
  }

  private Daemon daemon(String name, Jvm jvm, Class<?> main, List<String> arguments)
      throws IOException {
    ProcessBuilder command = jvm.command(main.getName(), arguments);
    return new Daemon(command.directory(cluster.scratch.directory(name).toFile()), log(name));
  }

  private Path log(String name) {
    return logs.resolve(name + ".log");
  }
}
