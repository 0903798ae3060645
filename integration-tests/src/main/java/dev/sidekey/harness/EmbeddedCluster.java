package dev.sidekey.harness;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.MiniHBaseCluster;
import org.apache.hadoop.hbase.StartMiniClusterOption;
import org.apache.hadoop.hbase.util.JVMClusterUtil.MasterThread;
import org.apache.hadoop.hbase.util.JVMClusterUtil.RegionServerThread;
import org.apache.hadoop.hdfs.server.namenode.EditLogFileOutputStream;

/** ZooKeeper, HDFS, a master and two region servers, all in this JVM. */
public final class EmbeddedCluster extends BaseCluster {
  private static final int REGION_SERVERS = 2;

  private final HBaseTestingUtility utility;

  private EmbeddedCluster() throws IOException {
    System.setProperty(
        HBaseTestingUtility.BASE_TEST_DIRECTORY_KEY, scratch.directory("data").toString());
    utility = new HBaseTestingUtility();
  }

  public static EmbeddedCluster start() throws Exception {
    return start(Map.of());
  }

  /** Starts a cluster whose site settings include the given ones. */
  public static EmbeddedCluster start(Map<String, String> extraSettings) throws Exception {
    EmbeddedCluster cluster = new EmbeddedCluster();
    try {
      cluster.startServers(extraSettings);
      return cluster;
    } catch (Exception e) {
      try (cluster) {
        throw e;
      }
    }
  }

  private void startServers(Map<String, String> extraSettings) throws Exception {
    Map<String, String> settings = commonSettings();
    // A client learns that a procedure has ended by polling at growing multiples of this pause.
    settings.put("hbase.client.pause", "20");
    settings.put("hbase.client.retries.number", "25");
    settings.put("hbase.regionserver.msginterval", "200");
    settings.put("hbase.server.thread.wakefrequency", "1000");
    settings.put("hbase.master.wait.on.regionservers.interval", "100");
    settings.putAll(extraSettings);
    settings.forEach(configuration()::set);

    // Nothing here has to survive a power cut.
    System.setProperty("zookeeper.forceSync", "no");
    EditLogFileOutputStream.setShouldSkipFsyncForTesting(true);
    utility.startMiniCluster(
        StartMiniClusterOption.builder().numRegionServers(REGION_SERVERS).numDataNodes(1).build());

    for (String key :
        new String[] {"fs.defaultFS", "hbase.rootdir", "hbase.zookeeper.property.clientPort"}) {
      settings.put(key, configuration().get(key));
    }
    writeConfDir(settings);
    connect();
  }

  /** The way to the servers' and regions' own objects. */
  public HBaseTestingUtility utility() {
    return utility;
  }

  @Override
  public Configuration configuration() {
    return utility.getConfiguration();
  }

  @Override
  void stopServers() throws IOException {
    MiniHBaseCluster hbase = utility.getMiniHBaseCluster();
    if (hbase != null) {
      // The data is about to be deleted, so nothing needs flushing.
      for (MasterThread thread : hbase.getLiveMasterThreads()) {
        thread.getMaster().stop("closing the cluster");
      }
      for (RegionServerThread thread : hbase.getLiveRegionServerThreads()) {
        hbase.killRegionServer(thread.getRegionServer().getServerName());
      }
    }
    utility.shutdownMiniCluster();
  }
}
