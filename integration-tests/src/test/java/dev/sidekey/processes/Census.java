package dev.sidekey.processes;

import dev.sidekey.harness.Jcmd;
import dev.sidekey.harness.ProcessCluster;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.HConstants;

/** What a region server holds after a full collection, counted by kind from outside it. */
record Census(Map<String, Long> counts) {
  static final String LOADERS = "objects CoprocessorClassLoader";
  static final String CONNECTIONS = "objects AsyncConnectionImpl";
  static final String RUNTIMES = "objects ServerRuntime";
  static final String SESSIONS = "sockets to ZooKeeper";
  static final String OWN_THREADS = "threads sidekey-";

  private static final List<String> CLASSES =
      List.of(
          "org.apache.hadoop.hbase.util.CoprocessorClassLoader",
          "org.apache.hadoop.hbase.client.AsyncConnectionImpl",
          "org.apache.hadoop.hbase.ipc.NettyRpcClient",
          "org.apache.hadoop.hbase.zookeeper.ReadOnlyZKClient",
          "org.apache.hadoop.hdfs.DFSClient",
          "dev.sidekey.coprocessor.region.ServerRuntime",
          "dev.sidekey.coprocessor.region.IndexedRegion",
          "dev.sidekey.coprocessor.metrics.IndexMetrics");

  /** Leaves out the collector's and the compiler's, which come and go with the JVM's load. */
  private static final Pattern THREAD = Pattern.compile("(?m)^\"(?!C\\d Compiler)(.*)\" #\\d+");

  private static final Pattern SERIAL =
      Pattern.compile("(0x|@)\\p{XDigit}+\\b|\\p{XDigit}{32}|\\d+");
  private static final String LISTENING = "0A";

  static Census of(ProcessCluster cluster, int server) throws IOException {
    ProcessHandle process = cluster.process(server);
    Map<String, Long> counts = new TreeMap<>();
    Map<String, Jcmd.Instances> live = Jcmd.liveObjects(process);
    for (String name : CLASSES) {
      counts.put(
          "objects " + name.substring(name.lastIndexOf('.') + 1),
          live.getOrDefault(name, Jcmd.Instances.NONE).count());
    }
    THREAD
        .matcher(Jcmd.run(process, "Thread.print"))
        .results()
        .map(thread -> SERIAL.matcher(thread.group(1)).replaceAll("#"))
        .forEach(name -> counts.merge("threads " + name, 1L, Long::sum));
    for (String peer : peers(cluster, process)) {
      counts.merge("sockets to " + peer, 1L, Long::sum);
    }
    return new Census(counts);
  }

  /** Whom each socket that the server opened leads to. Those it accepted are their clients'. */
  private static List<String> peers(ProcessCluster cluster, ProcessHandle process)
      throws IOException {
    Map<Integer, String> ports = new HashMap<>();
    ports.put(cluster.configuration().getInt(HConstants.ZOOKEEPER_CLIENT_PORT, 0), "ZooKeeper");
    ports.put(cluster.configuration().getInt(HConstants.MASTER_PORT, 0), "the master");
    for (int server = 0; server < cluster.regionServerCount(); server++) {
      ports.put(cluster.serverName(server).getPort(), "a region server");
    }
    Path proc = Path.of("/proc", Long.toString(process.pid()));
    Set<String> open = descriptors(proc);
    List<String[]> sockets =
        Files.readAllLines(proc.resolve("net/tcp")).stream()
            .map(line -> line.strip().split(" +"))
            .filter(fields -> open.contains("socket:[" + fields[9] + "]"))
            .toList();
    Set<Integer> listening = new HashSet<>();
    sockets.stream()
        .filter(fields -> fields[3].equals(LISTENING))
        .forEach(fields -> listening.add(port(fields[1])));
    return sockets.stream()
        .filter(fields -> !listening.contains(port(fields[1])))
        .map(fields -> ports.getOrDefault(port(fields[2]), "HDFS"))
        .toList();
  }

  private static Set<String> descriptors(Path proc) throws IOException {
    Set<String> targets = new HashSet<>();
    try (DirectoryStream<Path> links = Files.newDirectoryStream(proc.resolve("fd"))) {
      for (Path link : links) {
        try {
          targets.add(Files.readSymbolicLink(link).toString());
        } catch (NoSuchFileException closedSince) {
          // It no longer counts.
        }
      }
    }
    return targets;
  }

  private static int port(String address) {
    return Integer.parseInt(address.substring(address.indexOf(':') + 1), 16);
  }

  /** The sum over the kinds that begin so. */
  long count(String prefix) {
    return counts.entrySet().stream()
        .filter(kind -> kind.getKey().startsWith(prefix))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  /** The kinds that there are more of than in an earlier census, each with both counts. */
  Map<String, String> growthSince(Census earlier) {
    Map<String, String> growth = new TreeMap<>();
    counts.forEach(
        (kind, now) -> {
          long then = earlier.counts.getOrDefault(kind, 0L);
          if (now > then) {
            growth.put(kind, then + " to " + now);
          }
        });
    return growth;
  }

  /** The growth that no fixed bound accounts for. */
  Map<String, String> excessOver(Census earlier) {
    Map<String, String> excess = growthSince(earlier);
    excess.entrySet().removeIf(kind -> counts.get(kind.getKey()) <= bound(kind.getKey()));
    return excess;
  }

  /** How many of a kind there may be in any case, because HBase starts them at their first use. */
  private static int bound(String kind) {
    if (kind.startsWith("objects ") || kind.startsWith(OWN_THREADS)) {
      return 0;
    }
    // A connection ends its session when idle, and starts another when it needs one.
    if (kind.startsWith("threads ReadOnlyZKClient")) {
      return 1;
    }
    if (kind.equals(SESSIONS)) {
      return 2;
    }
    // The largest of the server's executors has ten threads. Its other pools have a few, and a
    // connection has one socket for each peer and service.
    return kind.startsWith("threads RS_") ? 10 : 4;
  }

  @Override
  public String toString() {
    return "%d threads (%d of Sidekey), %d sockets (%d to ZooKeeper), %d connections, %d loaders"
        .formatted(
            count("threads "),
            count(OWN_THREADS),
            count("sockets "),
            count(SESSIONS),
            count(CONNECTIONS),
            count(LOADERS));
  }
}
