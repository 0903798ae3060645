package dev.sidekey.harness;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A temporary directory that does not outlive this JVM. Clusters live in one, and not in the
 * checkout, because Hadoop mangles storage paths that hold a space.
 */
public final class Scratch implements Closeable {
  private final Path root = Files.createTempDirectory("sidekey-");
  private final Reaper reaper = Reaper.of(root);

  public Scratch() throws IOException {}

  /** A directory inside, created if it is missing. */
  public Path directory(String name) throws IOException {
    return Files.createDirectories(root.resolve(name));
  }

  @Override
  public void close() throws IOException {
    reaper.reap();
  }
}
