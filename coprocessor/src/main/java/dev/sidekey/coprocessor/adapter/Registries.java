package dev.sidekey.coprocessor.adapter;

import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.metrics.MetricRegistries;
import org.apache.hadoop.hbase.metrics.MetricRegistry;

/** HBase's metric registries. */
public final class Registries {
  private Registries() {}

  /**
   * The coprocessor's registry, kept until the server stops. HBase would replace it whenever the
   * last region reopens, and JMX would go on showing the old one. Empty, it holds nothing of ours.
   */
  public static MetricRegistry lasting(RegionCoprocessorEnvironment env) {
    return MetricRegistries.global()
        .create(env.getMetricRegistryForRegionServer().getMetricRegistryInfo());
  }
}
