package dev.sidekey.client.admin;

import dev.sidekey.client.region.Pause;
import dev.sidekey.client.region.RegionCalls;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Lease;
import dev.sidekey.format.proto.LeaseRequest;
import dev.sidekey.format.proto.Reply;
import dev.sidekey.format.proto.Request;
import dev.sidekey.format.proto.StatusReply;
import dev.sidekey.format.proto.StatusRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** Gathers a table's status from its regions, or from the ledger if they cannot give it. */
final class StatusReader {
  private static final Request LEASE =
      Request.newBuilder().setLease(LeaseRequest.getDefaultInstance()).build();
  private static final Request STATUS =
      Request.newBuilder().setStatus(StatusRequest.getDefaultInstance()).build();

  interface Awaited {
    boolean holds(TableStatus status) throws IOException;
  }

  private final Connection connection;
  private final TableName table;

  StatusReader(Connection connection, TableName table) {
    this.connection = connection;
    this.table = table;
  }

  TableStatus read() throws IOException {
    try (Admin admin = connection.getAdmin()) {
      TableDescriptor descriptor = admin.getDescriptor(table);
      String problem = Installation.problem(descriptor);
      if (problem == null && !admin.isTableEnabled(table)) {
        problem = table + " is disabled";
      }
      boolean stopped = problem != null;
      Lease lease = null;
      List<StatusReply> regions = new ArrayList<>();
      if (problem == null) {
        try {
          RegionCalls calls = new RegionCalls(connection, table);
          // Always the steward's region, so that one reading is never older than the one before.
          lease = calls.call(new byte[0], LEASE).getLease();
          for (Reply reply : calls.callAll(STATUS)) {
            regions.add(reply.getStatus());
          }
        } catch (IOException e) {
          problem = "Not every region of " + table + " answers: " + Failures.describe(e);
        }
      }
      if (lease == null) {
        lease = new LedgerRow(connection, table).read();
      }
      return new TableStatus(
          table, Installation.of(descriptor), problem, stopped, lease, regions, new HashMap<>());
    }
  }

  /** The first status for which a condition holds. It fails with the last one if time runs out. */
  TableStatus until(Duration timeout, Awaited condition) throws IOException {
    long start = System.nanoTime();
    while (true) {
      TableStatus status = read();
      if (condition.holds(status)) {
        return status;
      }
      Duration waited = Duration.ofNanos(System.nanoTime() - start);
      if (waited.compareTo(timeout) >= 0) {
        throw new IOException("Gave up after " + waited.toMillis() / 1_000 + " s: " + status);
      }
      // Each reading calls every region, so a long wait asks less often.
      Pause.sleep(Math.min(2_000, 50 + waited.toMillis() / 20), "the servers");
    }
  }

  /** Sizes cost the master a list of all regions, so a wait does without them. */
  TableStatus withSizes(TableStatus status) throws IOException {
    Map<String, Long> sizes = new HashMap<>();
    try (Admin admin = connection.getAdmin()) {
      RegionLoads loads = new RegionLoads(admin);
      for (Instance instance : status.catalog().getInstancesList()) {
        if (!instance.getTable().isEmpty()) {
          sizes.put(instance.getTable(), loads.storedBytes(TableName.valueOf(instance.getTable())));
        }
      }
    }
    return status.withSizes(sizes);
  }
}
