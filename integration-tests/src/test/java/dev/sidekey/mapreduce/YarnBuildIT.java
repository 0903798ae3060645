package dev.sidekey.mapreduce;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.harness.Build;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Output;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.ws.rs.WebApplicationException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Each task is a JVM of its own here, which has no more of Sidekey than the job ships. */
@OnEmbeddedCluster
@EnabledIfSystemProperty(named = "sidekey.yarn", matches = "true")
class YarnBuildIT {
  @Test
  void givesTheEntriesOfTheOnlineBuild(EmbeddedCluster cluster) throws Exception {
    Configuration conf = new Configuration(cluster.configuration());
    conf.setBoolean("yarn.nodemanager.disk-health-checker.enable", false);
    conf.set("yarn.app.mapreduce.am.staging-dir", "/yarn-staging");
    try (MiniMRYarnCluster yarn = new MiniMRYarnCluster("sidekey");
        Shop shop = new Shop(cluster)) {
      yarn.init(conf);
      yarn.start();
      shop.churn(600);
      shop.install("by_city: {key: [city], include: [price]}");

      Output output = shop.rebuildAndCompare("by_city", options(yarn.getConfig()));

      assertThat(output.err()).contains("/proxy/application_");
      assertThat(shop.loadedShare("by_city")).isOne();
    }
  }

  private static String[] options(Configuration yarn) throws Exception {
    String jvm =
        Files.readAllLines(Build.file("integration-tests/jvm.options")).stream()
            .filter(line -> !line.startsWith("#"))
            .collect(Collectors.joining(" ", "-Xmx512m -XX:TieredStopAtLevel=1 ", ""));
    List<String> options = new ArrayList<>();
    for (Map.Entry<String, String> setting : yarn) {
      if (setting.getKey().matches("yarn\\.resourcemanager\\..*address|.*\\.am\\.staging-dir")
          || setting.getKey().equals("mapreduce.jobhistory.address")) {
        options.add("-D" + setting);
      }
    }
    String hadoop =
        Files.readString(Build.file("integration-tests/target/launch/server.classpath"));
    options.add("-Dmapreduce.framework.name=yarn");
    CodeSource webServices = WebApplicationException.class.getProtectionDomain().getCodeSource();
    String classpath =
        hadoop.strip() + File.pathSeparator + Path.of(webServices.getLocation().toURI());
    options.add("-Dmapreduce.application.classpath=" + classpath);
    options.add("-Dyarn.app.mapreduce.am.command-opts=" + jvm);
    options.add("-Dmapreduce.map.java.opts=" + jvm);
    options.add("-Dmapreduce.reduce.java.opts=" + jvm);
    for (String env :
        List.of("yarn.app.mapreduce.am.env", "mapreduce.map.env", "mapreduce.reduce.env")) {
      options.add("-D" + env + "=JAVA_HOME=" + System.getProperty("java.home"));
    }
    return options.toArray(String[]::new);
  }
}
