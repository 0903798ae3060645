package dev.sidekey.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.Query;
import dev.sidekey.format.LedgerLayout;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@OnEmbeddedCluster
@Isolated("every table needs the ledger")
class LedgerOutageIT {

  @Test
  void writesGoOnWithoutTheLedgerAndALostOneIsMadeAgain(Cluster cluster, Tables tables)
      throws Exception {
    try (Shop shop = UnseenChangesIT.settled(cluster, tables, "ledger")) {
      List<Integer> before = shop.instances();
      tables.admin().disableTable(LedgerLayout.TABLE);
      try {
        Query query = Query.where("color = 'c1'").timeout(Duration.ofSeconds(1));
        Await.await("the lease to run out")
            .untilAsserted(
                () ->
                    assertThatThrownBy(() -> shop.indexed.count(query))
                        .isInstanceOf(IOException.class));
        shop.fill(2);
        // A region opens, and serves reads, without it.
        tables.move(shop.name, Shop.row(40));
        assertThat(shop.scan()).hasSize(Shop.ROWS);
      } finally {
        tables.admin().enableTable(LedgerLayout.TABLE);
      }
      shop.assertRightUntilHealed(List.of());
      assertThat(shop.instances()).isEqualTo(before);

      tables.admin().disableTable(LedgerLayout.TABLE);
      tables.admin().deleteTable(LedgerLayout.TABLE);
      shop.assertRightUntilHealed(before);
      shop.fill(3);
      shop.assertRight();
    }
  }
}
