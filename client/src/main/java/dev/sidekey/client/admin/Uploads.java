package dev.sidekey.client.admin;

import dev.sidekey.field.Words;
import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Specs and jars on the cluster's file system. A name holds a digest of the content, because
 * servers read each path only once.
 */
final class Uploads {
  private static final String DEFAULT_DIRECTORY = "/sidekey";

  private static final int DIGEST_CHARS = 16;

  /** An upload that was interrupted has a further suffix. */
  private static final String TAIL = "-[0-9a-f]{" + DIGEST_CHARS + "}\\.%s(\\.[0-9a-f-]{36})?";

  private static final String JAR_STEM = "sidekey-coprocessor";
  private static final Pattern JAR = Pattern.compile(JAR_STEM + String.format(TAIL, "jar"));
  private static final Pattern SPEC = Pattern.compile(".+" + String.format(TAIL, "yaml"));

  /** HBase cuts an attribute at the first two, and Hadoop substitutes the third. */
  private static final Pattern UNSAFE = Pattern.compile("[,|\\p{Cntrl}]|\\$\\{");

  private final Configuration conf;

  Uploads(Configuration conf) {
    this.conf = conf;
  }

  /** A directory with its scheme. One that has none is on the file system of HBase's own files. */
  Path qualify(@Nullable String directory) throws IOException {
    Path path = new Path(directory == null ? DEFAULT_DIRECTORY : directory);
    if (!path.isAbsolute()) {
      throw new IllegalArgumentException("The directory must be absolute: " + path);
    }
    Path root = new Path(conf.get(HConstants.HBASE_DIR, "/"));
    return (path.toUri().getScheme() == null ? root : path).getFileSystem(conf).makeQualified(path);
  }

  /** Like {@link #qualify}, and refuses a directory that the servers could not use. */
  Path destination(@Nullable String directory) throws IOException {
    Path path = qualify(directory);
    if (UNSAFE.matcher(path.toString()).find()) {
      throw new IllegalArgumentException(
          "A coprocessor's paths cannot hold , | ${ or control characters: "
              + Words.printable(path.toString()));
    }
    // A server that cannot find a table's jar aborts.
    if ("file".equals(path.toUri().getScheme())
        && (directory == null || !directory.startsWith("file:"))) {
      throw new IllegalArgumentException(
          "The site files name no shared file system, so only this machine would have "
              + path
              + "; name a directory with its scheme, such as hdfs://HOST/sidekey or file:/PATH");
    }
    return path;
  }

  /** The jar at {@code current} if that has the same content, or else in the directory. */
  Upload jar(Path directory, byte[] content, @Nullable String current) throws IOException {
    return place(directory, JAR_STEM, "jar", content, current);
  }

  /** Likewise. */
  Upload spec(Path directory, TableName table, byte[] content, @Nullable String current)
      throws IOException {
    return place(directory, stem(table), "yaml", content, current);
  }

  static boolean isJar(Path file) {
    return JAR.matcher(file.getName()).matches();
  }

  static boolean isSpec(Path file) {
    return SPEC.matcher(file.getName()).matches();
  }

  static boolean isSpecOf(TableName table, Path file) {
    return file.getName().matches(Pattern.quote(stem(table)) + String.format(TAIL, "yaml"));
  }

  /** Servers see the file whole or not at all, and may read it whatever the caller's umask. */
  void write(Upload upload) throws IOException {
    Path path = new Path(upload.path());
    FileSystem fs = path.getFileSystem(conf);
    makeDirectory(fs, path.getParent());
    Path part = path.suffix("." + UUID.randomUUID());
    try {
      try (OutputStream out = FileSystem.create(fs, part, new FsPermission("644"))) {
        out.write(upload.content);
      }
      // The rename fails if another operator has just uploaded the same file.
      if (!fs.rename(part, path) && !holds(path, upload.content)) {
        throw new IOException(path + " is damaged, or cannot be written; move it away");
      }
    } finally {
      fs.delete(part, false);
    }
  }

  private static void makeDirectory(FileSystem fs, Path directory) throws IOException {
    if (!fs.exists(directory)) {
      makeDirectory(fs, directory.getParent());
      FileSystem.mkdirs(fs, directory, new FsPermission("755"));
    }
  }

  private Upload place(
      Path directory, String stem, String extension, byte[] content, @Nullable String current)
      throws IOException {
    String digest = digest(content);
    if (current != null && holds(current, content)) {
      return new Upload(current, digest, content, true);
    }
    Path path =
        new Path(directory, stem + "-" + digest.substring(0, DIGEST_CHARS) + "." + extension);
    return new Upload(path.toString(), digest, content, holds(path, content));
  }

  /** Whether a file that a descriptor names has this content. Anyone may have typed its name. */
  boolean holds(String name, byte[] content) {
    try {
      return holds(new Path(name), content);
    } catch (IOException | IllegalArgumentException unreadable) {
      return false;
    }
  }

  private boolean holds(Path path, byte[] content) throws IOException {
    FileSystem fs = path.getFileSystem(conf);
    try {
      if (fs.getFileStatus(path).getLen() != content.length) {
        return false;
      }
    } catch (FileNotFoundException e) {
      return false;
    }
    byte[] stored = new byte[content.length];
    try (DataInputStream in = fs.open(path)) {
      in.readFully(stored);
    }
    return Arrays.equals(stored, content);
  }

  /** A path cannot hold a colon, and a table's name cannot hold a plus. */
  private static String stem(TableName table) {
    return table.getNameAsString().replace(':', '+');
  }

  private static String digest(byte[] content) {
    try {
      return Bytes.toHex(MessageDigest.getInstance("SHA-256").digest(content));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every Java has SHA-256", e);
    }
  }
}
