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
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.AsyncTableRegionLocator;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.util.Bytes;

/** A server's way to one index table: where its regions are, and the calls that reach them. */
public final class IndexTable {
  static final Comparator<Mutation> KEY_ORDER = (a, b) -> Bytes.compareTo(a.getRow(), b.getRow());

  private static final long PATIENT_MILLIS = 10_000;

  private final AsyncTable<?> urgent;
  private final AsyncTable<?> patient;
  private final AsyncTableRegionLocator locator;
  private final WaitingWriters writers = new WaitingWriters();

  public IndexTable(ClusterAccess cluster, TableName name) throws IOException {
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
        (server, lots) -> ship(patient, lots, synced, HConstants.PRIORITY_UNSET);
    for (List<Mutation> slice : sortAndSlice(changes)) {
      Delivery delivery = new Delivery(carrier, PATIENT_MILLIS);
      IOException failure = delivery.run(Collections.singletonMap(this, slice)).get(this);
      if (failure != null) {
        throw failure;
      }
    }
  }

  /** In key order, a call reaches few regions and their memstores are walked in order. */
  static List<List<Mutation>> sortAndSlice(List<Mutation> changes) {
    changes.sort(KEY_ORDER);
    List<List<Mutation>> slices = new ArrayList<>(1);
    long weight = 0;
    for (int start = 0, end = 1; end <= changes.size(); end++) {
      weight += changes.get(end - 1).heapSize();
      if (weight >= Shipment.FULL_WEIGHT || end == changes.size()) {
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
      lots.add(new Lot(this, location, changes.subList(start, end), weight));
    }
    return lots;
  }

  /**
   * At a priority with handlers of its own, so it never waits for the handlers that wait for it.
   */
  static CompletableFuture<Receipt> shipUrgently(List<Lot> lots) {
    return ship(lots.get(0).table.urgent, lots, true, ClusterAccess.URGENT);
  }

  /** Sends lots of one server, by way of the first one's table. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private static CompletableFuture<Receipt> ship(
      AsyncTable<?> table, List<Lot> lots, boolean synced, int priority) {
    CompletableFuture<Receipt> receipt = new CompletableFuture<>();
    try {
      byte[] row = lots.get(0).changes.get(0).getRow();
      table
          .append(Shipment.of(lots, synced).toCall(row).setPriority(priority))
          .whenComplete(
              (result, failure) -> {
                try {
                  if (failure == null) {
                    receipt.complete(Receipt.in(result));
                  } else {
                    receipt.completeExceptionally(failure);
                  }
                } catch (IOException | RuntimeException e) {
                  receipt.completeExceptionally(e);
                }
              });
    } catch (IOException | RuntimeException e) {
      receipt.completeExceptionally(e);
    }
    return receipt;
  }
}
