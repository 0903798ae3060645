package dev.sidekey.coprocessor.global;

import dev.sidekey.coprocessor.adapter.Wals;
import dev.sidekey.format.IndexTableLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hbase.HConstants.OperationStatusCode;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.regionserver.OnlineRegions;
import org.apache.hadoop.hbase.regionserver.OperationStatus;
import org.apache.hadoop.hbase.regionserver.Region;
import org.jspecify.annotations.Nullable;

/** Stores shipments in this server's index regions, through their ordinary write path. */
public final class Dock {
  private final OnlineRegions regions;

  public Dock(OnlineRegions regions) {
    this.regions = regions;
  }

  /** Stores what a call carries, unless it is an ordinary Append. */
  public Optional<Receipt> receive(Append call) throws IOException {
    Shipment shipment = Shipment.in(call);
    return shipment == null ? Optional.empty() : Optional.of(unload(shipment, null));
  }

  /**
   * One region's failure does not stop the others.
   *
   * @param writer a region whose write depends on the shipment, and is about to sync its own WAL.
   *     That makes the shipment durable no later than the write, with no sync of its own
   */
  Receipt unload(Shipment shipment, @Nullable Region writer) throws IOException {
    Receipt receipt = new Receipt();
    List<Region> toSync = new ArrayList<>(1);
    for (Map.Entry<String, List<Mutation>> changes : shipment.byRegion.entrySet()) {
      try {
        Region region = store(changes.getKey(), changes.getValue());
        if (shipment.synced
            && (writer == null || !Wals.areShared(region, writer))
            && toSync.stream().noneMatch(other -> Wals.areShared(region, other))) {
          toSync.add(region);
        }
      } catch (IOException e) {
        receipt.fail(changes.getKey(), e);
      }
    }
    for (Region region : toSync) {
      Wals.sync(region);
    }
    return receipt;
  }

  private Region store(String name, List<Mutation> changes) throws IOException {
    Region region = regions.getRegion(name);
    if (region == null
        || region.getTableDescriptor().getValue(IndexTableLayout.DATA_TABLE) == null) {
      throw new NotServingRegionException("the index region " + name + " is not open here");
    }
    changes.forEach(change -> change.setDurability(Durability.ASYNC_WAL));
    for (OperationStatus status : region.batchMutate(changes.toArray(new Mutation[0]))) {
      if (status.getOperationStatusCode() != OperationStatusCode.SUCCESS) {
        throw new IOException(status.getOperationStatusCode() + ": " + status.getExceptionMsg());
      }
    }
    return region;
  }
}
