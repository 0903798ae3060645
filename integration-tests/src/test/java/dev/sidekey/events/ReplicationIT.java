package dev.sidekey.events;

import static dev.sidekey.events.Shop.COLOR;
import static dev.sidekey.events.Shop.D;
import static dev.sidekey.events.Shop.P;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.harness.Await;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.replication.ReplicationPeerConfig;
import org.apache.hadoop.hbase.replication.regionserver.HBaseInterClusterReplicationEndpoint;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.wal.WAL;
import org.apache.hadoop.hbase.wal.WALKeyImpl;
import org.apache.hadoop.hbase.zookeeper.ZKConfig;
import org.junit.jupiter.api.Test;

/** HBase's own source and sink, between two tables of one cluster that each have their indexes. */
@OnEmbeddedCluster
class ReplicationIT {
  private static final String SUFFIX = "_peer";

  /** The stock endpoint, but for the table that edits are addressed to. */
  public static class Renaming extends HBaseInterClusterReplicationEndpoint {
    private final UUID peer = UUID.randomUUID();

    @Override
    public boolean canReplicateToSameCluster() {
      return true;
    }

    @Override
    public synchronized UUID getPeerUUID() {
      return peer;
    }

    @Override
    public boolean replicate(ReplicateContext edits) {
      return super.replicate(
          edits.setEntries(edits.getEntries().stream().map(Renaming::rename).toList()));
    }

    private static WAL.Entry rename(WAL.Entry entry) {
      WALKeyImpl key = entry.getKey();
      TableName table = TableName.valueOf(key.getTableName() + SUFFIX);
      return new WAL.Entry(
          new WALKeyImpl(key.getEncodedRegionName(), table, key.getWriteTime()), entry.getEdit());
    }
  }

  @Test
  void aPeerIndexesWhatItIsSent(Cluster cluster, Tables tables) throws Exception {
    TableName name = Shop.create(tables, Tables.uniqueName("source"));
    TableName peerName = Shop.create(tables, TableName.valueOf(name + SUFFIX));
    try (Shop source = new Shop(cluster, tables, name);
        Shop peer = new Shop(cluster, tables, peerName)) {
      for (byte[] family : List.of(D, P)) {
        source.alterFamily(family, it -> it.setScope(HConstants.REPLICATION_SCOPE_GLOBAL));
      }
      tables.install(name, Shop.spec(name));
      tables.install(peerName, Shop.spec(peerName));
      tables.awaitReady(name);
      tables.awaitReady(peerName);
      tables
          .admin()
          .addReplicationPeer(
              "indexed",
              ReplicationPeerConfig.newBuilder()
                  .setClusterKey(ZKConfig.getZooKeeperClusterKey(cluster.configuration()))
                  .setReplicationEndpointImpl(Renaming.class.getName())
                  .setReplicateAllUserTables(false)
                  .setTableCFsMap(Map.of(name, List.of()))
                  .build());
      try {
        // As enable_table_replication does. Regions write hidden cells before it is undone.
        source.alterFamily(
            Bytes.toBytes("_sidekey"), it -> it.setScope(HConstants.REPLICATION_SCOPE_GLOBAL));
        source.fill(1);
        source.fill(2);
        source.table.delete(new Delete(Shop.row(Shop.ROWS / 2)));
        source.table.delete(new Delete(Shop.row(5)).addFamily(P));
        source.table.append(new Append(Shop.row(6)).addColumn(D, COLOR, COLOR));
        // The peer refuses hidden cells, so none can have been sent if everything arrives.
        Await.await("the peer to catch up")
            .untilAsserted(() -> assertThat(peer.scan()).isEqualTo(source.scan()));
        source.assertRight();
        peer.assertRight();
      } finally {
        tables.admin().removeReplicationPeer("indexed");
      }
    }
  }
}
