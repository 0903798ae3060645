package dev.sidekey.harness;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.client.Connection;

/** A running HBase on HDFS, and what an operator can do with it. Closing it deletes its data. */
public interface Cluster extends AutoCloseable {

  /** What a client needs to reach HBase and HDFS. Copy it before changing it. */
  Configuration configuration();

  /** A shared connection, which the cluster closes. */
  Connection connection();

  /** A directory of site files, as {@code HBASE_CONF_DIR} would name. */
  Path confDir();

  /** The cluster's HDFS, which the cluster closes. */
  FileSystem fileSystem();

  /** Copies a file to a new place on HDFS, and returns its URI. */
  String upload(Path file) throws IOException;

  /** Writes text to a new place on HDFS that ends in {@code name}, and returns its URI. */
  String upload(String name, String text) throws IOException;

  /** The URI of the real coprocessor jar on HDFS. It is uploaded once. */
  String coprocessorJar() throws IOException;

  /**
   * Runs a script in the real HBase shell and returns what it printed. Fails at the first error.
   */
  String shell(String script) throws IOException;

  /** Hands the terminal to the real HBase shell, after it has run a script. Returns its status. */
  int interactiveShell(String firstScript) throws IOException;

  /**
   * Runs a stock HBase tool in a process of its own, as {@code hbase CLASS ARGS} does. MapReduce
   * jobs use the local runner.
   */
  Output tool(Class<?> mainClass, String... arguments) throws IOException;

  /** Runs the {@code sidekey} command against this cluster, in this JVM, with no input. */
  default Output sidekey(String... arguments) {
    return sidekeyWithInput("", arguments);
  }

  /** Like {@link #sidekey}, with text on standard input. */
  Output sidekeyWithInput(String input, String... arguments);

  @Override
  void close() throws IOException;
}
