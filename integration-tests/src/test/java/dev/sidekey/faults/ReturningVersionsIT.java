package dev.sidekey.faults;

import static dev.sidekey.faults.FourIndexes.C;
import static dev.sidekey.faults.FourIndexes.D;
import static dev.sidekey.faults.FourIndexes.KEYS;
import static dev.sidekey.faults.FourIndexes.flush;
import static dev.sidekey.faults.FourIndexes.put;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.faults.Trap.Point;
import dev.sidekey.harness.Await;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.throttle.NoLimitThroughputController;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Puts that not even a raw scan shows, and that decide what a column comes to show later. */
@OnEmbeddedCluster
final class ReturningVersionsIT {
  private static FourIndexes subject;

  @BeforeAll
  static void create(EmbeddedCluster cluster) throws IOException {
    subject = new FourIndexes(cluster, "returning");
  }

  @AfterAll
  static void drop() throws Exception {
    subject.drop();
  }

  @Test
  void aPutIsFoundWhenItShowsAgainFromUnderManyOverwrites() throws Exception {
    HRegion region = subject.region("buried");
    long timestamp = System.currentTimeMillis();
    subject.table.put(put("buried", timestamp, "first"));
    for (int i = 0; i < 40; i++) {
      subject.table.put(put("buried", timestamp, "overwrite " + i).setTTL(3_000));
    }
    // A reader reports the entry of the first put, which its row does not show.
    try (Trap repair = Trap.watch(List.of(region), Point.PREPARED, it -> it.mutation().isEmpty())) {
      Await.until(
          "a repair, or the end of the overwrites",
          () -> {
            subject.ask(KEYS);
            return repair.hits() > 0 || subject.value("buried").equals("first");
          });
    }

    Await.until("the overwrites to expire", () -> subject.value("buried").equals("first"));
    subject.assertHealthy();
  }

  @ParameterizedTest(name = "in a {0}")
  @ValueSource(strings = {"flush", "compaction"})
  void aPutIsFoundWhenTheOneAboveItIsDroppedForACellThatHasJustExpired(String row)
      throws Exception {
    HRegion region = subject.region(row);
    boolean compaction = row.equals("compaction");
    // On a slow machine the cell may expire too soon. Then it is tried again, with a longer life.
    for (long ttl = 1_000; !"oldest".equals(subject.value(row)); ttl *= 2) {
      assertThat(ttl).isLessThan(Await.PATIENCE.toMillis());
      long now = System.currentTimeMillis();
      subject.table.put(put(row, now - 2, "oldest"));
      flush(region);
      Tripwire.of(region).spare(List.copyOf(region.getStore(D).getStorefiles()));
      subject.table.put(put(row, now - 1, "surplus"));
      if (compaction) {
        flush(region);
      }
      subject.table.put(put(row, now, "expiring").setTTL(ttl));
      if (compaction) {
        flush(region);
      }

      Background rewrite;
      try (Trap running =
          Trap.hold(List.of(region), Point.REWRITING, it -> !it.isInHiddenFamily())) {
        rewrite = new Background(() -> flushOrCompact(compaction, region));
        running.awaitHits(1);
        Await.until("the cell to expire", () -> subject.value(row).equals("surplus"));
        subject.table.put(new Put(toBytes(row)).addColumn(D, C, toBytes("written just then")));
      }
      rewrite.finish();
    }

    subject.assertHealthy();
  }

  private static void flushOrCompact(boolean compaction, HRegion region) throws IOException {
    if (compaction) {
      HStore store = region.getStore(D);
      region.compact(
          store.requestCompaction().orElseThrow(), store, NoLimitThroughputController.INSTANCE);
    } else {
      flush(region);
    }
  }
}
