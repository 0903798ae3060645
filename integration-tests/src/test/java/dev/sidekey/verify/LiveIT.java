package dev.sidekey.verify;

import static dev.sidekey.verify.Shop.findings;
import static dev.sidekey.verify.Shop.put;
import static dev.sidekey.verify.Shop.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.admin.Verification;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.Cluster;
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
import java.util.stream.Stream;
import org.apache.hadoop.hbase.regionserver.Region.RowLock;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Verify raises no false alarm, and overlooks nothing, while the table changes under it. */
@OnEmbeddedCluster
@TestMethodOrder(MethodOrderer.OrderAnnotation.class) // The third leaves leftovers.
class LiveIT {
  private static final int WRITES = Integer.getInteger("sidekey.verify.writes", 1_000);

  private static final String[] INDEXES = {
    "deferred", "local", "tags", "sessions", "local_sessions"
  };

  /** Writers change its even rows. */
  private static Shop busy;

  @BeforeAll
  static void install(EmbeddedCluster cluster, Tables tables) throws IOException {
    busy = new Shop(cluster, tables, 400, 200);
    busy.install(INDEXES);
  }

  @AfterAll
  static void drop() throws IOException {
    busy.close();
  }

  @Test
  @Order(1)
  void aFullOutboxIsWaitedFor(Tables tables) throws IOException {
    verifyBehindOutbox("c0", "first", () -> {});
    // The top daughter's rows are now due from the bottom daughter's outbox.
    verifyBehindOutbox("first", "second", () -> tables.split(busy.name, row(50)));
  }

  @Test
  @Order(2)
  void aHealthyIndexReportsNothing(EmbeddedCluster cluster, Tables tables) throws IOException {
    tables.awaitReady(busy.name);
    try (Writers writers = new Writers(cluster.connection(), busy.name, false)) {
      do {
        for (String index : INDEXES) {
          assertNothingFound(index);
        }
      } while (writers.writes.get() < WRITES);
    }
    Await.until(
        "the sessions to expire, while verify runs",
        () -> {
          assertNothingFound("sessions");
          return cluster.utility().countRows(busy.table, Shop.BRIEF) == 0;
        });
  }

  @Test
  @Order(3)
  void amongUncertainWritesOnlyPlantedDamageCounts(Cluster cluster, Tables tables)
      throws IOException {
    tables.awaitDrained(busy.name);
    busy.smuggle(put(301, "amount", "x"));
    try (Writers writers = new Writers(cluster.connection(), busy.name, true)) {
      Await.until("some writes", () -> writers.writes.get() >= WRITES / 2);
      tables.flush(busy.name);
      for (String index : List.of("deferred", "local", "sessions")) {
        Verification repair = busy.verifier.repair(index);
        assertThat(findings(repair))
            .filteredOn(finding -> !finding.contains("LEFTOVER"))
            .isEqualTo(index.equals("sessions") ? List.of() : List.of("1 STALE [r00301]"));
        assertThat(repair.isDamaged()).as(repair.toString()).isFalse();
      }
    }
    cluster.sidekey("verify", busy.name.toString()).orFail();
  }

  @Test
  @Order(4)
  void splitsAndMovesLoseNoRow(EmbeddedCluster cluster, Tables tables) throws IOException {
    int rows = 10_200; // More than one step takes.
    try (Shop shop = new Shop(cluster, tables, rows)) {
      shop.install("covering", "local");
      shop.smuggle(put(7, "amount", "x"), put(10_111, "city", "x"));
      List<String> planted =
          List.of("1 MISSING [r10111]", "1 STALE [r00007]", "1 SURPLUS [r10111]");
      Verification quiet = shop.verifier.verify("local");
      assertThat(findings(quiet)).isEqualTo(planted);
      assertThat(List.of(quiet.rows(), quiet.entries())).containsOnly((long) rows);

      Deque<Disturbance> disturbances =
          new ArrayDeque<>(
              List.of(
                  () -> tables.split(shop.name, row(6_000)),
                  () -> tables.move(shop.name, row(10_000)),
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
    }
  }

  /** On a machine so busy that a write timed out, its leftovers are real. */
  private static void assertNothingFound(String index) throws IOException {
    Verification result = busy.verifier.verify(index);
    assertThat(result.foundDamage()).as(result.toString()).isFalse();
    if (Stream.of("tags", "sessions")
        .allMatch(sync -> busy.gauge(sync, "retries").orElseThrow() == 0)) {
      assertThat(findings(result)).as(index).isEmpty();
    }
  }

  private static void verifyBehindOutbox(String from, String to, Disturbance then)
      throws IOException {
    RowLock lock = busy.block("deferred", busy.key("deferred", from, 0));
    CompletableFuture<Verification> verifying;
    try {
      busy.table.put(put(0, "city", to));
      Await.until(
          "a stuck delivery", () -> busy.gauge("deferred", "outboxAgeMillis").orElseThrow() > 300);
      busy.table.put(IntStream.range(1, 100).mapToObj(i -> put(i, "city", to)).toList());
      then.cause();
      verifying = CompletableFuture.supplyAsync(LiveIT::verify);
      Await.await("verify to hold on")
          .during(Duration.ofSeconds(1))
          .failFast(verifying::isDone)
          .until(() -> true);
    } finally {
      lock.release();
    }
    assertThat(verifying.join()).hasToString("deferred: 400 rows, 400 entries");
  }

  private static Verification verify() {
    try {
      return busy.verifier.verify("deferred");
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
