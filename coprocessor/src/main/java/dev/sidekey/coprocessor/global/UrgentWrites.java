package dev.sidekey.coprocessor.global;

import dev.sidekey.coprocessor.adapter.CurrentCall;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.regionserver.OnlineRegions;
import org.apache.hadoop.hbase.regionserver.Region;
import org.jspecify.annotations.Nullable;

/** Stores the index changes that one server's writers must wait for. */
public final class UrgentWrites {
  /** A waiting writer holds a handler, and holds up its region's next flush. */
  static final long DEADLINE_MILLIS = 3_000;

  private final ServerName self;
  private final Dock dock;
  private final GroupCommit groupCommit = new GroupCommit();

  public UrgentWrites(ServerName self, OnlineRegions regions) {
    this.self = self;
    dock = new Dock(regions);
  }

  /**
   * Returns when the changes will be durable as soon as the writer's own edit is. Sorts the lists.
   *
   * @param writer null if it may make no edit; then the changes are durable on return
   * @return why tables did not take their changes; empty if all did
   */
  public Map<IndexTable, IOException> write(
      Map<IndexTable, List<Mutation>> changes, @Nullable Region writer) {
    List<Map<IndexTable, List<Mutation>>> rounds = new ArrayList<>(1);
    changes.forEach(
        (table, ofTable) -> {
          List<List<Mutation>> slices =
              IndexTable.sortAndSlice(ofTable, Shipment.FULL_WEIGHT / changes.size());
          for (int i = 0; i < slices.size(); i++) {
            if (i == rounds.size()) {
              rounds.add(new LinkedHashMap<>());
            }
            rounds.get(i).put(table, slices.get(i));
          }
        });
    Map<IndexTable, IOException> failures = Collections.emptyMap();
    for (int i = 0; i < rounds.size() && failures.isEmpty(); i++) {
      failures = deliver(rounds.get(i), writer);
    }
    return failures;
  }

  private Map<IndexTable, IOException> deliver(
      Map<IndexTable, List<Mutation>> changes, @Nullable Region writer) {
    List<IndexTable> entered = new ArrayList<>();
    try {
      for (IndexTable table : changes.keySet()) {
        try {
          table.writers().enter();
        } catch (IOException e) {
          return Collections.singletonMap(table, e);
        }
        entered.add(table);
      }
      Delivery.Carrier carrier = (server, lots) -> carry(server, lots, writer);
      // A writer that waits for one index must not count against another.
      Map<IndexTable, IOException> failures =
          new Delivery(carrier, DEADLINE_MILLIS, table -> table.writers().succeeded()).run(changes);
      failures.forEach((table, failure) -> table.writers().failed(failure));
      return failures;
    } finally {
      entered.forEach(table -> table.writers().leave());
    }
  }

  private Future<Receipt> carry(ServerName server, List<Lot> lots, @Nullable Region writer) {
    if (!server.equals(self)) {
      return groupCommit.submit(server, lots);
    }
    // The user whose write this is has no right to the index table.
    return new FutureTask<>(
        () -> CurrentCall.asServer(() -> dock.unload(Shipment.of(lots, true), writer)));
  }
}
