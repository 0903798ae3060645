package dev.sidekey.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Looks into a running JVM with the JDK's {@code jcmd}. */
public final class Jcmd {
  private static final Pattern HISTOGRAM_LINE = Pattern.compile("\\d+: +(\\d+) +(\\d+) +(\\S+)");

  /** The live instances of one class. */
  public record Instances(long count, long bytes) {
    public static final Instances NONE = new Instances(0, 0);

    public Instances plus(Instances other) {
      return new Instances(count + other.count, bytes + other.bytes);
    }
  }

  private Jcmd() {}

  /** Returns what a diagnostic command prints. */
  public static String run(ProcessHandle process, String command) throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process running =
        new ProcessBuilder(jcmd, Long.toString(process.pid()), command)
            .redirectErrorStream(true)
            .start();
    String output = new String(running.getInputStream().readAllBytes(), UTF_8);
    if (running.onExit().join().exitValue() != 0) {
      throw new IOException(command + " failed: " + output);
    }
    return output;
  }

  /** Runs a full collection, and returns what is left by class name. */
  public static Map<String, Instances> liveObjects(ProcessHandle process) throws IOException {
    Map<String, Instances> live = new HashMap<>();
    HISTOGRAM_LINE
        .matcher(run(process, "GC.class_histogram"))
        .results()
        .forEach(
            line ->
                live.merge(
                    line.group(3),
                    new Instances(Long.parseLong(line.group(1)), Long.parseLong(line.group(2))),
                    Instances::plus));
    return live;
  }
}
