package dev.sidekey.security;

import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.access.AuthManager;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.Permission.Action;
import org.apache.hadoop.hbase.security.access.UserPermission;
import org.apache.hadoop.hbase.security.visibility.VisibilityClient;
import org.apache.hadoop.hbase.security.visibility.VisibilityLabelsCache;
import org.apache.hadoop.hbase.util.Bytes;

/** Users and their connections. A change of rights returns once every server enforces it. */
final class Users implements AutoCloseable {
  interface Login {
    User as(String name) throws Exception;
  }

  private final EmbeddedCluster cluster;
  private final Login login;
  private final Map<String, Connection> connections = new HashMap<>();

  Users(EmbeddedCluster cluster) {
    this(cluster, name -> User.createUserForTesting(cluster.configuration(), name, new String[0]));
  }

  Users(EmbeddedCluster cluster, Login login) {
    this.cluster = cluster;
    this.login = login;
  }

  Connection as(String name) throws Exception {
    if (!connections.containsKey(name)) {
      connections.put(
          name, ConnectionFactory.createConnection(cluster.configuration(), login.as(name)));
    }
    return connections.get(name);
  }

  /** On a table, or in it on a {@code family} or {@code family:qualifier}. */
  void grant(String name, Action action, TableName table, String... parts) throws Exception {
    if (parts.length == 0) {
      grant(name, action, table, null, null);
    }
    for (String part : parts) {
      String[] column = part.split(":", 2);
      byte[] qualifier = column.length == 1 ? null : Bytes.toBytes(column[1]);
      grant(name, action, table, Bytes.toBytes(column[0]), qualifier);
    }
  }

  void grantNamespace(String name, String namespace, Action... actions) throws Exception {
    grant(name, Permission.newBuilder(namespace).withActions(actions).build());
    await(name, (server, user) -> server.authorizeUserNamespace(user, namespace, actions[0]));
  }

  void revokeRead(String name, TableName table) throws Exception {
    try (Admin admin = cluster.connection().getAdmin()) {
      admin.revoke(
          new UserPermission(name, Permission.newBuilder(table).withActions(Action.READ).build()));
    }
    await(name, (server, user) -> !server.authorizeUserTable(user, table, Action.READ));
  }

  void clear(String name, String... labels) throws Exception {
    cluster.utility().waitTableAvailable(TableName.valueOf("hbase:labels"));
    Await.await("the labels of " + name)
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              VisibilityClient.addLabels(cluster.connection(), labels);
              VisibilityClient.setAuths(cluster.connection(), labels, name);
              if (VisibilityLabelsCache.get().getUserAuths(name).size() != labels.length) {
                throw new AssertionError("not yet");
              }
            });
  }

  private void grant(String name, Action action, TableName table, byte[] family, byte[] qualifier)
      throws Exception {
    grant(
        name,
        Permission.newBuilder(table)
            .withFamily(family)
            .withQualifier(qualifier)
            .withActions(action)
            .build());
    await(
        name, (server, user) -> server.authorizeUserTable(user, table, family, qualifier, action));
  }

  private void grant(String name, Permission permission) throws IOException {
    try (Admin admin = cluster.connection().getAdmin()) {
      admin.grant(new UserPermission(name, permission), true);
    }
  }

  private void await(String name, BiPredicate<AuthManager, User> holds) throws Exception {
    User user = login.as(name);
    Await.until(
        "the rights of " + name,
        () ->
            cluster.utility().getMiniHBaseCluster().getLiveRegionServerThreads().stream()
                .map(thread -> thread.getRegionServer().getAccessChecker().getAuthManager())
                .allMatch(server -> holds.test(server, user)));
  }

  @Override
  public void close() throws IOException {
    for (Connection connection : connections.values()) {
      connection.close();
    }
  }
}
