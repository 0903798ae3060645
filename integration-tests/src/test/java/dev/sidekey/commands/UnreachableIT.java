package dev.sidekey.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.cli.Main;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.Build;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command in a process of its own, where it also decides what is logged. */
class UnreachableIT {
  @Test
  void failsWithOneLineAndNoLogging(@TempDir Path directory) throws Exception {
    // Bound but not listening, so the port is ours and refuses.
    try (Socket nobody = new Socket()) {
      nobody.bind(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0));
      String quorum = "127.0.0.1:" + nobody.getLocalPort();
      Configuration site = new Configuration(false);
      site.set("hbase.zookeeper.quorum", quorum);
      try (var out = Files.newOutputStream(directory.resolve("hbase-site.xml"))) {
        site.writeXml(out);
      }
      Path output = directory.resolve("output");
      Process process =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-cp",
                  Files.readString(Build.file("integration-tests/target/launch/command.classpath")),
                  Main.class.getName(),
                  "status",
                  "t",
                  "--conf=" + directory)
              .redirectErrorStream(true)
              .redirectOutput(output.toFile())
              .start();
      try {
        assertThat(process.onExit()).succeedsWithin(Await.PATIENCE);
      } finally {
        process.destroyForcibly();
      }

      assertThat(process.exitValue()).isEqualTo(1);
      assertThat(Files.readAllLines(output))
          .singleElement()
          .asString()
          .startsWith("sidekey: Cannot reach HBase through ZooKeeper at " + quorum);
    }
  }
}
