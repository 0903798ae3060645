package dev.sidekey.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import org.apache.hadoop.hbase.util.VersionInfo;

/** How every benchmark summarises and prints what it measured. */
public final class Figures {
  private Figures() {}

  /** What the figures were measured on. */
  public static String platform() {
    return "HBase %s, Java %s, %d cores"
        .formatted(
            VersionInfo.getVersion(),
            Runtime.version(),
            Runtime.getRuntime().availableProcessors());
  }

  /** The median, with the least and the greatest if there are several. */
  public static String spread(double[] sorted) {
    String median = number(median(sorted));
    return sorted.length == 1
        ? median
        : "%s (%s to %s)".formatted(median, number(sorted[0]), number(sorted[sorted.length - 1]));
  }

  public static double median(double[] sorted) {
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  /** To three significant digits. */
  public static String number(double value) {
    BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3));
    return value >= 1000 ? String.format(Locale.ROOT, "%,.0f", rounded) : rounded.toPlainString();
  }
}
