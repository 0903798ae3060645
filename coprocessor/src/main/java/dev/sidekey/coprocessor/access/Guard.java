package dev.sidekey.coprocessor.access;

import dev.sidekey.coprocessor.adapter.CurrentCall;
import dev.sidekey.coprocessor.work.Trouble;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.security.User;

/** Whether there is anything to keep from anyone, and the rules that need no look at a row. */
public final class Guard {
  private Guard() {}

  /** Without this setting, AccessController and VisibilityController enforce nothing. */
  public static boolean isOn(Configuration conf) {
    return conf.getBoolean(User.HBASE_SECURITY_AUTHORIZATION_CONF_KEY, false);
  }

  public static boolean isOn(Region region) {
    return isOn(region.getReadOnlyConfiguration());
  }

  /** Whether a table's values must stay out of the ledger and of hbase:meta. */
  public static boolean keepsSecrets(Configuration conf, TableDescriptor table) {
    return isOn(conf)
        || Arrays.stream(table.getColumnFamilies()).anyMatch(it -> it.getEncryptionType() != null);
  }

  /** A failure as the caller may be told of it. HBase's messages quote keys and region names. */
  public static String describe(Configuration conf, Throwable failure) {
    return isOn(conf) && !CurrentCall.isSuperusers()
        ? "\"sidekey status\" shows the cause"
        : Trouble.describe(failure);
  }

  /**
   * Turns away everyone but servers and superusers. Grants would not do: one on the namespace
   * reaches its index tables, and entries carry no labels.
   */
  public static void closeIndexTable(RegionCoprocessorEnvironment env)
      throws AccessDeniedException {
    if (isOn(env.getConfiguration()) && !CurrentCall.isSuperusers()) {
      throw new AccessDeniedException(
          env.getRegionInfo().getTable()
              + " is a Sidekey index table, open only to superusers; query its data table");
    }
  }
}
