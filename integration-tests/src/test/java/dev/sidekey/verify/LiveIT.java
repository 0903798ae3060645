package dev.sidekey.verify;

import static dev.sidekey.verify.Shop.findings;
import static dev.sidekey.verify.Shop.put;
import static dev.sidekey.verify.Shop.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.admin.Verification;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.regionserver.Region.RowLock;
import org.junit.jupiter.api.Test;

/** Verify raises no false alarm, and overlooks nothing, while the table changes under it. */
@OnEmbeddedCluster
class LiveIT {
  private static final int ROUNDS = Integer.getInteger("sidekey.verify.rounds", 2);

  @Test
  void aHealthyIndexReportsNothing(EmbeddedCluster cluster, Tables tables) throws IOException {
    String[] indexes = {"covering", "deferred", "local", "tags", "sessions", "local_sessions"};
    try (Shop shop = new Shop(cluster, tables, 400, 200)) {
      shop.install(indexes);
      try (Writers writers = new Writers(cluster.connection(), shop.name, 2, false)) {
        for (int round = 0; round < ROUNDS || writers.writes.get() < 2_000; round++) {
          for (String index : indexes) {
            assertNothingFound(shop, index);
          }
        }
      }
      Await.until(
          "the sessions to expire, while verify runs",
          () -> {
            assertNothingFound(shop, "sessions");
            return cluster.utility().countRows(shop.table, Shop.BRIEF) == 0;
          });

      try (Writers writers = new Writers(cluster.connection(), shop.name, 2, true)) {
        for (int round = 0; round < ROUNDS || writers.writes.get() < 2_000; round++) {
          tables.flush(shop.name);
          for (String index : indexes) {
            Verification result = shop.verifier.run(index, round % 2 == 1, progress -> {});
            assertThat(result.foundDamage()).as(result.toString()).isFalse();
          }
        }
      }
      assertThat(cluster.sidekey("verify", shop.name.toString()).exitCode()).isZero();
    }
  }

  @Test
  void splitsAndMovesLoseNoRow(EmbeddedCluster cluster, Tables tables) throws IOException {
    int rows = 12_000; // More than one step takes.
    try (Shop shop = new Shop(cluster, tables, rows)) {
      shop.install("covering", "local");
      shop.smuggle(put(7, "amount", "x"), put(11_111, "city", "x"));
      List<String> planted =
          List.of("1 MISSING [r11111]", "1 STALE [r00007]", "1 SURPLUS [r11111]");
      Verification quiet = shop.verifier.verify("local");
      assertThat(findings(quiet)).isEqualTo(planted);
      assertThat(List.of(quiet.rows(), quiet.entries())).containsOnly((long) rows);

      Deque<Disturbance> disturbances =
          new ArrayDeque<>(
              List.of(
                  () -> tables.split(shop.name, row(6_000)),
                  () -> tables.move(shop.name, row(11_000)),
                  () ->
                      tables.split(
                          tables.indexTable(shop.name, "covering"),
                          shop.key("covering", "c3", 0))));
      Verification result =
          shop.verifier.run(
              "covering",
              false,
              soFar -> {
                // The first comes before any step is done, the last once entries are being read.
                if (disturbances.size() == 3
                    || (disturbances.size() == 2 && soFar.rows() > 0)
                    || (disturbances.size() == 1 && soFar.entries() > 0)) {
                  disturbances.remove().cause();
                }
              });

      assertThat(disturbances).isEmpty();
      assertThat(findings(result)).isEqualTo(planted);
      assertThat(List.of(result.rows(), result.entries())).containsOnly((long) rows);
      // The split had the top half of the local index built again, above a floor.
      tables.awaitReady(shop.name);
      assertThat(findings(shop.verifier.verify("local"))).containsExactly("1 STALE [r00007]");

      try (Writers writers = new Writers(cluster.connection(), shop.name, 60, false)) {
        Await.until("writes", () -> writers.writes.get() > 0);
        Verification repair = shop.verifier.repair("covering");
        assertThat(findings(repair)).isEqualTo(planted);
        assertThat(repair.isDamaged()).isFalse();
      }
    }
  }

  @Test
  void aFullOutboxIsWaitedFor(EmbeddedCluster cluster, Tables tables) throws IOException {
    try (Shop shop = new Shop(cluster, tables, 100)) {
      shop.install("deferred");
      verifyBehindOutbox(shop, "c0", "first", () -> {});
      // The top daughter's rows are now due from the bottom daughter's outbox.
      verifyBehindOutbox(shop, "first", "second", () -> tables.split(shop.name, row(50)));
    }
  }

  /** On a machine so busy that a write timed out, its leftovers are real. */
  private static void assertNothingFound(Shop shop, String index) throws IOException {
    Verification result = shop.verifier.verify(index);
    assertThat(result.foundDamage()).as(result.toString()).isFalse();
    if (Shop.INDEXES.keySet().stream()
        .allMatch(any -> shop.gauge(any, "retries").orElse(0L) == 0)) {
      assertThat(findings(result)).as(index).isEmpty();
    }
  }

  private static void verifyBehindOutbox(Shop shop, String from, String to, Disturbance then)
      throws IOException {
    RowLock lock = shop.block("deferred", shop.key("deferred", from, 0));
    CompletableFuture<Verification> verifying;
    try {
      shop.table.put(put(0, "city", to));
      Await.until(
          "a stuck delivery", () -> shop.gauge("deferred", "outboxAgeMillis").orElseThrow() > 300);
      shop.table.put(IntStream.range(1, 100).mapToObj(i -> put(i, "city", to)).toList());
      then.cause();
      verifying = CompletableFuture.supplyAsync(() -> verify(shop));
      Await.await("verify to hold on")
          .during(Duration.ofSeconds(1))
          .failFast(verifying::isDone)
          .until(() -> true);
    } finally {
      lock.release();
    }
    assertThat(verifying.join()).hasToString("deferred: 100 rows, 100 entries");
  }

  private static Verification verify(Shop shop) {
    try {
      return shop.verifier.verify("deferred");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private interface Disturbance {
    void run() throws IOException;

    default void cause() {
      try {
        run();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
