package dev.sidekey.coprocessor.global;

import dev.sidekey.coprocessor.work.ClusterAccess;
import dev.sidekey.coprocessor.work.Futures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.util.Bytes;

/** A server's way to one index table. */
public final class IndexTable {
  private static final long DEADLINE_MILLIS = 10_000;

  /** Below the size at which a server warns of, or rejects, a batch. */
  private static final int ROWS_PER_CALL = 4_000;

  private static final int CALLS_IN_FLIGHT = 2;

  private final AsyncTable<?> table;
  private final GroupCommit groupCommit;

  public IndexTable(ClusterAccess cluster, TableName name) throws IOException {
    table = cluster.table(name, DEADLINE_MILLIS);
    // Ends just before its writers give up, so that they learn the cause.
    groupCommit = new GroupCommit(cluster.table(name, GroupCommit.DEADLINE_MILLIS - 500));
  }

  public TableName name() {
    return table.getName();
  }

  /** For changes that a writer waits for. */
  public GroupCommit groupCommit() {
    return groupCommit;
  }

  /** For background work, which holds no handler and so needs no priority. Sorts the list. */
  public void write(List<Mutation> changes) throws IOException {
    // In key order, a call reaches few regions and their memstores are walked in order.
    changes.sort((a, b) -> Bytes.compareTo(a.getRow(), b.getRow()));
    List<Future<?>> calls = new ArrayList<>();
    for (int start = 0; start < changes.size(); start += ROWS_PER_CALL) {
      if (calls.size() == CALLS_IN_FLIGHT) {
        Futures.await(calls.remove(0), 2 * DEADLINE_MILLIS);
      }
      calls.add(
          table.batchAll(changes.subList(start, Math.min(changes.size(), start + ROWS_PER_CALL))));
    }
    for (Future<?> call : calls) {
      Futures.await(call, 2 * DEADLINE_MILLIS);
    }
  }
}
