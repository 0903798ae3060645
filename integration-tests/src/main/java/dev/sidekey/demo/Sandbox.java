package dev.sidekey.demo;

import dev.sidekey.harness.Build;
import dev.sidekey.harness.Cluster;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.hbase.unsafe.HBasePlatformDependent;
import picocli.CommandLine.Command;

/** The {@code sandbox} command. */
@Command(
    name = "sidekey sandbox",
    description =
        "Opens the HBase shell on an embedded cluster that has an indexed table of cities.")
public final class Sandbox extends Showroom {

  public static void main(String[] arguments) {
    new Sandbox().runAndExit(arguments);
  }

  @Override
  int show(Cluster cluster) throws IOException {
    out.printf(
        """

        In the shell, try:
            sidekey_list 'cities'
            sidekey_query 'cities', "name = 'Wellington'"
            put 'cities', '2179537', 'd:name', 'Windy City'
        In another terminal, the sidekey command reaches this cluster after:
            export HBASE_CONF_DIR=%s
            export PATH=%s:"$PATH"
        The jar, for tables of your own: %s
        Leaving the shell deletes the cluster.

        """,
        quoted(cluster.confDir()), quoted(Build.file("deploy/bin")), cluster.coprocessorJar());
    // Ctrl-C is meant for the shell, but the terminal sends it to this JVM too.
    HBasePlatformDependent.handle("INT", (number, name) -> {});
    String commands = Build.file("deploy/shell/sidekey.rb").toString();
    return cluster.interactiveShell("load '" + commands.replaceAll("['\\\\]", "\\\\$0") + "'\n");
  }

  /** As one word of a POSIX shell. */
  private static String quoted(Path path) {
    return "'" + path.toString().replace("'", "'\\''") + "'";
  }
}
