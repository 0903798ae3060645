package dev.sidekey.writes;

import static dev.sidekey.writes.BothScopes.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.sidekey.client.Query;
import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.client.admin.IndexState;
import dev.sidekey.format.Format;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import dev.sidekey.writes.Interference.Mark;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.hbase.Coprocessor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Writes that fail, stall or expire after they have reached a covering index. */
@OnEmbeddedCluster
final class InterruptedWritesIT {
  private static EmbeddedCluster cluster;
  private static BothScopes indexes;

  @BeforeAll
  static void create(EmbeddedCluster running) throws IOException {
    cluster = running;
    indexes =
        new BothScopes(
            cluster,
            TableDescriptorBuilder.newBuilder(Tables.uniqueName("interrupted"))
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
                .setCoprocessor(
                    CoprocessorDescriptorBuilder.newBuilder(Interference.class.getName())
                        .setPriority(Coprocessor.PRIORITY_LOWEST)
                        .build())
                .build(),
            "a: d:a, c: d:c",
            Map.of("by_a", "key: [a], include: [c]"));
  }

  @AfterAll
  static void drop() throws IOException {
    indexes.close();
  }

  @Test
  void aCoveredValueOfAFailedWriteNeverShows() throws IOException {
    fail(put("never", "d:a=never", "d:c=failed"));
    assertThat(indexes.entriesInOneScope("by_a", "never")).containsExactly("never");
    indexes.table.put(put("never", "d:a=never"));

    assertThat(indexes.entries("by_a", "never")).containsExactly("never");
    assertThat(indexes.selected("by_a", "a = 'never'", "c")).singleElement().isNull();
  }

  @Test
  void aFailedChangeLeavesTheOldValues() throws IOException {
    indexes.table.put(put("kept", "d:a=kept", "d:c=1"));
    for (Put change : List.of(put("kept", "d:c=2"), put("kept", "d:a=kept not", "d:c=2"))) {
      assertThat(indexes.entries("by_a", "kept")).containsExactly("kept");
      fail(change);

      assertThat(indexes.selected("by_a", "a LIKE 'kept%' AND c = '1'", "a"))
          .containsExactly("kept");
      assertThat(indexes.selected("by_a", "a LIKE 'kept%' AND c = '2'", "a")).isEmpty();
    }
  }

  @Test
  void removingAnOrphanHidesNoLaterEntryHoweverOldItsCells() throws IOException {
    fail(put("orphan", 5, "d:a=orphan", "d:c=x"));
    assertThat(indexes.entriesInOneScope("by_a", "orphan")).containsExactly("orphan");
    Await.until(
        "the orphan to be removed",
        () -> {
          assertThat(indexes.found("by_a", "a = 'orphan'")).isEmpty();
          return indexes.entriesInOneScope("by_a", "orphan").isEmpty();
        });

    indexes.table.put(put("orphan", 5, "d:a=orphan", "d:c=x"));
    assertThat(indexes.selected("by_a", "a = 'orphan'", "c")).containsExactly("x");
  }

  @Test
  void aRepairThatMeetsTwoWritersKeepsTheWinner() throws Exception {
    indexes.table.put(put("raced", 1, "d:a=raced a"));
    Future<?> winner = hold(Mark.HOLD_BEFORE_LOGGING.on(put("raced", 3, "d:a=raced b")));
    Future<?> loser = start(put("raced", 2, "d:a=raced c"));
    try {
      Interference.MENDING.drainPermits();
      Await.until(
          "the winner's entry to be taken for an orphan",
          () -> {
            assertThat(indexes.found("by_a", "a = 'raced b'")).isEmpty();
            return Interference.MENDING.tryAcquire();
          });
    } finally {
      Interference.GO_ON.release();
    }
    winner.get();
    loser.get();

    Await.await("the winner's entry to stay")
        .during(Duration.ofSeconds(1))
        .until(() -> indexes.entriesInOneScope("by_a", "raced").equals(List.of("raced b")));
    assertThat(indexes.selected("by_a", "a LIKE 'raced%'", "a")).containsExactly("raced b");
  }

  @Test
  void aBuildWaitsForAWriteThatIsLoggedAndNotYetVisible(Tables tables) throws Exception {
    int before = tables.status(indexes.name).index("by_a").instance();
    Future<?> write = hold(Mark.HOLD_BEFORE_VISIBLE.on(put("logged", "d:a=logged")));
    try {
      IndexAdmin admin = new IndexAdmin(cluster.connection());
      admin.rebuild(indexes.name, "by_a");
      admin.rebuild(indexes.name, BothScopes.LOCAL + "by_a");
      Await.await("the build to wait")
          .pollInterval(Duration.ofMillis(500))
          .during(Duration.ofMillis(2 * Format.LEASE_MILLIS))
          .until(() -> tables.status(indexes.name).index("by_a").state() == IndexState.REBUILDING);
    } finally {
      Interference.GO_ON.release();
    }
    write.get();

    assertThat(tables.awaitReady(indexes.name).index("by_a").instance()).isNotEqualTo(before);
    assertThat(indexes.entries("by_a", "logged")).containsExactly("logged");
  }

  @Test
  void anExpiredCoveredCellGivesWayToTheOneBeneathAndThenToNone() throws IOException {
    long now = System.currentTimeMillis();
    indexes.table.put(put("expiring", now, "d:a=expiring"));
    indexes.table.put(put("expiring", now - 1, "d:c=beneath").setTTL(4_000));
    indexes.table.put(put("expiring", now, "d:c=above").setTTL(2_000));

    Await.until(
        "both cells to expire",
        () -> {
          long age = System.currentTimeMillis() - now;
          for (String index : List.of("by_a", BothScopes.LOCAL + "by_a")) {
            Query query = Query.where("a = 'expiring'").select("c").useIndex(index);
            List<String> answer = indexes.ask(query, row -> String.valueOf(row.getString("c")));
            List<String> states = List.of("above", "beneath", "null");
            long ageAfter = System.currentTimeMillis() - now;
            assertThat(answer)
                .hasSize(1)
                .isSubsetOf(states.subList(stateAt(age), stateAt(ageAfter) + 1));
          }
          return stateAt(age) == 2;
        });
  }

  private static int stateAt(long age) {
    return age <= 2_000 ? 0 : age < 4_000 ? 1 : 2;
  }

  private static void fail(Put put) {
    assertThatIOException()
        .isThrownBy(() -> indexes.table.put(Mark.FAIL.on(put)))
        .withMessageContaining("failed on purpose");
  }

  private static Future<?> hold(Put marked) {
    Future<?> write = start(marked);
    Await.until("the write to be held", Interference.HELD::tryAcquire);
    return write;
  }

  private static Future<?> start(Put put) {
    FutureTask<?> write =
        new FutureTask<>(
            () -> {
              try (Table own = cluster.connection().getTable(indexes.name)) {
                own.put(put);
              }
              return null;
            });
    new Thread(write).start();
    return write;
  }
}
