package dev.sidekey.coprocessor.verify;

import static dev.sidekey.format.IndexTableLayout.FAMILY;

import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.format.IndexTableLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Future;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.AsyncTableRegionLocator;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Cells of an index table whose timestamps lie above every stamp so far. A put or delete typed into
 * the shell gets the time of day, which a region's stamps take several epochs to pass.
 */
final class Intruders {
  private static final int COMPACTION_ROUNDS = 12;
  private static final long ROUND_MILLIS = 10_000;

  private final Subject subject;
  private final AsyncTable<?> table;

  Intruders(Subject subject, AsyncTable<?> table) {
    this.subject = subject;
    this.table = table;
  }

  /**
   * A put is deleted at its exact timestamp, which hides no other. A tombstone is compacted away.
   */
  void remove(Set<byte[]> keys) throws IOException {
    List<Mutation> deletes = new ArrayList<>();
    Map<byte[], byte[]> buriedKeyByRegion = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (byte[] key : keys) {
      subject.requireAlive();
      for (Cell cell : above(key)) {
        if (cell.getType() == Cell.Type.Put) {
          deletes.add(
              new Delete(IndexTableLayout.row(key))
                  .addColumn(FAMILY, CellUtil.cloneQualifier(cell), cell.getTimestamp()));
        } else if (hidesOlder(cell)) {
          buriedKeyByRegion.put(regionOf(key), key);
        }
      }
    }
    subject.index.shared.table().write(deletes);
    for (Map.Entry<byte[], byte[]> buried : buriedKeyByRegion.entrySet()) {
      compact(buried.getKey(), buried.getValue());
    }
  }

  private void compact(byte[] region, byte[] key) throws IOException {
    AsyncAdmin admin = subject.cluster.admin();
    await(admin.flushRegion(region));
    for (int round = 0; round < COMPACTION_ROUNDS; round++) {
      // Beside another compaction, a major one would not get all the files.
      if (await(admin.getCompactionStateForRegion(region)) == CompactionState.NONE) {
        await(admin.majorCompactRegion(region));
      }
      if (subject.await(ROUND_MILLIS, () -> above(key).stream().noneMatch(Intruders::hidesOlder))) {
        return;
      }
    }
  }

  /** The intruders that bear on a key. */
  private List<Cell> above(byte[] key) throws IOException {
    byte[] row = IndexTableLayout.row(key);
    Scan scan =
        new Scan()
            .withStartRow(row)
            .withStopRow(row, true)
            .addFamily(FAMILY)
            .setRaw(true)
            .readAllVersions()
            .setTimeRange(subject.store.latestTimestamp(), Long.MAX_VALUE);
    List<Cell> cells = new ArrayList<>();
    await(table.scanAll(scan)).forEach(result -> cells.addAll(result.listCells()));
    // Asked again, since writes went on meanwhile.
    long latest = subject.store.latestTimestamp();
    cells.removeIf(
        cell ->
            cell.getTimestamp() <= latest
                || (cell.getType() != Cell.Type.DeleteFamily
                    && !Arrays.equals(key, IndexTableLayout.key(cell))));
    return cells;
  }

  private byte[] regionOf(byte[] key) throws IOException {
    AsyncTableRegionLocator locator =
        subject.cluster.connection().getRegionLocator(table.getName());
    return await(locator.getRegionLocation(IndexTableLayout.row(key))).getRegion().getRegionName();
  }

  private static boolean hidesOlder(Cell cell) {
    return cell.getType() == Cell.Type.DeleteFamily || cell.getType() == Cell.Type.DeleteColumn;
  }

  private static <T> T await(Future<T> call) throws IOException {
    return Futures.await(call, 2 * GlobalStore.DEADLINE_MILLIS);
  }
}
