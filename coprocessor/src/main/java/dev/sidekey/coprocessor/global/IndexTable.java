package dev.sidekey.coprocessor.global;

import dev.sidekey.coprocessor.work.ClusterAccess;
import dev.sidekey.coprocessor.work.Futures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.AsyncTableRegionLocator;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.quotas.SpaceLimitingException;
import org.apache.hadoop.hbase.util.Bytes;

/** A server's way to one index table: where its regions are, and the calls that reach them. */
public final class IndexTable {
  static final Comparator<Mutation> KEY_ORDER = (a, b) -> Bytes.compareTo(a.getRow(), b.getRow());

  private static final long PATIENT_MILLIS = 10_000;

  private final ClusterAccess cluster;
  private final AsyncTable<?> urgent;
  private final AsyncTable<?> patient;
  private final AsyncTableRegionLocator locator;
  private final WaitingWriters writers = new WaitingWriters();

  public IndexTable(ClusterAccess cluster, TableName name) throws IOException {
    this.cluster = cluster;
    // Each ends just before its caller gives up, so that the caller learns the cause.
    urgent = cluster.tableWithoutRetries(name, UrgentWrites.DEADLINE_MILLIS - 500);
    patient = cluster.tableWithoutRetries(name, PATIENT_MILLIS - 500);
    locator = cluster.connection().getRegionLocator(name);
  }

  public TableName name() {
    return urgent.getName();
  }

  public WaitingWriters writers() {
    return writers;
  }

  /** For background work, which holds no handler and so needs no priority. Sorts the list. */
  public void write(List<Mutation> changes) throws IOException {
    boolean synced = changes.stream().anyMatch(it -> it.getDurability() != Durability.ASYNC_WAL);
    Delivery.Carrier carrier =
        (server, lots) -> ship(patient, lots.get(0), lots, synced, HConstants.PRIORITY_UNSET);
    for (List<Mutation> slice : sortAndSlice(changes, Shipment.FULL_WEIGHT)) {
      Delivery delivery = new Delivery(carrier, PATIENT_MILLIS, table -> {});
      IOException failure = delivery.run(Collections.singletonMap(this, slice)).get(this);
      if (failure instanceof SpaceLimitingException
          && slice.stream().allMatch(Delete.class::isInstance)) {
        // A space quota takes a shipment for an insert, but may allow what frees space.
        Futures.await(patient.batchAll(slice), PATIENT_MILLIS);
      } else if (failure != null) {
        throw failure;
      }
    }
  }

  /** In key order, a call reaches few regions and their memstores are walked in order. */
  static List<List<Mutation>> sortAndSlice(List<Mutation> changes, long fullWeight) {
    changes.sort(KEY_ORDER);
    List<List<Mutation>> slices = new ArrayList<>(1);
    long weight = 0;
    for (int start = 0, end = 1; end <= changes.size(); end++) {
      weight += changes.get(end - 1).heapSize();
      if (weight >= fullWeight || end == changes.size()) {
        slices.add(changes.subList(start, end));
        start = end;
        weight = 0;
      }
    }
    return slices;
  }

  /**
   * Divides sorted changes among their regions.
   *
   * @param afresh whether to ask hbase:meta even for a region that is known
   */
  List<Lot> divide(List<Mutation> changes, boolean afresh, long millis) throws IOException {
    List<Lot> lots = new ArrayList<>();
    long began = System.nanoTime();
    // A failure to find out is no cause to give up.
    if (afresh
        && Futures.await(
            cluster.admin().isTableDisabled(name()).exceptionally(e -> false), millis)) {
      throw new TableNotEnabledException(name() + " is disabled");
    }
    for (int start = 0, end = 0; start < changes.size(); start = end) {
      HRegionLocation location =
          Futures.await(
              locator.getRegionLocation(changes.get(start).getRow(), afresh),
              millis - Futures.millisSince(began));
      RegionInfo region = location.getRegion();
      long weight = 0;
      do {
        weight += changes.get(end++).heapSize();
      } while (end < changes.size() && region.containsRow(changes.get(end).getRow()));
      lots.add(new Lot(this, location, changes.subList(start, end), weight, afresh));
    }
    return lots;
  }

  /**
   * At a priority with handlers of its own, so it never waits for the handlers that wait for it.
   */
  static CompletableFuture<Receipt> shipUrgently(List<Lot> lots) {
    // A region that has failed once could fail the whole call, for the other writers too.
    Lot via = lots.stream().filter(lot -> !lot.retried).findFirst().orElse(lots.get(0));
    return ship(via.table.urgent, via, lots, true, ClusterAccess.URGENT);
  }

  /** Sends lots of one server by way of one of them. The receipt holds any failure. */
  private static CompletableFuture<Receipt> ship(
      AsyncTable<?> table, Lot via, List<Lot> lots, boolean synced, int priority) {
    try {
      Append call = Shipment.of(lots, synced).toCall(via.changes.get(0).getRow());
      return table
          .append(call.setPriority(priority))
          .handle(
              (result, failure) -> {
                try {
                  return failure == null
                      ? Receipt.in(result)
                      : Receipt.ofLost(lots, via.table, failure);
                } catch (IOException | RuntimeException e) {
                  return Receipt.ofLost(lots, via.table, e);
                }
              });
    } catch (IOException | RuntimeException e) {
      return CompletableFuture.completedFuture(Receipt.ofLost(lots, via.table, e));
    }
  }
}
