package dev.sidekey.entry;

import dev.sidekey.format.Format;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;

/** What a column family keeps. */
public final class Retention {
  public static final Retention FOREVER = new Retention(Format.NEVER, Integer.MAX_VALUE);

  final long ttlMillis;
  final int maxVersions;

  public Retention(long ttlMillis, int maxVersions) {
    this.ttlMillis = ttlMillis;
    this.maxVersions = maxVersions;
  }

  public static Retention of(ColumnFamilyDescriptor family) {
    // With MIN_VERSIONS, the newest version is kept however old it is.
    boolean lasts = family.getTimeToLive() == HConstants.FOREVER || family.getMinVersions() > 0;
    return new Retention(
        lasts ? Format.NEVER : TimeUnit.SECONDS.toMillis(family.getTimeToLive()),
        family.getMaxVersions());
  }

  public long ttlMillis() {
    return ttlMillis;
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
