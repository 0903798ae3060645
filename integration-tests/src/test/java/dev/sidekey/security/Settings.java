package dev.sidekey.security;

/** Site settings of secured clusters. */
final class Settings {
  /** Each class with this tag gets a JVM of its own, because HBase keeps identities in statics. */
  static final String TAG = "secured";

  static final String GRANTS = "org.apache.hadoop.hbase.security.access.AccessController";
  static final String LABELS = "org.apache.hadoop.hbase.security.visibility.VisibilityController";
  static final String ENFORCED = "hbase.security.authorization=true";

  /** Each embedded server has a user of its own, in this group. */
  static final String SUPERUSERS = "hbase.superuser=${user.name},@supergroup";

  private Settings() {}
}
