package dev.sidekey.entry;

import dev.sidekey.format.Format;

/** What a column family keeps. */
public final class Retention {
  public static final Retention FOREVER = new Retention(Format.NEVER, Integer.MAX_VALUE);

  final long ttlMillis;
  final int maxVersions;

  public Retention(long ttlMillis, int maxVersions) {
    this.ttlMillis = ttlMillis;
    this.maxVersions = maxVersions;
  }

  public boolean expires() {
    return ttlMillis != Format.NEVER;
  }

  /** When a put is last seen. At least 1, because 0 stands for the present. */
  long expiry(Version put) {
    long ttl = Math.min(ttlMillis, put.ttl);
    return ttl > Format.NEVER - put.timestamp ? Format.NEVER : Math.max(1, put.timestamp + ttl);
  }
}
