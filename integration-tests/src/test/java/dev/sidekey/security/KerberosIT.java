package dev.sidekey.security;

import static org.apache.hadoop.hbase.security.access.Permission.Action.READ;
import static org.apache.hadoop.hbase.security.access.Permission.Action.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Query;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.access.PermissionStorage;
import org.apache.hadoop.hbase.security.visibility.CellVisibility;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Grants and labels together, with HDFS, the servers and every user logged in by Kerberos. */
@Tag(Settings.TAG)
class KerberosIT {
  private static final String SERVER = "hbase/localhost";
  private static final String WEB = "HTTP/localhost";

  @Test
  void everyUserLearnsWhatTheirOwnScanShows(@TempDir File directory) throws Exception {
    Properties kdcSettings = MiniKdc.createConf();
    kdcSettings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "localhost");
    MiniKdc kdc = new MiniKdc(kdcSettings, directory);
    kdc.start();
    try {
      File keys = new File(directory, "all.keytab");
      kdc.createPrincipal(keys, SERVER, WEB, "writer", "table", "public", "stranger");
      Configuration kerberos = new Configuration();
      kerberos.set("hadoop.security.authentication", "kerberos");
      UserGroupInformation.setConfiguration(kerberos);
      UserGroupInformation.loginUserFromKeytab(SERVER, keys.getPath());
      Users.Login login =
          name ->
              User.create(
                  UserGroupInformation.loginUserFromKeytabAndReturnUGI(name, keys.getPath()));
      try (EmbeddedCluster cluster = EmbeddedCluster.start(settings(kdc.getRealm(), keys));
          Users users = new Users(cluster, login)) {
        check(cluster, users);
      }
    } finally {
      kdc.stop();
    }
  }

  private static void check(EmbeddedCluster cluster, Users users) throws Exception {
    assertThat(UserGroupInformation.getCurrentUser().hasKerberosCredentials()).isTrue();
    cluster.utility().waitTableAvailable(PermissionStorage.ACL_TABLE_NAME);
    users.clear("table", "red");
    users.clear("public", "blue");
    Random random = new Random(13);
    Consumer<Put> label =
        put -> put.setCellVisibility(new CellVisibility(random.nextBoolean() ? "red" : "blue"));
    Staff staff = new Staff(cluster, null, label);
    users.grant("writer", WRITE, staff.name, Staff.FAMILIES);
    users.grant("table", READ, staff.name);
    users.grant("public", READ, staff.name, "pub", "tag");
    staff.write(users.as("writer"), label);
    Tables tables = new Tables(cluster);
    tables.awaitDrained(staff.name);

    for (String user : List.of("table", "public")) {
      Reader reader = new Reader(users, user, staff);
      assertThat(reader.assertLearnsWhatItsScanShows()).isPositive();
      reader.assertShutOutOf(tables.indexTable(staff.name, "pay_global"));
    }
    Reader.assertDenied(
        () -> new Reader(users, "stranger", staff).explain(Query.where("pay > ''")));
  }

  private static Map<String, String> settings(String realm, File keys) {
    Map<String, String> settings = new HashMap<>();
    settings.put("hadoop.security.authentication", "kerberos");
    settings.put("hbase.security.authentication", "kerberos");
    settings.put("hbase.security.authorization", "true");
    for (String daemon :
        List.of("dfs.namenode", "dfs.datanode", "hbase.master", "hbase.regionserver")) {
      settings.put(daemon + ".kerberos.principal", SERVER + "@" + realm);
      settings.put(daemon + ".keytab.file", keys.getPath());
    }
    settings.put("dfs.web.authentication.kerberos.principal", WEB + "@" + realm);
    settings.put("dfs.web.authentication.kerberos.keytab", keys.getPath());
    settings.put("dfs.block.access.token.enable", "true");
    // A secure DataNode otherwise wants a port below 1024, or TLS.
    settings.put("ignore.secure.ports.for.testing", "true");
    settings.put("hbase.coprocessor.master.classes", Settings.GRANTS + "," + Settings.LABELS);
    settings.put("hbase.coprocessor.region.classes", Settings.GRANTS + "," + Settings.LABELS);
    settings.put("hbase.coprocessor.regionserver.classes", Settings.GRANTS);
    return settings;
  }
}
