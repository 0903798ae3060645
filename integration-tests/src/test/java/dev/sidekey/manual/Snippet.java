package dev.sidekey.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.manual.Page.Block;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.apache.hadoop.hbase.client.Connection;

/** Statements of Java from a page, compiled as Java 8 with the variables that the pages assume. */
final class Snippet {
  // Its own System, because other tests print at the same time.
  private static final String AROUND =
      """
      import dev.sidekey.client.*;
      import dev.sidekey.client.admin.*;
      import java.time.*;
      import org.apache.hadoop.hbase.TableName;
      import org.apache.hadoop.hbase.client.Connection;
      import org.apache.hadoop.hbase.util.Bytes;

      public class Statements {
        static class System {
          static java.io.PrintStream out;
        }

        static TableName table;
        static Instant since;

        public static void run(Connection connection, java.io.PrintStream out) throws java.io.IOException {
          System.out = out;
          %s
        }
      }
      """;

  private final Path directory;

  /** Fails with the compiler's errors. */
  Snippet(Block block, Path directory) throws IOException {
    this.directory = directory;
    Path source = directory.resolve("Statements.java");
    Files.writeString(source, AROUND.formatted(block.code()));
    var errors = new ByteArrayOutputStream();
    String[] arguments = {"--release", "8", "-proc:none", "-encoding", "UTF-8", source.toString()};
    int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments);
    assertThat(status).as("compiling %s\n%s", block, errors.toString(UTF_8)).isZero();
  }

  /** Returns what it prints. */
  String run(Connection connection) throws IOException, ReflectiveOperationException {
    var printed = new ByteArrayOutputStream();
    try (var loader =
        new URLClassLoader(new URL[] {directory.toUri().toURL()}, getClass().getClassLoader())) {
      loader
          .loadClass("Statements")
          .getMethod("run", Connection.class, PrintStream.class)
          .invoke(null, connection, new PrintStream(printed, true, UTF_8));
    }
    return printed.toString(UTF_8);
  }
}
