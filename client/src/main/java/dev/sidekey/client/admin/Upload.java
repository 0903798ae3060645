package dev.sidekey.client.admin;

/** A file that the servers need, and where they find it. */
public final class Upload {
  private final String path;
  private final String digest;
  final byte[] content;
  final boolean present;

  Upload(String path, String digest, byte[] content, boolean present) {
    this.path = path;
    this.digest = digest;
    this.content = content;
    this.present = present;
  }

  /** With its scheme, as Hadoop's {@code Path} reads it. */
  public String path() {
    return path;
  }

  /** SHA-256, in hexadecimal. */
  public String digest() {
    return digest;
  }
}
