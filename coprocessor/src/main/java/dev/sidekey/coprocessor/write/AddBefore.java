package dev.sidekey.coprocessor.write;

import dev.sidekey.coprocessor.access.Guard;
import dev.sidekey.coprocessor.global.IndexTable;
import dev.sidekey.coprocessor.global.UrgentWrites;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.entry.Entry;
import dev.sidekey.format.IndexMutations;
import dev.sidekey.spec.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.regionserver.Region;

/** Step 4: puts a batch's new entries in the synchronous global indexes, before it may commit. */
final class AddBefore {
  private AddBefore() {}

  /**
   * Sends to all the indexes at once, and waits.
   *
   * @param willSync whether the region's WAL is synced before the write counts as done
   */
  static void send(
      Collection<IndexChanges> changes,
      long stamp,
      Region region,
      boolean willSync,
      UrgentWrites out)
      throws IOException {
    Map<IndexTable, List<Mutation>> puts = new LinkedHashMap<>();
    for (IndexChanges change : changes) {
      List<Mutation> ofIndex = unconfirmed(change, stamp);
      if (!ofIndex.isEmpty()) {
        puts.put(change.index.shared.table(), ofIndex);
      }
    }
    Map<IndexTable, IOException> failures = out.write(puts, willSync ? region : null);
    for (IndexChanges change : changes) {
      IOException failure =
          change.index.isLocal() ? null : failures.get(change.index.shared.table());
      if (failure != null) {
        throw refusal(change.index, failure, region);
      }
    }
  }

  /** Whether a writer of one of these indexes may now be waiting in vain. */
  static boolean isInTrouble(List<LiveIndex> indexes) {
    return indexes.stream()
        .anyMatch(it -> !it.isLocal() && it.shared.table().writers().areInTrouble());
  }

  private static IOException refusal(LiveIndex index, IOException failure, Region region) {
    String doing = "writing index " + index.index.name() + " to " + index.shared.table().name();
    index.shared.trouble.record(doing, failure);
    return new RegionTooBusyException(
        "Sidekey stored nothing, because "
            + doing
            + " failed: "
            + Guard.describe(region.getReadOnlyConfiguration(), failure));
  }

  private static List<Mutation> unconfirmed(IndexChanges change, long stamp) {
    List<Mutation> puts = new ArrayList<>();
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
