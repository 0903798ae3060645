package dev.sidekey.release;

import dev.sidekey.harness.ProcessCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** One cell of the matrix: a release of HBase on a Java installation. */
record Platform(String hbaseVersion, List<Path> hbaseJars, String javaVersion, Path javaHome) {

  /** HDFS and ZooKeeper are the harness's own, whatever the platform. */
  ProcessCluster start() throws IOException {
    return ProcessCluster.builder()
        .name(logs())
        .hbase(hbaseJars)
        // A minor compaction would drop the overwritten put that the tour wants to see again.
        .set("hbase.hstore.compaction.min", "10")
        .masterJvm(jvm -> jvm.withHome(javaHome))
        .regionServerJvm((server, jvm) -> jvm.withHome(javaHome))
        .start();
  }

  String logs() {
    return "matrix-" + hbaseVersion + "-java-" + javaVersion;
  }

  @Override
  public String toString() {
    return "HBase " + hbaseVersion + " on Java " + javaVersion;
  }
}
