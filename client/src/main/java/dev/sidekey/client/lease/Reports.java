package dev.sidekey.client.lease;

import dev.sidekey.client.region.Store;
import dev.sidekey.format.Calls;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.RefreshRequest;
import dev.sidekey.format.proto.Request;
import dev.sidekey.spec.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.util.Bytes;

/** Entries that readers found surplus or unconfirmed, until they are sent. Thread-safe. */
public final class Reports {
  /** More are dropped. A later query meets them again. */
  private static final int MAX_KEYS = Calls.MAX_REFRESH_KEYS;

  /** By instance: each key's row. */
  private Map<Integer, Map<byte[], byte[]>> pending = new HashMap<>();

  private int size;

  public synchronized void add(ReadyIndex index, byte[] key, byte[] row) {
    if (size < MAX_KEYS && index.index().writes() != Index.Writes.MANUAL) {
      Map<byte[], byte[]> rows =
          pending.computeIfAbsent(index.id(), id -> new TreeMap<>(Bytes.BYTES_COMPARATOR));
      size += rows.put(key, row) == null ? 1 : 0;
    }
  }

  /** Hands what has gathered to the rows' regions. It is not tried again. */
  public void send(Store store) throws IOException {
    List<byte[]> rows = new ArrayList<>();
    List<Request> requests = new ArrayList<>();
    for (Map.Entry<Integer, Map<byte[], byte[]>> instance : take().entrySet()) {
      Map<byte[], RefreshRequest.Builder> byRegion = new TreeMap<>(Bytes.BYTES_COMPARATOR);
      List<RefreshRequest.Builder> inOrder = new ArrayList<>();
      for (Map.Entry<byte[], byte[]> entry : instance.getValue().entrySet()) {
        byte[] region = store.regionEnd(store.name(), entry.getValue());
        RefreshRequest.Builder request = byRegion.get(region);
        if (request == null) {
          request = RefreshRequest.newBuilder().setInstance(instance.getKey());
          byRegion.put(region, request);
          inOrder.add(request);
          rows.add(entry.getValue());
        }
        request.addKeys(Wire.of(entry.getKey()));
      }
      inOrder.forEach(each -> requests.add(Request.newBuilder().setRefresh(each.build()).build()));
    }
    if (!rows.isEmpty()) {
      store.call(rows, requests);
    }
  }

  private synchronized Map<Integer, Map<byte[], byte[]>> take() {
    Map<Integer, Map<byte[], byte[]>> taken = pending;
    pending = new HashMap<>();
    size = 0;
    return taken;
  }
}
