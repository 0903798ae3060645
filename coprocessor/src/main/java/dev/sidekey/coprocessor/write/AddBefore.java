package dev.sidekey.coprocessor.write;

import dev.sidekey.coprocessor.access.Guard;
import dev.sidekey.coprocessor.global.GroupCommit;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.entry.Entry;
import dev.sidekey.format.IndexMutations;
import dev.sidekey.spec.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.regionserver.Region;

/** Step 4: puts a batch's new entries in the synchronous global indexes, before it may commit. */
final class AddBefore {
  /**
   * Each call has a short deadline and occupies a scarce handler, so a huge write takes several.
   */
  private static final int PUTS_PER_CALL = 4_000;

  private AddBefore() {}

  /** Sends to all the indexes at once, and waits. */
  static void send(Collection<IndexChanges> changes, long stamp, Region region) throws IOException {
    Map<LiveIndex, List<Put>> puts = new LinkedHashMap<>();
    int most = 0;
    for (IndexChanges change : changes) {
      List<Put> ofIndex = unconfirmed(change, stamp);
      puts.put(change.index, ofIndex);
      most = Math.max(most, ofIndex.size());
    }
    for (int from = 0; from < most; from += PUTS_PER_CALL) {
      Map<LiveIndex, Future<?>> calls = new LinkedHashMap<>();
      for (Map.Entry<LiveIndex, List<Put>> index : puts.entrySet()) {
        int to = Math.min(index.getValue().size(), from + PUTS_PER_CALL);
        if (from < to) {
          GroupCommit commit = index.getKey().shared.table().groupCommit();
          calls.put(index.getKey(), commit.submit(index.getValue().subList(from, to)));
        }
      }
      await(calls, region);
    }
  }

  /** Whether a writer of one of these indexes may now be waiting in vain. */
  static boolean isInTrouble(List<LiveIndex> indexes) {
    return indexes.stream()
        .anyMatch(it -> !it.isLocal() && it.shared.table().groupCommit().isInTrouble());
  }

  private static void await(Map<LiveIndex, Future<?>> calls, Region region) throws IOException {
    long start = System.nanoTime();
    for (Map.Entry<LiveIndex, Future<?>> call : calls.entrySet()) {
      try {
        Futures.await(call.getValue(), GroupCommit.DEADLINE_MILLIS - Futures.millisSince(start));
      } catch (IOException e) {
        calls.values().forEach(other -> other.cancel(false));
        LiveIndex index = call.getKey();
        String doing = "writing index " + index.index.name() + " to " + index.shared.table().name();
        index.shared.trouble.record(doing, e);
        throw new RegionTooBusyException(
            "Sidekey stored nothing, because "
                + doing
                + " failed: "
                + Guard.describe(region.getReadOnlyConfiguration(), e));
      }
    }
  }

  private static List<Put> unconfirmed(IndexChanges change, long stamp) {
    List<Put> puts = new ArrayList<>();
    Index index = change.index.index;
    if (change.index.isLocal() || index.writes() != Index.Writes.SYNC) {
      return puts;
    }
    for (Entry entry : change.added) {
      puts.add(IndexMutations.add(entry.key(), entry.value(), entry.expiry(), stamp));
    }
    for (Entry old : change.believed) {
      // With its cells, so that if the write then fails, readers have it confirmed again.
      puts.add(IndexMutations.add(old.key(), old.value(), old.expiry(), stamp));
    }
    return puts;
  }
}
